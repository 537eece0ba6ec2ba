"""Cutting a text into words, or an email into parts."""

import re
from collections.abc import Callable
from functools import cache
from typing import Any, Literal, NamedTuple

Unit = Literal["word", "part"]

WORD_GOES_ON = re.compile(r"\w['’]?\w")
UNSPACED_PUNCTUATION = r"[()\[\]!?;*£$€]"
"""Short messages often leave out the space after these."""
HAN, KANA = "\u3400-\u9fff\uf900-\ufaff々", "\u3040-\u30ff"
SOUTH_EAST_ASIAN = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff"
UNSPACED = re.compile(f"[{HAN}{KANA}{SOUTH_EAST_ASIAN}]")
UNSPACED_PIECE = re.compile(
    rf"[{HAN}]{{1,2}}|[\u3040-\u309f]{{1,6}}|[\u30a0-\u30ff]+|[{SOUTH_EAST_ASIAN}](?:\w{{0,2}}[^\w\s!-~]*)"
    rf"|[^\W{HAN}{KANA}{SOUTH_EAST_ASIAN}]+|."
)
HEADER = re.compile(r"\s*(?:[A-Za-z][\w-]*:.*\n(?:[ \t]+\S.*\n)*)+(?=[ \t\r]*\n)")
SIGNATURE_MARK = re.compile(r"^--[ \t\r]*$", re.MULTILINE)
SIGN_OFF = re.compile(
    r"^(?:(?:best|kind|warm) (?:regards|wishes)|regards|best|cheers|(?:many )?thanks|sincerely|yours(?: \w+)?)"
    r"[,.!]?[ \t\r]*$",
    re.MULTILINE | re.IGNORECASE,
)


class Piece(NamedTuple):
    key: str
    """What makes two pieces the same feature: a word in lower case, or the name of a part."""
    start: int
    end: int


def words(text: str) -> list[Piece]:
    """spaCy's tokens, but with "don't" and "5pm" left whole, since nobody would remove half of either."""
    bounds: list[tuple[int, int]] = []
    for token in _tokenizer()(text):
        start, end = token.idx, token.idx + len(token)
        if token.is_space:
            continue
        if bounds and bounds[-1][1] == start and WORD_GOES_ON.match(text, start - 1):
            start = bounds.pop()[0]
        bounds.append((start, end))
    bounds = [cut for start, end in bounds for cut in _unspaced(text, start, end)]
    return [Piece(text[start:end].lower(), start, end) for start, end in bounds]


def _unspaced(text: str, start: int, end: int) -> list[tuple[int, int]]:
    """Cut a stretch of a script that has no spaces. Without a dictionary, short pieces are the nearest to words."""
    if text[start:end].isascii() or not UNSPACED.search(text, start, end):
        return [(start, end)]
    return [found.span() for found in UNSPACED_PIECE.finditer(text, start, end)]


def parts(text: str) -> list[Piece]:
    """The header ends at the first blank line. The signature starts at a line "--", or else at the last sign-off."""
    header = HEADER.match(text)
    body = header.end() if header else 0
    marks = list(SIGNATURE_MARK.finditer(text, body)) or list(SIGN_OFF.finditer(text, body))
    signature = marks[-1].start() if marks else len(text)
    pieces = []
    for key, start, end in (("header", 0, body), ("body", body, signature), ("signature", signature, len(text))):
        if content := text[start:end].strip():
            first = text.index(content, start)
            pieces.append(Piece(key, first, first + len(content)))
    return pieces


CUTTERS: dict[Unit, Callable[[str], list[Piece]]] = {"word": words, "part": parts}


@cache
def _tokenizer() -> Any:
    # spaCy takes a second to import, which a table should not pay for.
    import spacy

    language = spacy.blank("en")
    infixes = [*(language.Defaults.infixes or ()), UNSPACED_PUNCTUATION]
    tokenizer: Any = language.tokenizer
    tokenizer.infix_finditer = spacy.util.compile_infix_regex(infixes).finditer
    return tokenizer
