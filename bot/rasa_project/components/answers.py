"""Compares a message with the operator's own questions, which come with it and so need no training."""

from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
from rasa.engine.recipes.default_recipe import DefaultV1Recipe
from rasa.shared.nlu.constants import INTENT, METADATA, METADATA_INTENT, TEXT
from rasa.shared.nlu.training_data.message import Message
from scipy import special
from sklearn.linear_model import LogisticRegression

from .base import Trained
from .encoder import embed

QUESTIONS_KEPT = 8192
NO_TOPIC = ""

_embedded = lru_cache(QUESTIONS_KEPT)(embed)


@DefaultV1Recipe.register(DefaultV1Recipe.ComponentType.INTENT_CLASSIFIER, is_trainable=True)
class AnswerMatcher(Trained):
    """Sets `likeness`: for each list in the metadata's `questions`, how like `plain` its nearest is, from 0 to 1.

    That is their cosine. But "who gave you all this?" and "where does my data come from?" have a low one, so it also
    learns the usual `topic`s from the phrases' metadata, and two texts of one topic count as alike.
    """

    def _learn(self, examples: list[Message], folder: Path) -> None:
        vectors, topics = [], []
        for example in examples:
            topic = (example.get(METADATA) or {}).get(METADATA_INTENT, {}).get("topic", NO_TOPIC)
            if (topic or example.get(INTENT) in self._config["others"]) and "@feature" not in example.get(TEXT):
                vector = example.features[0].features[0]  # the embedding, which is the pipeline's first
                vectors.append(vector / np.linalg.norm(vector))
                topics.append(topic)
        model = LogisticRegression(C=self._config["strength"], class_weight="balanced", max_iter=500)
        model.fit(vectors, topics)
        np.savez(folder / "topics.npz", weights=model.coef_.T, bias=model.intercept_)

    def _restore(self, folder: Path) -> None:
        with np.load(folder / "topics.npz") as stored:
            self._weights, self._bias = stored["weights"], stored["bias"]

    def process(self, messages: list[Message]) -> list[Message]:
        for message in messages:
            metadata = message.get(METADATA) or {}
            if metadata.get("questions"):
                own = embed(metadata["plain"])[0]
                message.set("likeness", [self._likeness(own, one) for one in metadata["questions"]], add_to_output=True)
        return messages

    def _likeness(self, own: Any, questions: list[str]) -> float:
        vectors = np.vstack([_embedded(question.rstrip("?!. ")) for question in questions])  # as the message has none
        cosines = vectors @ own
        agreement = self._topics(vectors) @ self._topics(own)
        return float(np.max(cosines + self._config["topic_share"] * agreement * (1 - cosines)))

    def _topics(self, vectors: Any) -> Any:
        """The chance of each topic. The first class, which is no topic, is left out."""
        return special.softmax(vectors @ self._weights + self._bias, axis=-1)[..., 1:]
