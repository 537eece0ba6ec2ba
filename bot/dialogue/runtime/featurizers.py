"""Rasa components that turn a whole message into one vector. They run in Rasa's environment.

Each gives its vector the length `scale`, because Rasa's logistic regression has no setting for its penalty.
"""

import json
import os
import re
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime
from rasa.engine.graph import ExecutionContext, GraphComponent
from rasa.engine.recipes.default_recipe import DefaultV1Recipe
from rasa.engine.storage.resource import Resource
from rasa.engine.storage.storage import ModelStorage
from rasa.nlu.featurizers.dense_featurizer.dense_featurizer import DenseFeaturizer
from rasa.nlu.featurizers.sparse_featurizer.sparse_featurizer import SparseFeaturizer
from rasa.shared.nlu.constants import FEATURE_TYPE_SENTENCE, TEXT
from rasa.shared.nlu.training_data.features import Features
from rasa.shared.nlu.training_data.message import Message
from rasa.shared.nlu.training_data.training_data import TrainingData
from sklearn.feature_extraction.text import TfidfVectorizer
from tokenizers import Tokenizer

MOST_TOKENS = 128
THIRD_PERSON = (
    (r"\b(?:(?:the|this|that) )?(?:applicant|person|candidate|customer|client)\b(?<!a person)(?<!real person)", "they"),
    (r"\b(?:he|she)\b", "they"),
    (r"\b(?:his|her)\b", "their"),
    (r"\bhim\b", "them"),
)


def impersonal(text: str) -> str:
    """What someone is called says nothing of the intent, but a classifier would learn it from chance."""
    for pattern, pronoun in THIRD_PERSON:
        text = re.sub(pattern, pronoun, text)
    return text


@DefaultV1Recipe.register(DefaultV1Recipe.ComponentType.MESSAGE_FEATURIZER, is_trainable=False)
class MiniLMFeaturizer(DenseFeaturizer, GraphComponent):  # type: ignore[misc]
    """The sentence embedding. The network knows no placeholders, so each is read as its word in `stand_ins`."""

    def __init__(self, name: str, config: dict[str, Any]) -> None:
        super().__init__(name, config)
        folder = Path(os.environ["ASKWHY_EMBEDDING"])
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(MOST_TOKENS)
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        self._network = onnxruntime.InferenceSession(str(folder / "onnx" / "model_quantized.onnx"), options)

    @staticmethod
    def get_default_config() -> dict[str, Any]:
        return {**DenseFeaturizer.get_default_config(), "scale": 1.0, "stand_ins": {}}

    @classmethod
    def validate_config(cls, config: dict[str, Any]) -> None:
        """Rasa requires this method; any scale will do."""

    @classmethod
    def create(
        cls,
        config: dict[str, Any],
        model_storage: ModelStorage,
        resource: Resource,
        execution_context: ExecutionContext,
    ) -> "MiniLMFeaturizer":
        return cls(execution_context.node_name, config)

    def process_training_data(self, training_data: TrainingData) -> TrainingData:
        self.process(training_data.training_examples)
        return training_data

    def process(self, messages: list[Message]) -> list[Message]:
        # One at a time: the network quantises each batch as a whole, so a vector would depend on its neighbours.
        for message in messages:
            if text := message.get(TEXT):
                message.add_features(Features(self._embed(text), FEATURE_TYPE_SENTENCE, TEXT, self._identifier))
        return messages

    def _embed(self, text: str) -> Any:
        text = " ".join(self._config["stand_ins"].get(word, word) for word in impersonal(text).split())
        ids = np.array([self._tokenizer.encode(text).ids], dtype=np.int64)
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        mean = self._network.run(None, inputs)[0].mean(axis=1)
        return mean * self._config["scale"] / np.linalg.norm(mean)


@DefaultV1Recipe.register(DefaultV1Recipe.ComponentType.MESSAGE_FEATURIZER, is_trainable=True)
class NgramFeaturizer(SparseFeaturizer, GraphComponent):  # type: ignore[misc]
    """TF-IDF of n-grams. Rasa's own featurizer gives raw counts, in which a long message drowns its embedding."""

    def __init__(self, name: str, config: dict[str, Any], storage: ModelStorage, resource: Resource) -> None:
        super().__init__(name, config)
        self._storage, self._resource = storage, resource
        self._vectorizer = TfidfVectorizer(
            analyzer=config["analyzer"],
            ngram_range=(config["min_ngram"], config["max_ngram"]),
            min_df=config["min_df"],
            sublinear_tf=True,
            token_pattern=r"\S+" if config["analyzer"] == "word" else None,
            preprocessor=lambda text: f"^ {impersonal(text)} $",  # how a message begins tells most
        )

    @staticmethod
    def get_default_config() -> dict[str, Any]:
        own = {"analyzer": "word", "min_ngram": 1, "max_ngram": 1, "min_df": 1, "scale": 1.0}
        return {**SparseFeaturizer.get_default_config(), **own}

    @classmethod
    def validate_config(cls, config: dict[str, Any]) -> None:
        """Rasa requires this method; scikit-learn checks the settings."""

    @classmethod
    def create(
        cls,
        config: dict[str, Any],
        model_storage: ModelStorage,
        resource: Resource,
        execution_context: ExecutionContext,
    ) -> "NgramFeaturizer":
        return cls(execution_context.node_name, config, model_storage, resource)

    @classmethod
    def load(
        cls,
        config: dict[str, Any],
        model_storage: ModelStorage,
        resource: Resource,
        execution_context: ExecutionContext,
        **kwargs: Any,
    ) -> "NgramFeaturizer":
        featurizer = cls.create(config, model_storage, resource, execution_context)
        with model_storage.read_from(resource) as folder:
            weights = json.loads((folder / "weights.json").read_text())
        featurizer._vectorizer.set_params(vocabulary=list(weights))
        featurizer._vectorizer.idf_ = np.array(list(weights.values()))
        return featurizer

    def train(self, training_data: TrainingData) -> Resource:
        self._vectorizer.fit([example.get(TEXT) for example in training_data.intent_examples if example.get(TEXT)])
        weights = dict(zip(self._vectorizer.get_feature_names_out(), self._vectorizer.idf_, strict=True))
        with self._storage.write_to(self._resource) as folder:
            (folder / "weights.json").write_text(json.dumps(weights))
        return self._resource

    def process_training_data(self, training_data: TrainingData) -> TrainingData:
        self.process(training_data.training_examples)
        return training_data

    def process(self, messages: list[Message]) -> list[Message]:
        if worded := [message for message in messages if message.get(TEXT)]:
            vectors = self._vectorizer.transform([message.get(TEXT) for message in worded]) * self._config["scale"]
            for message, vector in zip(worded, vectors, strict=True):
                message.add_features(Features(vector.tocoo(), FEATURE_TYPE_SENTENCE, TEXT, self._identifier))
        return messages
