"""The Rasa components that take a masked message to its intent. They run in Rasa's environment.

A message is respelt, turned into vectors, and compared with every training phrase.
"""

import json
import os
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Self

import numpy as np
import onnxruntime
from rasa.engine.graph import ExecutionContext, GraphComponent
from rasa.engine.recipes.default_recipe import DefaultV1Recipe
from rasa.engine.storage.resource import Resource
from rasa.engine.storage.storage import ModelStorage
from rasa.nlu.classifiers.classifier import IntentClassifier
from rasa.shared.nlu.constants import FEATURE_TYPE_SENTENCE, INTENT, INTENT_RANKING_KEY, TEXT
from rasa.shared.nlu.training_data.features import Features
from rasa.shared.nlu.training_data.message import Message
from rasa.shared.nlu.training_data.training_data import TrainingData
from scipy import linalg, sparse, special
from sklearn.feature_extraction.text import TfidfVectorizer
from tokenizers import Tokenizer

WORDING = "wording"
"""The message's attribute that holds its text as the featurizers read it."""
MOST_TOKENS = 128
MENDED_LENGTHS = range(4, 25)
RANKED = 10
ROWS_AT_ONCE = 500
THIRD_PERSON = (
    (r"\b(?:(?:the|this|that) )?(?:applicant|person|candidate|customer|client)\b(?<!a person)(?<!real person)", "they"),
    (r"\b(?:the|this|that) (?:borrower|individual|guy|man|woman|lady|gentleman)\b", "they"),
    (r"\b(?:he|she)\b", "they"),
    (r"\b(?:his|her)\b", "their"),
    (r"\bhim\b", "them"),
)


def impersonal(text: str) -> str:
    """What someone is called says nothing of the intent, but a classifier would learn it from chance."""
    for pattern, pronoun in THIRD_PERSON:
        text = re.sub(pattern, pronoun, text)
    return text


def remainders(word: str) -> Iterator[str]:
    """Two words that share one of these are a slip of the keyboard apart."""
    yield word
    yield from (word[:at] + word[at + 1 :] for at in range(len(word)))


def embedding_tokenizer() -> Any:
    return Tokenizer.from_file(str(Path(os.environ["ASKWHY_EMBEDDING"]) / "tokenizer.json"))


class Component(GraphComponent):  # type: ignore[misc]
    """Rasa's life cycle: made empty to be trained, or loaded with what training has stored."""

    def __init__(self, config: dict[str, Any], storage: ModelStorage, resource: Resource) -> None:
        self._config, self._storage, self._resource = config, storage, resource

    @classmethod
    def create(
        cls,
        config: dict[str, Any],
        model_storage: ModelStorage,
        resource: Resource,
        execution_context: ExecutionContext,
    ) -> Self:
        return cls(config, model_storage, resource)

    def _add_vector(self, message: Message, vector: Any) -> None:
        """The vector has length 1. Scaled so, `weight` is its share in the likeness of two messages."""
        scaled = (vector * self._config["weight"] ** 0.5).astype(np.float32)
        message.add_features(Features(scaled, FEATURE_TYPE_SENTENCE, TEXT, self._resource.name))


class Trained(Component):
    @classmethod
    def load(
        cls,
        config: dict[str, Any],
        model_storage: ModelStorage,
        resource: Resource,
        execution_context: ExecutionContext,
        **kwargs: Any,
    ) -> Self:
        component = cls(config, model_storage, resource)
        with model_storage.read_from(resource) as folder:
            component._restore(folder)
        return component

    def train(self, training_data: TrainingData) -> Resource:
        with self._storage.write_to(self._resource) as folder:
            self._learn(training_data.intent_examples, folder)
        return self._resource

    def _learn(self, examples: list[Message], folder: Path) -> None:
        raise NotImplementedError

    def _restore(self, folder: Path) -> None:
        raise NotImplementedError


class Featurizer(Component):
    def process_training_data(self, training_data: TrainingData) -> TrainingData:
        self.process(training_data.intent_examples)
        return training_data

    def process(self, messages: list[Message]) -> list[Message]:
        raise NotImplementedError


@DefaultV1Recipe.register(DefaultV1Recipe.ComponentType.MESSAGE_FEATURIZER, is_trainable=True)
class Speller(Trained, Featurizer):
    """Mends a word that is in neither the phrases nor the embedding's vocabulary, toward the phrases' commonest."""

    def _learn(self, examples: list[Message], folder: Path) -> None:
        counts = Counter(word for example in examples for word in example.get(TEXT).split())
        (folder / "words.json").write_text(json.dumps(counts))

    def _restore(self, folder: Path) -> None:
        self._counts: dict[str, int] = json.loads((folder / "words.json").read_text())
        self._real = {*self._counts, *embedding_tokenizer().get_vocab()}
        self._near = defaultdict(list)
        for word in filter(str.isalpha, self._counts):
            for remainder in remainders(word):
                self._near[remainder].append(word)

    def process(self, messages: list[Message]) -> list[Message]:
        for message in messages:
            message.set(WORDING, impersonal(" ".join(map(self._mended, message.get(TEXT, "").split()))))
        return messages

    def _mended(self, word: str) -> str:
        if word in self._real or len(word) not in MENDED_LENGTHS or not word.isalpha():
            return word
        near = [other for remainder in remainders(word) for other in self._near.get(remainder, ())]
        return max((other for other in near if other[0] == word[0]), key=self._counts.__getitem__, default=word)


@DefaultV1Recipe.register(DefaultV1Recipe.ComponentType.MESSAGE_FEATURIZER, is_trainable=False)
class MiniLMFeaturizer(Featurizer):
    """The sentence embedding. The network knows no placeholders, so each is read as its word in `stand_ins`."""

    def __init__(self, config: dict[str, Any], storage: ModelStorage, resource: Resource) -> None:
        super().__init__(config, storage, resource)
        self._tokenizer = embedding_tokenizer()
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(MOST_TOKENS)
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        network = Path(os.environ["ASKWHY_EMBEDDING"]) / "onnx" / "model_quantized.onnx"
        self._network = onnxruntime.InferenceSession(str(network), options)

    def process(self, messages: list[Message]) -> list[Message]:
        # One at a time: the network quantises each batch as a whole, so a vector would depend on its neighbours.
        for message in messages:
            text = " ".join(self._config["stand_ins"].get(word, word) for word in message.get(WORDING).split())
            ids = np.array([self._tokenizer.encode(text).ids], dtype=np.int64)
            inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
            mean = self._network.run(None, inputs)[0].mean(axis=1)
            self._add_vector(message, mean / np.linalg.norm(mean))
        return messages


@DefaultV1Recipe.register(DefaultV1Recipe.ComponentType.MESSAGE_FEATURIZER, is_trainable=True)
class NgramFeaturizer(Trained, Featurizer):
    """N-grams as a vector of length 1. In Rasa's own raw counts, a long message drowns its embedding."""

    def _vectorizer(self, vocabulary: list[str] | None = None) -> Any:
        return TfidfVectorizer(
            analyzer=self._config["analyzer"],
            ngram_range=tuple(self._config["lengths"]),
            min_df=self._config["min_df"],
            vocabulary=vocabulary,
            sublinear_tf=True,
            token_pattern=r"\S+" if self._config["analyzer"] == "word" else None,
            preprocessor=lambda text: f"^ {text} $",  # how a message begins tells most
        )

    def _learn(self, examples: list[Message], folder: Path) -> None:
        fitted = self._vectorizer().fit([example.get(WORDING) for example in examples])
        rarities = fitted.idf_ if self._config["idf"] else np.ones_like(fitted.idf_)
        weights = dict(zip(fitted.get_feature_names_out(), rarities, strict=True))
        (folder / "weights.json").write_text(json.dumps(weights))

    def _restore(self, folder: Path) -> None:
        weights = json.loads((folder / "weights.json").read_text())
        self._fitted = self._vectorizer(list(weights))
        self._fitted.idf_ = np.array(list(weights.values()))

    def process(self, messages: list[Message]) -> list[Message]:
        vectors = self._fitted.transform([message.get(WORDING) for message in messages])
        for message, vector in zip(messages, vectors, strict=True):
            self._add_vector(message, vector)
        return messages


@DefaultV1Recipe.register(DefaultV1Recipe.ComponentType.INTENT_CLASSIFIER, is_trainable=True)
class KernelClassifier(Trained, IntentClassifier):  # type: ignore[misc]
    """Kernel ridge regression with a quadratic kernel.

    Unlike a linear model it weighs words in pairs: "more" means one thing beside "detail" and another beside a
    feature. A message that is like no phrase scores low for every intent, and so falls back.
    """

    def _learn(self, examples: list[Message], folder: Path) -> None:
        self._dense, self._sparse = self._vectors(examples)
        intents, labels, counts = np.unique(
            [example.get(INTENT) for example in examples], return_inverse=True, return_counts=True
        )
        # In blocks, because the product of sparse matrices is nearly full, and costly in that form.
        kernel = np.empty((len(examples), len(examples)), dtype=np.float32)
        for start in range(0, len(examples), ROWS_AT_ONCE):
            rows = slice(start, start + ROWS_AT_ONCE)
            kernel[rows] = self._kernel(self._dense[rows], self._sparse[rows])
        kernel[np.diag_indices_from(kernel)] += self._config["ridge"]
        factor = linalg.cho_factor(kernel.T, overwrite_a=True)
        weights = linalg.cho_solve(factor, np.eye(len(intents), dtype=np.float32)[labels])
        weights *= (counts.mean() / counts) ** self._config["balance"]
        np.savez(folder / "phrases.npz", intents=intents, weights=weights, dense=self._dense)
        sparse.save_npz(folder / "ngrams.npz", self._sparse, compressed=False)

    def _restore(self, folder: Path) -> None:
        with np.load(folder / "phrases.npz") as stored:
            self._intents, self._weights, self._dense = stored["intents"], stored["weights"], stored["dense"]
        self._sparse = sparse.load_npz(folder / "ngrams.npz")

    def process(self, messages: list[Message]) -> list[Message]:
        scores = self._kernel(*self._vectors(messages)) @ self._weights
        for message, chances in zip(messages, special.softmax(self._config["sharpness"] * scores, axis=1), strict=True):
            best = np.argsort(-chances)[:RANKED]
            ranking = [{"name": str(self._intents[at]), "confidence": float(chances[at])} for at in best]
            message.set(INTENT, ranking[0], add_to_output=True)
            message.set(INTENT_RANKING_KEY, ranking, add_to_output=True)
        return messages

    def _kernel(self, dense: Any, ngrams: Any) -> Any:
        likeness = dense @ self._dense.T + (self._sparse @ ngrams.T).toarray().T
        return ((likeness + self._config["offset"]) / (1 + self._config["offset"])) ** 2

    @staticmethod
    def _vectors(messages: list[Message]) -> tuple[Any, Any]:
        """The messages' embeddings and their n-grams, a row each."""
        # Each featurizer gives the same place in every message's list.
        by_featurizer = list(zip(*([one.features for one in message.features] for message in messages), strict=True))
        dense = [np.vstack(rows) for rows in by_featurizer if not sparse.issparse(rows[0])]
        ngrams = [sparse.vstack(rows) for rows in by_featurizer if sparse.issparse(rows[0])]
        return np.hstack(dense), sparse.hstack(ngrams, format="csr")
