"""Mends slips of the keyboard with SymSpell, toward a system's own words and those that Rasa was trained on."""

from collections.abc import Iterable, Mapping
from functools import cache
from importlib.resources import files

from symspellpy import SymSpell, Verbosity

from actions.languages.folders import ENGLISH
from bot.understanding.english import FUNCTION_WORDS, INFORMAL
from bot.understanding.phrases import word_counts
from bot.understanding.tokens import stem

LENGTHS = range(4, 25)
"""A shorter word is one slip away from too many real ones."""
TWO_SLIPS_FROM = 9


class Speller:
    """A word of the English dictionary is never changed: "properly" is not "property"."""

    def __init__(self, known: Iterable[str]) -> None:
        self._known = frozenset(known)
        self._stems = frozenset(map(stem, self._known))
        self._indexes = spelling_index(dict.fromkeys(sorted(self._known), 1)), _index_of_the_phrases()

    def is_word(self, word: str) -> bool:
        return word in english_dictionary() or stem(word) in self._stems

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
        if len(word) not in LENGTHS or not word.isalpha() or self.is_word(word):
            return INFORMAL.get(word, word)
        slips = 1 if len(word) < TWO_SLIPS_FROM else 2
        near = [one for index in self._indexes for one in index.lookup(word, Verbosity.CLOSEST, slips)]
        likely = [one for one in near if one.term[0] == word[0] or sorted(one.term) == sorted(word)]
        # Of equally near words, one with the same letters is taken, then the system's own, and then the commonest.
        return str(min(likely, key=lambda one: (one.distance, set(one.term) != set(word))).term) if likely else word

    def _are_halves(self, first: str, second: str) -> bool:
        whole, shorter = first + second, min(len(first), len(second))
        if not whole.isalpha() or shorter < 2 or first in FUNCTION_WORDS:
            return False
        has_a_slip = shorter > 3 and not (self.is_word(first) and self.is_word(second))
        return whole in self._known or (has_a_slip and self.mended(whole) in self._known)


def spelling_index(counts: Mapping[str, int]) -> SymSpell:
    index = SymSpell(max_dictionary_edit_distance=2, prefix_length=5)
    for word, count in counts.items():
        if word.isalpha() and len(word) > 2:
            index.create_dictionary_entry(word, count)
    return index


@cache
def english_dictionary() -> frozenset[str]:
    listed = files("symspellpy") / "frequency_dictionary_en_82_765.txt"
    return frozenset(listed.read_text(encoding="utf-8-sig").split()[::2]) | {"chatbot", "contactless", "okay", "info"}


@cache
def _index_of_the_phrases() -> SymSpell:
    counts = word_counts(ENGLISH)
    return spelling_index({word: counts[word] for word in sorted(counts) if word in english_dictionary()})
