"""Mends the edges of the parser's spans. Where an amount or a date begins and ends can be computed."""

import re
from collections.abc import Iterator
from itertools import pairwise

from text_to_num import alpha2digit

from actions.grounding.amounts import MONTHS
from actions.grounding.lexicon import Lexicon
from actions.languages.words import TOKEN, Words, bare
from actions.requests.reading import Span

NO_ROLE = {"ranking": {"none": 1}}
PIECE = re.compile(rf"{TOKEN.pattern}|\S")
AMOUNT = re.compile(r"(?:DW*|W+(?:\.W+)?)(?:&PW)?(?:M?T(?:&?(?:D|W+)T|&PW)?|U?(?:x?M?PT)?)")
"""In the letters of `_kind`: "28 grand", "13 more months", "4 yrs 2 months", "800 km a month"."""
DAY_OR_TIME = re.compile(r"\d+(?:[/:]\d+)+")
DATE = re.compile(r"\b\d{1,2}\w{0,2}\.? (?:\w\w )?[^\W\d]{3,},? (?:\w\w )?\d{4}\b")


def with_whole_values(spans: list[Span], text: str, within: range, words: Words, *, has_dates: bool) -> list[Span]:
    """A value's span takes in all of the amount that it touches, unless another value with another role does too."""
    spans, dates = list(spans), DATE.finditer(text, within.start, within.stop) if has_dates else ()
    wholes = (*dates, *DAY_OR_TIME.finditer(text, within.start, within.stop))
    for start, end in (*(one.span() for one in wholes), *_amounts(text, within, words)):
        inside = [at for at, one in enumerate(spans) if one.overlaps(start, end) and one.role not in ("name", "none")]
        if len({spans[at].role for at in inside}) == 1:
            whole = {"start": min(start, spans[inside[0]].start), "end": max(end, spans[inside[-1]].end)}
            for at in inside:
                spans[at] = spans[at].model_copy(update=whole if at == inside[0] else NO_ROLE)
    return spans


def with_whole_names(spans: list[Span], text: str, lexicon: Lexicon) -> list[Span]:
    """Two spans in a row are one if the description has their words as one phrase."""
    spans, tied = list(spans), {one.name for one in spans}
    for first, second in pairwise(range(len(spans))):
        one, other = spans[first], spans[second]
        is_free = one.role == other.role and not tied & {first, second} and one.name == other.name
        if is_free and one.end <= other.start and lexicon.has_phrase(text[one.start : other.end]):
            spans[first], spans[second] = one.model_copy(update=NO_ROLE), other.model_copy(update={"start": one.start})
    return spans


def _amounts(text: str, within: range, words: Words) -> Iterator[tuple[int, int]]:
    pieces = list(PIECE.finditer(text, within.start, within.stop))
    for found in AMOUNT.finditer("".join(_kind(one[0].lower(), words) for one in pieces)):
        yield pieces[found.start()].start(), pieces[found.end() - 1].end()


def _kind(piece: str, words: Words) -> str:
    """Digits, a word for a number, a time, another unit, "per", "and", a decimal point, "more", or any other word."""
    stem, plain = words.stem(piece), bare(piece)
    if piece[0].isdecimal():
        return "D"
    if stem in words.units:
        return "T" if words.units[stem] in MONTHS else "U"
    listed = {"per": "P", "and": "&", "point": ".", "under": "M", "over": "M"}
    if kind := next((kind for name, kind in listed.items() if plain in words.lists[name]), None):
        return kind
    is_a_number = plain in words.numbers or stem in words.factors or alpha2digit(piece, words.code, 0).isdecimal()
    return "W" if is_a_number else "x" if piece.isalpha() else " "
