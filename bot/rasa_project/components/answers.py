"""Compares a message with the operator's own questions, which come with it and so need no training."""

from functools import lru_cache

from rasa.engine.recipes.default_recipe import DefaultV1Recipe
from rasa.shared.nlu.training_data.message import Message

from .base import Component
from .encoder import embed

QUESTIONS_KEPT = 8192

_embedded = lru_cache(QUESTIONS_KEPT)(embed)


@DefaultV1Recipe.register(DefaultV1Recipe.ComponentType.INTENT_CLASSIFIER, is_trainable=False)
class AnswerMatcher(Component):
    """Sets `likeness`: for each list in the metadata's `questions`, the cosine between `plain` and its nearest."""

    def process(self, messages: list[Message]) -> list[Message]:
        for message in messages:
            metadata = message.get("metadata") or {}
            if metadata.get("questions"):
                own = embed(metadata["plain"])[0]
                likeness = [max(_likeness(question, own) for question in one) for one in metadata["questions"]]
                message.set("likeness", likeness, add_to_output=True)
        return messages


def _likeness(question: str, vector: object) -> float:
    return float(_embedded(question.rstrip("?!. "))[0] @ vector)  # the message has no punctuation either
