"""Respells a message before it is turned into vectors."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

from rasa.engine.recipes.default_recipe import DefaultV1Recipe
from rasa.shared.nlu.constants import TEXT
from rasa.shared.nlu.training_data.message import Message

from .base import WORDING, Featurizer, Trained, embedding_tokenizer

MENDED_LENGTHS = range(4, 25)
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
