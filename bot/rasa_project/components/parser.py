"""The parser as a component of Rasa's pipeline. It comes trained, so `rasa train` has nothing to teach it."""

from typing import Any, Self

from rasa.engine.graph import GraphComponent
from rasa.engine.recipes.default_recipe import DefaultV1Recipe
from rasa.shared.nlu.constants import INTENT, METADATA, TEXT
from rasa.shared.nlu.training_data.message import Message

from .network import network


@DefaultV1Recipe.register(DefaultV1Recipe.ComponentType.INTENT_CLASSIFIER, is_trainable=False)
class Parser(GraphComponent):  # type: ignore[misc]
    """Sets `acts` and `languages`. The metadata has the `context`, and the `known` words."""

    @classmethod
    def create(cls, config: dict[str, Any], model_storage: Any, resource: Any, execution_context: Any) -> Self:
        return cls()

    def process(self, messages: list[Message]) -> list[Message]:
        for message in messages:
            metadata = message.get(METADATA) or {}
            parse = network().parse(message.get(TEXT), metadata.get("context", "start"), metadata.get("known", ()))
            for name, found in parse.items():
                message.set(name, found, add_to_output=True)
            for act in parse["acts"][:1]:
                name, confidence = next(iter(act["ranking"].items()))
                message.set(INTENT, {"name": name, "confidence": confidence}, add_to_output=True)
        return messages
