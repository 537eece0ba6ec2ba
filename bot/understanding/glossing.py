"""Puts a message word for word into the reader's English, and remembers where each word came from."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import product

from babel.numbers import NumberFormatError, parse_decimal
from symspellpy import Verbosity

from bot.understanding.amounts import LONGEST_NUMBER, MULTIPLIERS, NUMBER_WORDS
from bot.understanding.glossary import WORD, Glossary, PhraseBook, bare
from bot.understanding.pieces import NOTHING, NUMBER
from bot.understanding.spelling import spelling_index
from bot.understanding.tokens import tokenize

TOKEN = re.compile(r"\d+(?:[.,]\d+)*(?![\w/-]*\d)|\w*[\d_][\w/-]*|[^\W\d_]+|\S|\n")
QUOTED = re.compile(r"""["„“«][^"“”»]{1,2000}["“”»]""")
UNKNOWN = ["x" + "".join(pair) for pair in product("bcdfghjklmnpqrtvwz", repeat=2)]
"""What stands for words that have no gloss. They are too short to be mended, or to be taken for an id."""
MARKS = {"¿": "", "¡": "", "@": ""}
ONE_SLIP_FROM, TWO_SLIPS_FROM, LONGEST_WORD = 5, 10, 40
SHORTEST_HALF = 4


@dataclass(frozen=True)
class Segment:
    start: int
    end: int
    english: str
    own: str = ""
    """In the message's language, mended and in small letters. Empty for a mark."""
    placeholder: str | None = None
    is_known: bool = True


@dataclass(frozen=True)
class Gloss:
    text: str
    """The whole message, as typed."""
    segments: Sequence[Segment]

    @property
    def english(self) -> str:
        joined = " ".join(one.english for one in self.segments if one.english)
        return re.sub(r" (?=[.,;:?!\n])", "", joined)

    @property
    def typed(self) -> str:
        return self.text[self.segments[0].start : self.segments[-1].end].strip(" ,;\n") if self.segments else ""

    @property
    def masked(self) -> str:
        return " ".join(one.placeholder or one.own for one in self.segments if one.own) or NOTHING

    @property
    def plain(self) -> str:
        return " ".join(one.own for one in self.segments if one.own) or NOTHING

    @property
    def share_known(self) -> float:
        words = [one.is_known for one in self.segments if one.own]
        return sum(words) / len(words) if words else 1

    def as_typed(self, english: str) -> str:
        """The person's own words for a stretch of the gloss, or for the longest start of it that was not reordered."""
        placed = [(word, one) for one in self.segments for word in tokenize(one.english)]
        said, wanted = [word for word, _ in placed], tokenize(english)
        for length in range(len(wanted), 0, -1):
            for at in range(len(said) - length + 1):
                if said[at : at + length] == wanted[:length]:
                    return self.text[placed[at][1].start : placed[at + length - 1][1].end]
        return english

    def cut_like(self, parts: Sequence[str]) -> list["Gloss"]:
        """Cut it where `english` was cut into these parts, which hold all its words in order."""
        left, pieces = [len(re.findall(r"\w+", part)) for part in parts], [list[Segment]() for _ in parts]
        at, is_ended = 0, False
        for one in self.segments:
            count = len(re.findall(r"\w+", one.english))
            if left[at] <= 0 and at + 1 < len(parts) and (count or (is_ended and not one.english)):
                at += 1
            left[at] -= count
            is_ended = left[at] <= 0 and not one.own
            pieces[at].append(one)
        return [replace(self, segments=piece) for piece in pieces]


class Glosser:
    def __init__(self, glossary: Glossary, own: Iterable[tuple[str, tuple[str, str | None]]] = ()) -> None:
        """`own` has a system's phrases, each with its gloss and its placeholder. They go before the glossary's."""
        own = list(own)
        words = {word for phrase, _ in own for word in WORD.findall(phrase.lower())}
        self._glossary, self._own = glossary, PhraseBook(glossary, own)
        self._proper = {one: word for word in sorted(words) for one in (*glossary.spellings(word), word)}
        self._index = spelling_index(dict.fromkeys(sorted(self._proper), 1))

    def gloss(self, text: str, *, keeps_quotes: bool = False) -> Gloss:
        text = unicodedata.normalize("NFC", text)
        kept = [found.span() for found in QUOTED.finditer(text)] if keeps_quotes else []
        segments, at = [], 0
        for start, end in kept:
            quoted = text[start + 1 : end - 1]
            segments += [*self._segments(text, at, start), Segment(start, end, f'"{quoted}"', quoted, "@feature")]
            at = end
        return Gloss(text, [*segments, *self._segments(text, at, len(text))])

    def _segments(self, text: str, start: int, end: int) -> Iterator[Segment]:
        run: list[Segment] = []
        for found in TOKEN.finditer(text, start, end):
            if found[0].isalpha():
                run += [Segment(*found.span(), "", word) for word in self._mended(found[0])]
            elif not (found[0] in "-'’" and run and run[-1].end == found.start()):
                yield from self._phrases(text, run)
                yield self._other(found)
                run = []
        yield from self._phrases(text, run)

    def _other(self, found: re.Match[str]) -> Segment:
        typed = found[0]
        if re.fullmatch(r"[\d.,]*\d", typed):
            return Segment(*found.span(), self._number(typed), typed, NUMBER)
        if typed[0].isalnum() or typed[0] == "_":
            return Segment(*found.span(), typed, typed.lower(), NUMBER if typed[0].isdigit() else None)
        is_no_break = self._glossary.no_break.match(found.string, found.start())
        return Segment(*found.span(), "" if is_no_break else MARKS.get(typed, typed))

    def _number(self, typed: str) -> str:
        """What the language would not write so, such as a date or an id with noughts, stays as it is."""
        if typed.isdigit() or len(typed) > LONGEST_NUMBER:
            return typed
        try:
            return f"{parse_decimal(typed, self._glossary.language.babel, strict=True):f}"
        except NumberFormatError:
            return typed

    def _phrases(self, text: str, words: list[Segment]) -> Iterator[Segment]:
        forms, at = [self._glossary.forms(one.own) for one in words], 0
        while at < len(words):
            own, usual = self._own.longest(forms[at : at + 8]), self._glossary.words.longest(forms[at : at + 8])
            length = max(own[0], usual[0], 1)
            said = " ".join(one.own for one in words[at : at + length])
            whole = Segment(words[at].start, words[at + length - 1].end, "", said)
            if own[0] and own[:2] >= usual[:2]:
                yield replace(whole, english=own[2][0][0], placeholder=own[2][0][1])
            elif usual[0]:
                yield replace(whole, english=usual[2][0])
            else:
                typed = text[whole.start : whole.end]
                is_a_code = len(typed) > 3 and typed.isupper() and not text.isupper()
                yield replace(
                    whole, english=typed if is_a_code else UNKNOWN[whole.start % len(UNKNOWN)], is_known=False
                )
            at += length

    def _mended(self, typed: str) -> list[str]:
        """The word as the language spells it, or the words that it is made of."""
        word = typed.lower()
        if known := self._known(word):
            return [known]
        forms = [self._glossary.forms(word)]
        if len(word) > LONGEST_WORD or self._own.longest(forms)[0] or self._glossary.words.longest(forms)[0]:
            return [word]
        if number := self._number_words(word):
            return number
        nearest = [] if self._glossary.is_word(word) else self._nearest(bare(word))
        return nearest or self._halves(word) or [word]

    def _known(self, word: str) -> str | None:
        proper = self._glossary.proper
        return proper.get(word) or self._proper.get(word) or proper.get(bare(word)) or self._proper.get(bare(word))

    def _nearest(self, word: str) -> list[str]:
        slips = 0 if len(word) < ONE_SLIP_FROM else 1 if len(word) < TWO_SLIPS_FROM else 2
        near = [
            one for index in (self._index, self._glossary.index) for one in index.lookup(word, Verbosity.CLOSEST, slips)
        ]
        likely = [one for one in near if one.term[0] == word[0] or sorted(one.term) == sorted(word)]
        nearest = min(likely, key=lambda one: (one.distance, set(one.term) != set(word)), default=None)
        return [self._known(nearest.term) or word] if nearest else []

    def _halves(self, word: str) -> list[str]:
        """Of a compound, which may have a letter between them."""
        for cut in range(SHORTEST_HALF, len(word) - SHORTEST_HALF + 1) if self._glossary.joins_words else ():
            first, second = self._known(word[:cut]) or self._known(word[: cut - 1]), self._known(word[cut:])
            if first and second and len(first) >= SHORTEST_HALF:
                return [first, second]
        return []

    def _number_words(self, word: str) -> list[str]:
        """Those of a number that is written as one word."""
        for cut in range(len(word), 2, -1) if self._glossary.joins_words else ():
            first = self._known(word[:cut]) or ""
            meanings = self._glossary.words.longest([self._glossary.forms(first)])[2]
            is_a_part = bool(meanings) and meanings[0] in (*NUMBER_WORDS, *MULTIPLIERS, "a", "and")
            if is_a_part and (cut == len(word) or (rest := self._number_words(word[cut:]))):
                return [first] if cut == len(word) else [first, *rest]
        return []
