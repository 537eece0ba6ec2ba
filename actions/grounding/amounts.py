"""Amounts as people write them: "8,000", "2k", "two and a half years", "150 a month", "double"."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from itertools import groupby

from text_to_num import alpha2digit

from actions.languages.folders import ENGLISH
from actions.languages.language import language_of
from actions.languages.words import Words, bare, tokens
from actions.systems.describing.terms import Term

MONTHS = {"year": 12, "month": 1, "week": 12 / 52, "day": 12 / 365}
LONGEST_NUMBER = 24
MULTIPLIES_FROM = 100


@dataclass(frozen=True)
class Amount:
    value: float
    unit: str | None = None
    """A key of `[units]` in `words.toml`, or "ordinal"."""
    per: str | None = None
    """The period of a rate."""
    multiplier: float = 1
    """What "k" or "million" has multiplied the digits by."""
    rest: str = ""
    """Its other words, such as "miles"."""


def amounts_in(text: str, words: Words) -> list[Amount]:
    """The ways to read a span as an amount, the likeliest first. "8.500" has two, and "a guarantor" none."""
    said = tokens(text)
    is_a_pronoun = len(said) > 1 and _is_digits(said[-2]) and said[-1] in words.lists["one"]  # "the 500 one"
    said = list(_with_digits(said[:-1] if is_a_pronoun else said, words))
    found = (_amount(said, words, other_way) for other_way in (False, True))
    ordinals = re.findall(r"(?<![\w.,])([2-9])(?:[^\W\d]|\.(?!\d))", alpha2digit(text, words.code, threshold=0))
    places = [Amount(int(one), "ordinal") for one in ordinals if not re.search(r"\d", text)]
    return list(dict.fromkeys(one for one in (*places, *found) if one is not None))


def numbers_in(text: str, words: Words) -> list[float]:
    """Each number or ordinal by itself."""
    said = tokens(alpha2digit(text, words.code, threshold=0))
    return [_number(token, words, False) for token in said if _is_digits(token)]


def days_in(text: str, term: Term, words: Words, *, is_a_cell: bool = False) -> int | None:
    """A whole date, as the days since 1970. Its order is the region's, or the table's if there is none to go by."""
    import dateparser  # it is slow to import, and few systems have dates

    regions = language_of(words.tag).babel.date_formats["short"]
    own = term.described.date if is_a_cell or words.tag == ENGLISH else regions
    order = "YMD" if re.match(r"\d{4}", text) else "MDY" if str(own).lower().startswith("m") else "DMY"
    found = dateparser.parse(text, languages=[words.code], settings={"STRICT_PARSING": True, "DATE_ORDER": order})
    return (found.replace(tzinfo=None) - datetime(1970, 1, 1)).days if found else None


def _amount(said: list[str], words: Words, other_way: bool) -> Amount | None:
    total, multiplier, rest = 0.0, 1.0, list[str]()
    number: float | None = None
    unit: str | None = None
    per: str | None = None
    is_factor = is_counted = False
    for at, token in enumerate(said):
        stem, before = words.stem(token), {bare(one) for one in said[max(at - 2, 0) : at]}
        named = words.units.get(stem) if bare(token) not in words.lists["and"] else None
        value = _number(token, words, other_way) if _is_digits(token) else words.numbers.get(bare(token))
        if value is not None and number is not None and value >= MULTIPLIES_FROM and (token.isalpha() or number < 10):
            number, multiplier, is_factor = number * value, value, False
        elif value is not None and number is not None and said[at - 1] in "/:":
            return None  # a date or a time
        elif value is not None:
            number, is_counted = (number or 0) + (-value if said[:at] == ["-"] else value), True
        elif stem in words.factors and is_counted and before & words.lists["and"]:
            number = (number or 0) + words.factors[stem]
        elif stem in words.factors:
            number, is_factor, is_counted = (number or 1) * words.factors[stem], True, True
        elif token in words.lists["figures"] and number and number < 12:
            number = 10 ** (number - 1)
        elif bare(token) in words.periods:
            per = words.periods[bare(token)]
        elif named in MONTHS and is_counted and at and bare(said[at - 1]) in words.lists["per"] and not is_factor:
            per = named
        elif named in MONTHS and unit in (None, *MONTHS):  # "2 years and 6 months" is counted in the first unit
            unit = unit or named
            total += (1 if number is None else number) * MONTHS[named or ""] / MONTHS[unit or ""]
            number, is_counted, is_factor = None, is_counted or not rest or words.has("one", " ".join(said[:at])), False
        elif named:
            unit = unit or named
        elif token.isalpha() and not any(bare(token) in words.lists[name] for name in ("small", "per", "and")):
            rest.append(token)
    if not is_counted:
        return None
    return Amount(total + (number or 0), unit or ("factor" if is_factor else None), per, multiplier, " ".join(rest))


def _with_digits(said: list[str], words: Words) -> Iterator[str]:
    def is_ours(token: str) -> bool:
        return not token.isalpha() or bare(token) in words.numbers or words.stem(token) in words.factors

    for ours, group in groupby(said, is_ours):
        run = list(group)
        read = run if ours else alpha2digit(" ".join(run), words.code, threshold=0).split()
        yield from (one for one in read if ours or one[-1].isdecimal() or one.isalpha())  # "second" is no amount


def _is_digits(token: str) -> bool:
    return token[0].isdecimal() and len(token) <= LONGEST_NUMBER


def _number(token: str, words: Words, other_way: bool) -> float:
    """A lone mark before three digits parts thousands or decimals, as the language has it or the `other_way`."""
    *groups, last = re.split(r"\D", token)
    marks = re.findall(r"\D", token)
    if not marks:
        return float(token)
    is_decimal = len(last) != 3 or len(set(marks)) > 1 or groups[0] == "0" or len(groups[0]) > 3
    if not is_decimal and marks in (["."], [","]):
        is_decimal = (marks[0] in language_of(words.tag).number(0.5)) != other_way
    return float("".join(groups) + "." * is_decimal + last)
