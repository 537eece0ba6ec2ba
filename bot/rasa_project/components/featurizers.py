"""Turns a message into vectors."""

import json
import os
import re
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np
from rasa.engine.recipes.default_recipe import DefaultV1Recipe
from rasa.shared.nlu.constants import TEXT
from rasa.shared.nlu.training_data.message import Message
from sklearn.feature_extraction.text import TfidfVectorizer

from .base import Featurizer, Trained
from .encoder import embed

IN_ONE_THREAD = 100
"""The most texts that are embedded without a pool: those of a message, and not those of training."""
THIRD_PERSON = (
    (r"\b(?:(?:the|this|that) )?(?:applicant|person|candidate|customer|client)\b(?<!a person)(?<!real person)", "they"),
    (r"\b(?:the|this|that) (?:borrower|individual|guy|man|woman|lady|gentleman)\b", "they"),
    (r"\b(?:he|she)\b", "they"),
    (r"\b(?:his|her)\b", "their"),
    (r"\bhim\b", "them"),
)


def impersonal(message: Message) -> str:
    """What someone is called says nothing of the intent, but a classifier would learn it from chance."""
    text: str = message.get(TEXT, "")
    for pattern, pronoun in THIRD_PERSON:
        text = re.sub(pattern, pronoun, text)
    return text


@DefaultV1Recipe.register(DefaultV1Recipe.ComponentType.MESSAGE_FEATURIZER, is_trainable=False)
class MiniLMFeaturizer(Featurizer):
    """The sentence embedding."""

    def process(self, messages: list[Message]) -> list[Message]:
        texts = [impersonal(message) for message in messages]
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            vectors = pool.map(embed, texts) if len(texts) > IN_ONE_THREAD else map(embed, texts)
            for message, vector in zip(messages, vectors, strict=True):
                self._add_vector(message, vector)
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
        fitted = self._vectorizer().fit([impersonal(example) for example in examples])
        rarities = fitted.idf_ if self._config["idf"] else np.ones_like(fitted.idf_)
        weights = dict(zip(fitted.get_feature_names_out(), rarities, strict=True))
        (folder / "weights.json").write_text(json.dumps(weights))

    def _restore(self, folder: Path) -> None:
        weights = json.loads((folder / "weights.json").read_text())
        self._fitted = self._vectorizer(list(weights))
        self._fitted.idf_ = np.array(list(weights.values()))

    def process(self, messages: list[Message]) -> list[Message]:
        vectors = self._fitted.transform([impersonal(message) for message in messages])
        for message, vector in zip(messages, vectors, strict=True):
            self._add_vector(message, vector)
        return messages
