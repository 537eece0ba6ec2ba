"""Mends slips of the keyboard, toward the words that a reader knows."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from bot.understanding.english import DOWN, EVERYDAY, FUNCTION_WORDS, UP
from bot.understanding.tokens import stem

LENGTHS = range(5, 25)
"""A shorter word is one slip away from too many real ones."""
TWO_SLIPS_FROM = 10
EASILY_SWAPPED = ("aeiouy", "csz")
KEY_ROWS = ("qwertyuiop", "asdfghjkl", "zxcvbnm")


class Speller:
    def __init__(self, known: Iterable[str]) -> None:
        self._known = frozenset(known)
        self._stems = frozenset(stem(word) for word in self._known | EVERYDAY | UP | DOWN)
        by_remainder = defaultdict(list)
        for word in sorted(self._known):
            if len(word) in LENGTHS and word.isalpha():
                for remainder in {word, *_less_a_letter(word)}:
                    by_remainder[remainder].append(word)
        self._by_remainder = dict(by_remainder)

    def joined(self, tokens: list[str]) -> list[str]:
        """Puts together a known word that was typed as two: "semi urban", and even "self emplyed"."""
        result: list[str] = []
        for token in tokens:
            if result and self._are_halves(result[-1], token):
                result[-1] += token
            else:
                result.append(token)
        return result

    def mended(self, word: str) -> str:
        if len(word) not in LENGTHS or not word.isalpha() or stem(word) in self._stems:
            return word
        for remainder in (word, *_less_a_letter(word)):
            for candidate in self._by_remainder.get(remainder, ()):
                if _is_slip(word, candidate):
                    return candidate
        return word

    def _are_halves(self, first: str, second: str) -> bool:
        whole, shorter = first + second, min(len(first), len(second))
        if not whole.isalpha() or shorter < 2 or first in FUNCTION_WORDS:
            return False
        return whole in self._known or (shorter > 3 and len(whole) >= TWO_SLIPS_FROM and self.mended(whole) != whole)


def _less_a_letter(word: str) -> Iterator[str]:
    return (word[:at] + word[at + 1 :] for at in range(len(word)))


def _is_slip(typed: str, meant: str) -> bool:
    """With no dictionary at hand, only likely slips count: "properly" is not "property"."""
    if typed[0] != meant[0]:
        return False
    if len(typed) != len(meant) or len(meant) >= TWO_SLIPS_FROM or sorted(typed) == sorted(meant):
        return True
    differences = [a + b for a, b in zip(typed, meant, strict=True) if a != b]
    if len(differences) > 1:
        return False
    pair = differences[0]
    return any(set(pair) <= set(group) for group in EASILY_SWAPPED) or any(
        pair in row or pair[::-1] in row for row in KEY_ROWS
    )
