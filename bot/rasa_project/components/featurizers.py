"""Turns a message into vectors."""

import json
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime
from rasa.engine.recipes.default_recipe import DefaultV1Recipe
from rasa.engine.storage.resource import Resource
from rasa.engine.storage.storage import ModelStorage
from rasa.shared.nlu.training_data.message import Message
from sklearn.feature_extraction.text import TfidfVectorizer

from .base import WORDING, Featurizer, Trained, embedding_file, embedding_tokenizer

MOST_TOKENS = 128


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
        self._network = onnxruntime.InferenceSession(embedding_file("onnx/model_quantized.onnx"), options)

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
