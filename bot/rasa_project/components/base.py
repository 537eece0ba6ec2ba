"""What the components share: Rasa's life cycle, and where the embedding's files are."""

from pathlib import Path
from typing import Any, Self

import numpy as np
from rasa.engine.graph import ExecutionContext, GraphComponent
from rasa.engine.storage.resource import Resource
from rasa.engine.storage.storage import ModelStorage
from rasa.shared.exceptions import FileNotFoundException
from rasa.shared.nlu.constants import FEATURE_TYPE_SENTENCE, TEXT
from rasa.shared.nlu.training_data.features import Features
from rasa.shared.nlu.training_data.message import Message
from rasa.shared.nlu.training_data.training_data import TrainingData


def embedding_file(name: str) -> str:
    """The path of one of the language model's files, which are in the project's folder `embedding`."""
    path = Path(__file__).parents[1] / "embedding" / name
    if not path.is_file():
        raise FileNotFoundException(
            f"The language model's file {path} is missing. `make rasa-train` downloads it, and links it there."
        )
    return str(path)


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
