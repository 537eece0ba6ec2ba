"""Groups messages that are about the same thing, by the words that tell them from any other question."""

from collections.abc import Sequence

from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

from actions.languages.folders import ENGLISH
from actions.languages.words import tokens, words_of

SHARED_WORDS = 0.5
"""Of those in either message."""


def grouped(texts: Sequence[str]) -> list[list[int]]:
    """Give the positions of each group's texts, the largest group first."""
    groups: dict[frozenset[str], list[int]] = {}
    for at, text in enumerate(texts):
        own = _telling_words(text)
        alike = (other for other in groups if len(own & other) >= SHARED_WORDS * len(own | other))
        groups.setdefault(own if own in groups else next(alike, own), []).append(at)
    return sorted(groups.values(), key=len, reverse=True)


def _telling_words(text: str) -> frozenset[str]:
    words, said = words_of(ENGLISH), [word for word in tokens(text) if word.isalnum()]
    telling = [word for word in said if word not in ENGLISH_STOP_WORDS and words.stem(word) not in words.asking]
    return frozenset(map(words.stem, telling or said))
