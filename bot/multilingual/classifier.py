"""Kernel ridge regression on the embedding and on n-grams, as Rasa's pipeline has it for English."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from scipy import linalg, sparse
from sklearn.feature_extraction.text import HashingVectorizer
from sklearn.preprocessing import normalize

from bot.multilingual.encoder import Floats
from bot.understanding.glossary import bare

EMBEDDING_SHARE, OFFSET, RIDGE, BALANCE = 0.55, 0.5, 0.1, 0.1
BUCKETS = 2**18
ROWS_AT_ONCE = 500
LETTERS = HashingVectorizer(analyzer="char_wb", ngram_range=(2, 5), n_features=BUCKETS, binary=True, norm=None)
WORDS = HashingVectorizer(token_pattern=r"\S+", ngram_range=(1, 2), n_features=BUCKETS, binary=True)


class Classifier:
    def __init__(self, intents: Any, rarity: Floats, dense: Floats, by_ngram: Any, weights: Floats) -> None:
        self.intents: list[str] = intents.tolist()
        self._rarity, self._dense, self._by_ngram, self._weights = rarity, dense, by_ngram, weights

    @classmethod
    def trained(cls, texts: Sequence[str], embedded: Floats, labels: Sequence[str]) -> "Classifier":
        intents, places, counts = np.unique(labels, return_inverse=True, return_counts=True)
        seen = np.bincount(LETTERS.transform(map(bare, texts)).indices, minlength=BUCKETS)
        rarity = (1 + np.log((1 + len(texts)) / (1 + seen))).astype(np.float32) * (seen > 0)
        ngrams = _ngrams(texts, rarity)
        model = cls(intents, rarity, embedded, ngrams.T.tocsr(), np.empty(0, np.float32))
        kernel = np.empty((len(texts), len(texts)), np.float32)
        for rows in (slice(start, start + ROWS_AT_ONCE) for start in range(0, len(texts), ROWS_AT_ONCE)):
            kernel[rows] = model._kernel(embedded[rows], ngrams[rows])
        kernel[np.diag_indices_from(kernel)] += RIDGE
        wanted = np.eye(len(intents), dtype=np.float32)[places]
        model._weights = linalg.cho_solve(linalg.cho_factor(kernel.T, overwrite_a=True), wanted)
        model._weights *= (counts.mean() / counts) ** BALANCE
        return model

    @classmethod
    def load(cls, folder: Path) -> "Classifier":
        with np.load(folder / "phrases.npz") as stored:
            return cls(by_ngram=sparse.load_npz(folder / "ngrams.npz"), **stored)

    def save(self, folder: Path) -> None:
        sparse.save_npz(folder / "ngrams.npz", self._by_ngram, compressed=False)
        np.savez(
            folder / "phrases.npz", intents=self.intents, rarity=self._rarity, dense=self._dense, weights=self._weights
        )

    def scores(self, texts: Sequence[str], embedded: Floats) -> Floats:
        """By text and intent: about 1 for a training phrase's own, and about 0 for any other."""
        return self._kernel(embedded, _ngrams(texts, self._rarity)) @ self._weights

    def _kernel(self, embedded: Floats, ngrams: Any) -> Floats:
        likeness = EMBEDDING_SHARE * (embedded @ self._dense.T) + (ngrams @ self._by_ngram).toarray()
        return np.asarray(((likeness + OFFSET) / (1 + OFFSET)) ** 2)


def _ngrams(texts: Sequence[str], rarity: Floats) -> Any:
    plain = [bare(text) for text in texts]
    letters = normalize(abs(LETTERS.transform(plain)).multiply(rarity).tocsr())
    words = WORDS.transform([f"^ {text} $" for text in plain])  # how a message begins tells most
    return (sparse.hstack([letters, words], format="csr") * ((1 - EMBEDDING_SHARE) / 2) ** 0.5).astype(np.float32)
