"""Compares a message with every training phrase."""

from pathlib import Path
from typing import Any

import numpy as np
from rasa.engine.recipes.default_recipe import DefaultV1Recipe
from rasa.nlu.classifiers.classifier import IntentClassifier
from rasa.shared.nlu.constants import INTENT, INTENT_RANKING_KEY
from rasa.shared.nlu.training_data.message import Message
from scipy import linalg, sparse, special

from .base import Trained

RANKED = 10
ROWS_AT_ONCE = 500


@DefaultV1Recipe.register(DefaultV1Recipe.ComponentType.INTENT_CLASSIFIER, is_trainable=True)
class KernelClassifier(Trained, IntentClassifier):  # type: ignore[misc]
    """Kernel ridge regression with a quadratic kernel.

    Unlike a linear model it weighs words in pairs: "more" means one thing beside "detail" and another beside a
    feature. A message that is like no phrase scores low for every intent, and so is asked about.
    """

    def _learn(self, examples: list[Message], folder: Path) -> None:
        self._dense, ngrams = self._vectors(examples)
        self._by_ngram = ngrams.T.tocsr()  # so that a message costs only the rows of its own n-grams
        intents, labels, counts = np.unique(
            [example.get(INTENT) for example in examples], return_inverse=True, return_counts=True
        )
        # In blocks, because the product of sparse matrices is nearly full, and costly in that form.
        kernel = np.empty((len(examples), len(examples)), dtype=np.float32)
        for start in range(0, len(examples), ROWS_AT_ONCE):
            rows = slice(start, start + ROWS_AT_ONCE)
            kernel[rows] = self._kernel(self._dense[rows], ngrams[rows])
        kernel[np.diag_indices_from(kernel)] += self._config["ridge"]
        factor = linalg.cho_factor(kernel.T, overwrite_a=True)
        weights = linalg.cho_solve(factor, np.eye(len(intents), dtype=np.float32)[labels])
        weights *= (counts.mean() / counts) ** self._config["balance"]
        np.savez(folder / "phrases.npz", intents=intents, weights=weights, dense=self._dense)
        sparse.save_npz(folder / "ngrams.npz", self._by_ngram, compressed=False)

    def _restore(self, folder: Path) -> None:
        with np.load(folder / "phrases.npz") as stored:
            self._intents, self._weights, self._dense = stored["intents"], stored["weights"], stored["dense"]
        self._by_ngram = sparse.load_npz(folder / "ngrams.npz")

    def process(self, messages: list[Message]) -> list[Message]:
        scores = self._kernel(*self._vectors(messages)) @ self._weights
        for message, chances in zip(messages, special.softmax(self._config["sharpness"] * scores, axis=1), strict=True):
            best = np.argsort(-chances)[:RANKED]
            ranking = [{"name": str(self._intents[at]), "confidence": float(chances[at])} for at in best]
            message.set(INTENT, ranking[0], add_to_output=True)
            message.set(INTENT_RANKING_KEY, ranking, add_to_output=True)
        return messages

    def _kernel(self, dense: Any, ngrams: Any) -> Any:
        likeness = dense @ self._dense.T + (ngrams @ self._by_ngram).toarray()
        return ((likeness + self._config["offset"]) / (1 + self._config["offset"])) ** 2

    @staticmethod
    def _vectors(messages: list[Message]) -> tuple[Any, Any]:
        """The messages' embeddings and their n-grams, a row each."""
        # Each featurizer gives the same place in every message's list.
        by_featurizer = list(zip(*([one.features for one in message.features] for message in messages), strict=True))
        dense = [np.vstack(rows) for rows in by_featurizer if not sparse.issparse(rows[0])]
        ngrams = [sparse.vstack(rows) for rows in by_featurizer if sparse.issparse(rows[0])]
        return np.hstack(dense), sparse.hstack(ngrams, format="csr")
