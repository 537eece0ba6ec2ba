"""What a message chooses in Askwhy's own terms: a profile, a format, a requirement, a method."""

import re
from collections.abc import Sequence
from typing import Any

from bot.understanding import english
from bot.understanding.matcher import Matcher
from bot.understanding.pieces import NUMBER, SYSTEM, Pieces
from bot.understanding.tokens import singular, tokenize, words
from bot.understanding.vocabulary import VOCABULARY

GRADED = ("simplicity", "generality", "realism")
GRADES = {
    **dict.fromkeys(("low", "lowest", "minimum", "min", "minimal"), 1),
    **dict.fromkeys(("medium", "middle", "moderate"), 2),
    **dict.fromkeys(("high", "highest", "maximum", "max", "full"), 3),
}
BEFORE_A_GRADE = english.LINKS | words("level must prefer preferably back down up")
BETWEEN_GRADES = words("> , then over or before else")
SAMPLES = words("sample perturbation draw iteration")
COUNTED = words("reason factor feature leaf leave condition change option thing rule curve way most main biggest top")
REFUSED = r"(?:no|not|without|never|hide|avoid|drop|skip|stop|off|non|disable|remove|hate)"
SWITCHES = {
    "nature": r"(?:percentages?|percents|probabilit(?:y|ies)|probabilistic|nature)",
    "actionability": r"(?:actionable|actionability)",
}
PHRASES = frozenset(phrase for phrase, _ in VOCABULARY)
PRIORITY = {"talk": ("upset", "identity", "bye", "thanks", "greeting"), "statistic": ("rate", "count")}


class ChoiceFinder:
    def __init__(self) -> None:
        self._matcher = Matcher((tokenize(phrase), (phrase, meaning)) for phrase, meaning in VOCABULARY)

    def find(self, row: Pieces) -> tuple[dict[str, Any], set[int]]:
        """The choices, and the places of the numbers that they have used up."""
        mended = [piece.word for piece in row.pieces]
        # An idiom is one piece, so that "single" in "a single case" is no level. It may be a choice all the same.
        named = self._named([word for one in mended for word in (one.split() if one in PHRASES else [one])])
        choices: dict[str, Any] = {key: _foremost(key, values) for key, values in named.items()}
        text = " ".join(mended)
        if len(named.get("format", ())) > 1 and re.search(r">|\b(?:then|prefer|else|otherwise|before)\b", text):
            choices["preference"] = named["format"]
        if choices.get("term") in (None, "model", "feature") and (
            ours := choices.get("method") or choices.get("format")
        ):
            choices["term"] = ours
        if system := next((piece.name for piece in row.pieces if piece.word == SYSTEM), None):
            choices["system"] = system
        if re.search(r"(?:^|\bis )mean @feature", text):
            choices["statistic"] = "mean"
        choices |= _switches(text)

        used: set[int] = set()
        for at, word in enumerate(mended):
            if word in GRADED:
                choices |= _grades(row, at, word, used)
            elif word == NUMBER and at not in used and (key := _counted(row, at)):
                choices[key] = _whole_numbers(row, at)[0]
                used.add(at)
        return choices, used

    def _named(self, mended: Sequence[str]) -> dict[str, list[str]]:
        named: dict[str, list[str]] = {}
        for start, (end, meanings) in self._matcher.find(mended).items():
            before = [word for word in mended[max(start - 3, 0) : start] if word not in english.ARTICLES]
            is_refused = before[-1:] in (["not"], ["no"], ["without"], ["than"]) or before[-2:] == ["instead", "of"]
            for phrase, (key, value) in meanings:
                # A stem is too loose for a short word: "rated" is no rate.
                is_loose = end - start == 1 and len(phrase) < 5 and singular(mended[start]) != singular(phrase)
                if not is_loose and (key == "term" or not is_refused) and value not in named.get(key, ()):
                    named.setdefault(key, []).append(value)
        return named


def _foremost(key: str, values: list[str]) -> str:
    if key == "term":
        return min(values, key=lambda value: value in ("model", "feature"))
    return next((value for value in PRIORITY.get(key, ()) if value in values), values[0])


def _switches(text: str) -> dict[str, bool]:
    found = {}
    for key, name in SWITCHES.items():
        if re.search(rf"\b{name}\b", text):
            is_off = (
                rf"\b{REFUSED}(?: [^\s,.;]+){{0,4}} {name}\b|\b{name}(?: \S+){{0,2}} (?:off|false|no|not|confuse)\b"
            )
            found[key] = not re.search(is_off, text)
    if "deterministic" in text:
        found["nature"] = False
    if strength := re.search(r"\b(?:(hard|strict|mandatory)|soft|optional)\b(?! to)", text):
        found["hard"] = bool(strength[1])
    return found


def _grades(row: Pieces, at: int, name: str, used: set[int]) -> dict[str, Any]:
    """As in "realism 1", "high realism" and "realism 3 > 2 > 1"."""
    place = row.past(at, 1, BEFORE_A_GRADE)
    if place is None or row.word(place) != NUMBER:
        grade = GRADES.get(row.word(at - 1)) or GRADES.get("" if place is None else row.word(place))
        return {name: grade} if grade else {}
    grades: list[int] = []
    while row.word(place) == NUMBER and not _counted(row, place):
        grades += _whole_numbers(row, place)
        used.add(place)
        place += 1
        while row.word(place) in BETWEEN_GRADES:
            place += 1
    if len(grades) > 1:
        return {name: grades[0], "preference": grades}
    return {name: grades[0]} if grades else {}


def _counted(row: Pieces, at: int) -> str | None:
    """The choice that this number makes, as in "2000 samples", "seed 7" and "the top 3 reasons"."""
    amount, following = row.pieces[at].amount, singular(row.word(at + 1))
    if amount is None or amount.unit or amount.per:
        return None
    left = row.past(at, -1, english.LINKS | {"size"})
    previous = "" if left is None else singular(row.word(left))
    if following in SAMPLES or previous in SAMPLES:
        return "samples"
    if previous == "seed":
        return "seed"
    is_top = row.word(at - 1) in ("top", "first")
    return "count" if (following in COUNTED and row.word(at + 1) != "tops") or is_top else None


def _whole_numbers(row: Pieces, at: int) -> list[int]:
    amount = row.pieces[at].amount
    assert amount is not None
    return [round(value) for value in (amount.value, amount.upper) if value is not None]
