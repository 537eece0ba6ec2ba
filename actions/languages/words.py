"""The words of a language that grounding needs, from its `words.toml` and the English one."""

import re
import unicodedata
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import Any

import snowballstemmer

from actions.languages.folders import ENGLISH, code_of, read_table

TOKEN = re.compile(r"\d+(?:[.,'’]\d+|[ \xa0\u202f]\d{3}(?!\d))*|[^\W\d_]+|[%$£€<>=+/&-]")
CAMEL = re.compile(r"(?<=[a-z])(?=[A-Z][a-z])")
LISTS = (
    *("small", "yes", "no", "negations", "negating_prefixes", "and", "one", "last"),
    *("under", "over", "up_to", "per", "point", "decades", "figures"),
)

Stems = tuple[str, ...]


def bare(text: str) -> str:
    """In lower case and without accents, as people type in haste."""
    return re.sub(r"[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text.casefold()))


def tokens(text: str) -> list[str]:
    return TOKEN.findall(CAMEL.sub(" ", text).lower())


@lru_cache(50_000)
def _stem(token: str, stemmer: str) -> str:
    """A new stemmer each time, since threads cannot share one."""
    return str(snowballstemmer.stemmer(stemmer).stemWord(bare(token)))


class Words:
    def __init__(self, tag: str) -> None:
        self.tag, code = tag, code_of(tag)
        self.code, tables = code, [read_table(one, "words.toml") for one in dict.fromkeys((ENGLISH, code))]
        self._stemmer = tables[-1]["stemmer"]
        self.lists = {
            name: {bare(word) for table in tables for word in _listed(table.get(name, ""))} - {""} for name in LISTS
        }
        self.asking = {self.stem(word) for word in _listed(tables[0]["asking"])}
        self.synonyms = [_listed(group) for table in tables for group in table["synonyms"]]
        self.units = {self.stem(word): name for name, said in _merged(tables, "units") for word in _listed(said)}
        self.periods = {bare(word): name for name, said in _merged(tables, "periods") for word in _listed(said)}
        self.numbers = {bare(word): float(value) for word, value in _merged(tables, "numbers")}
        self.factors = {self.stem(word): float(value) for word, value in _merged(tables, "factors")}
        self.choices = [
            (self.stems(phrase), choice, value)
            for choice, values in _merged(tables, "choices")
            for value, said in values.items()
            for phrase in _listed(said)
        ]

    def stem(self, token: str) -> str:
        return _stem(token, self._stemmer)

    def stems(self, text: str) -> Stems:
        return tuple(self.stem(token) for token in tokens(text) if token != "-")

    def has(self, name: str, text: str) -> bool:
        """Whether a word of the text is in the list of that name."""
        return any(bare(token) in self.lists[name] for token in tokens(text))


@cache
def words_of(tag: str) -> Words:
    return Words(tag)


def _merged(tables: list[dict[str, Any]], key: str) -> Iterator[tuple[str, Any]]:
    return (item for table in tables for item in table[key].items())


def _listed(text: str) -> list[str]:
    return [" ".join(phrase.split()) for phrase in text.split(",")]
