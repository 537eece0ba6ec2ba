"""A language's `words.toml`: what its words are in the reader's English, and how they are inflected and misspelt."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, cached_property
from typing import Generic, TypeVar

from spellchecker import SpellChecker
from symspellpy import SymSpell

from actions.languages.folders import CODES, ENGLISH, read_table
from actions.languages.language import language_of
from bot.understanding.phrases import word_counts
from bot.understanding.spelling import spelling_index
from bot.understanding.tokens import phrases

Meaning = TypeVar("Meaning")
WORD = re.compile(r"[^\W\d_]+")
SHORTEST_STEM = 5
LONGEST_PHRASE = 8


def bare(word: str) -> str:
    """Without capitals and accents."""
    return "".join(one for one in unicodedata.normalize("NFKD", word.casefold()) if not unicodedata.combining(one))


class Glossary:
    def __init__(self, language: str) -> None:
        table = read_table(language, "words.toml")
        self.language = language_of(language)
        self.stand_ins: dict[str, str] = table["stand_ins"]
        self.joins_words: bool = table["joins_words"]
        self.no_break = re.compile(table["no_break"], re.IGNORECASE)
        self.rewrites = [(re.compile(pattern), replacement) for pattern, replacement in table["rewrites"]]
        self._endings, self._spelt_out = table["endings"], str.maketrans(table["spelt_out"])
        listed = [(said, english) for english, own in table["words"].items() for said in phrases(own)]
        self.entries = [*listed, *self._known_to_babel()]
        self.words = PhraseBook(self, self.entries)
        self._counts = word_counts(language) + Counter(word for said, _ in self.entries for word in WORD.findall(said))

    def forms(self, word: str) -> tuple[str, str, str]:
        """As written, without accents, and without its ending: each looser than the one before."""
        plain = bare(word)
        ending = next(
            (one for one in self._endings if plain.endswith(one) and len(plain) - len(one) >= SHORTEST_STEM), ""
        )
        return word.lower(), plain, plain.removesuffix(ending)

    def spellings(self, word: str) -> set[str]:
        """How it is typed on a keyboard without its letters."""
        return {bare(word), bare(word.lower().translate(self._spelt_out))}

    def is_word(self, word: str) -> bool:
        """Whether it is in the language's dictionary, and so is no slip: "cansado" is not "casado"."""
        return any(word.removesuffix(ending) in self._dictionary for ending in ("", *self._endings))

    @cached_property
    def _dictionary(self) -> frozenset[str]:
        code = self.language.code
        return frozenset(SpellChecker(code) if code in SpellChecker.languages() else ())

    @cached_property
    def proper(self) -> dict[str, str]:
        """Each known word by each of its spellings. Of two words with one spelling, the commoner has it."""
        by_count = sorted(self._counts, key=lambda word: (self._counts[word], word))
        return {one: word for word in by_count for one in self.spellings(word)} | {word: word for word in by_count}

    @cached_property
    def index(self) -> SymSpell:
        return spelling_index({one: self._counts[word] for one, word in sorted(self.proper.items()) if one.isascii()})

    def _known_to_babel(self) -> Iterator[tuple[str, str]]:
        own, english = self.language.babel, language_of(ENGLISH).babel
        yield from ((own.languages[code].lower(), english.languages[code].lower()) for code in CODES)
        for number, name in own.months["format"]["wide"].items():
            yield name.lower(), english.months["format"]["wide"][number].lower()


class PhraseBook(Generic[Meaning]):
    """Finds phrases among a message's words, in each of the three forms of `Glossary.forms`."""

    def __init__(self, glossary: Glossary, entries: Iterable[tuple[str, Meaning]]) -> None:
        self._by_form: list[dict[tuple[str, ...], list[Meaning]]] = [{}, {}, {}]
        for phrase, meaning in entries:
            forms = [glossary.forms(word) for word in WORD.findall(phrase)]
            for key, table in zip(zip(*forms, strict=True), self._by_form, strict=False):
                table.setdefault(key, []).append(meaning)

    def longest(self, forms: Sequence[tuple[str, str, str]]) -> tuple[int, int, list[Meaning]]:
        """Of the longest phrase that these words begin with: its length or 0, its closeness, and its meanings."""
        for length in range(min(len(forms), LONGEST_PHRASE), 0, -1):
            for looseness, key in enumerate(zip(*forms[:length], strict=True)):
                if key in self._by_form[looseness]:
                    return length, -looseness, self._by_form[looseness][key]
        return 0, 0, []


@cache
def glossary_of(language: str) -> Glossary:
    return Glossary(language)
