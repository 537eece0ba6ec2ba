"""Numbers as people write them: "8,000", "2k", "two and a half years", "between 1 and 3"."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from bot.understanding.tokens import singular


class Unit(NamedTuple):
    dimension: str
    size: float = 1


MONEY, PERCENT, FACTOR, YEAR = Unit("money"), Unit("percent"), Unit("factor"), Unit("time", 12)
CURRENCY_SIGNS = ("$", "£", "€", "usd", "eur", "gbp", "dm")
UNITS: Mapping[str, Unit] = {
    **dict.fromkeys((*CURRENCY_SIGNS, "dollar", "euro", "pound", "mark", "buck", "quid"), MONEY),
    **dict.fromkeys(("%", "percent", "pct"), PERCENT),
    **dict.fromkeys(("year", "yr", "yrs"), YEAR),
    **dict.fromkeys(("month", "mo", "mos", "mth"), Unit("time")),
    **dict.fromkeys(("hour", "hr", "hrs", "h"), Unit("hour")),
    **dict.fromkeys(("time", "x"), FACTOR),
    "week": Unit("time", 12 / 52),
    "day": Unit("time", 12 / 365),
}
MULTIPLIERS = {"hundred": 100, "k": 1e3, "thousand": 1e3, "grand": 1e3, "million": 1e6, "mil": 1e6, "billion": 1e9}
_SMALL = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen"
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
NUMBER_WORDS = {
    **{word: value for value, word in enumerate(f"{_SMALL} seventeen eighteen nineteen".split())},
    **{word: 10 * value for value, word in enumerate(_TENS.split(), start=2)},
}
FACTORS = {
    **dict.fromkeys(("half", "halve", "halved", "halving"), 0.5),
    **dict.fromkeys(("double", "doubled", "doubles", "doubling", "twice"), 2),
    **dict.fromkeys(("triple", "tripled", "triples", "tripling"), 3),
}
FRACTIONS = {"third": 1 / 3, "quarter": 0.25, "fifth": 0.2, "tenth": 0.1}
PERIODS = {"weekly": "week", "monthly": "month", "yearly": "year", "annual": "year", "annually": "year"}
BEFORE_A_RATE = ("@", "more", "less", "fewer", "extra")
"""In "ten hours less a week", "a week" is no amount."""
NO_UNITS = ("point", "points", "unit", "units")
"""In "5 points lower" they stand for whichever unit the feature has."""
LONGEST_NUMBER = 24


@dataclass(frozen=True)
class Amount:
    value: float
    unit: Unit | None = None
    upper: float | None = None
    """The other end, if it is a range."""
    multiplier: float = 1
    """What "k" or "million" has multiplied the digits by."""
    of_age: bool = False
    per: Unit | None = None
    """The period of a rate, as in "5000 a month"."""
    bound: Literal["at_least", "at_most"] | None = None
    """On the size of a change, as in "by 2000 at most"."""


def amount_at(words: Sequence[str], start: int, units: Mapping[str, Unit]) -> tuple[Amount, int] | None:
    """The amount or range that begins here, and where it ends."""
    opener = words[start] if words[start] in ("between", "from") else None
    first = _single(words, start + bool(opener), units)
    if first is None:
        return None
    low, end = first
    joint = _at(words, end)
    second = _single(words, end + 1, units) if joint in ("to", "or", "and") else None
    if second:
        high, high_end = second
        if joint == "to" or (joint == "and" and opener == "between") or (joint == "or" and high.value == low.value + 1):
            return _range(low, high), high_end
    return None if opener else first


def _range(low: Amount, high: Amount) -> Amount:
    value = low.value
    if low.multiplier == 1 and value * high.multiplier <= high.value:  # "2 to 3k"
        value *= high.multiplier
    if low.unit and high.unit:
        value *= low.unit.size / high.unit.size
    return replace(high, value=value, upper=high.value, unit=high.unit or low.unit)


def _single(words: Sequence[str], at: int, units: Mapping[str, Unit]) -> tuple[Amount, int] | None:
    word, following = _at(words, at), _at(words, at + 1)
    if word in FACTORS and not (word == "half" and following == "a"):
        return Amount(FACTORS[word], FACTOR), at + 1
    if (
        word in ("a", "one")
        and following in FRACTIONS
        and _at(words, at + 2) in ("of", "less", "more", "lower", "?", ".", ",", "")
    ):
        return Amount(FRACTIONS[following], FACTOR), at + 2

    sign = -1 if word == "-" else 1
    at += word == "-"
    unit = MONEY if _at(words, at) in CURRENCY_SIGNS else None
    number = _number(words, at + bool(unit), units)
    if number is None:
        return None
    value, multiplier, at = number
    value, at = _and_a_half(words, at, value)
    if named := units.get(singular(_at(words, at))):
        unit = named
        value, at = _and_a_half(words, at + 1, value)
    at += _at(words, at) in NO_UNITS
    of_age = unit == YEAR and _at(words, at) == "old"
    per, end = _period(words, at + of_age, units)
    return Amount(sign * value, unit, multiplier=multiplier, of_age=of_age, per=per), end


def _period(words: Sequence[str], at: int, units: Mapping[str, Unit]) -> tuple[Unit | None, int]:
    """That of a rate, as in "a month" or "monthly", and where it ends."""
    if _at(words, at) in ("a", "per", "each", "every") and _at(words, at + 1) in PERIODS.values():
        return units[words[at + 1]], at + 2
    return (units[PERIODS[words[at]]], at + 1) if _at(words, at) in PERIODS else (None, at)


def _number(words: Sequence[str], at: int, units: Mapping[str, Unit]) -> tuple[float, float, int] | None:
    word, following = _at(words, at), _at(words, at + 1)
    start = at
    group: float
    if len(word) <= LONGEST_NUMBER and re.fullmatch(r"[0-9,]*\.?[0-9]+", word):
        group, at = float(word.replace(",", "")), at + 1
    elif (word, following) == ("half", "a") and _is_counted(_at(words, at + 2), units):
        group, at = 0.5, at + 2
    elif (word, following) == ("a", "couple"):
        group, at = 2, at + 2 + (_at(words, at + 2) == "of")
    elif word == "a" and _is_counted(following, units) and (at == 0 or words[at - 1] not in BEFORE_A_RATE):
        group, at = 1, at + 1
    elif word in NUMBER_WORDS:
        group, at = NUMBER_WORDS[word], at + 1
    else:
        return None

    spelt, total, multiplier = word.isalpha(), 0.0, 1.0
    while at < start + 12:
        word = _at(words, at)
        if word in MULTIPLIERS and group:
            multiplier = max(multiplier, MULTIPLIERS[word])
            total, group = (total, group * 100) if word == "hundred" else (total + group * MULTIPLIERS[word], 0)
        elif spelt and word in NUMBER_WORDS and (group or total) and _has_room(group, NUMBER_WORDS[word]):
            group += NUMBER_WORDS[word]
        elif not (spelt and word == "and" and words[at - 1] == "hundred" and _at(words, at + 1) in NUMBER_WORDS):
            break
        at += 1
    return total + group, multiplier, at


def _has_room(group: float, addition: int) -> bool:
    return group % 100 == 0 or (group % 10 == 0 and group % 100 >= 20 and addition < 10)


def _is_counted(word: str, units: Mapping[str, Unit]) -> bool:
    return word in MULTIPLIERS or (word in units and units[word].dimension == "time")


def _and_a_half(words: Sequence[str], at: int, value: float) -> tuple[float, int]:
    return (value + 0.5, at + 3) if list(words[at : at + 3]) == ["and", "a", "half"] else (value, at)


def _at(words: Sequence[str], index: int) -> str:
    return words[index] if index < len(words) else ""
