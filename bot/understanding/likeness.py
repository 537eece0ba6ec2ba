"""Groups messages that are about the same thing, by the words that tell them from any other question."""

import re
from collections.abc import Sequence

from bot.understanding.cues import MATTERING
from bot.understanding.english import is_neutral
from bot.understanding.tokens import stem, tokenize

OF_ANY_QUESTION = re.compile(rf"(?:{MATTERING}|influenc|play|role|decision|application|tell|know|mean)\w{{0,3}}")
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
    said = tokenize(text)
    telling = [word for word in said if not (is_neutral(word) or OF_ANY_QUESTION.fullmatch(word))]
    return frozenset(map(stem, telling or filter(str.isalnum, said)))
