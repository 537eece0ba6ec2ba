"""Turns an amount into a value of one feature: a number in the column's unit, or the level whose band holds it."""

import math
import re
from typing import Any, NamedTuple

from actions.grounding.amounts import MONTHS, Amount, amounts_in, numbers_in
from actions.languages.folders import ENGLISH
from actions.languages.words import tokens, words_of
from actions.systems.describing.terms import Term, level_key

HAIR = 1e-6
LOWER_ENDS, UPPER_ENDS = ("gt", "ge", "min"), ("lt", "le", "max")


class Band(NamedTuple):
    low: float
    high: float
    level: Any


class Scale:
    """The ways in which one feature can take a value. A description's own units and levels are in English."""

    def __init__(self, term: Term) -> None:
        self.term, words, described = term, words_of(ENGLISH), term.described
        unit = next(iter(amounts_in(f"1 {described.unit}", words)), Amount(1))
        named = words.stems(f"{term.name} {term.label}")
        self.unit = unit.unit or next((words.units[one] for one in named if words.units.get(one) in MONTHS), None)
        self.own_unit = words.stems(unit.rest)
        self._multiplier = unit.multiplier
        told = " ".join(tokens(f"{term.name} {term.label} {described.about}"))
        periods = [words.periods.get(one) for one in told.split()] + re.findall(r"per (year|month|week)", told)
        self.per = unit.per or (next(filter(None, periods), None) if term.numeric else None)
        self.unit = None if self.unit == self.per else self.unit

        bands = [one for level in term.levels for one in self._bands(level)]
        self.bands = sorted(bands, key=lambda band: band.low)
        self.descends = len(bands) > 1 and term.ordered and bands[0].low > bands[-1].low
        spelt = {level_key(one).lower(): one for one in term.levels or ((0, 1) if term.whole else ())}
        is_a_flag = len(term.levels) <= 2 if term.levels else term.span == (0, 1)
        self.yes = next((level for key, level in spelt.items() if is_a_flag and key in words.lists["yes"]), None)
        nones = [level for key, level in spelt.items() if set(tokens(key)[:1]) & words.lists["no"]]
        self.nothing = next(iter([*nones, *(band.level for band in self.bands if band.low <= 0)]), None)
        """The value of someone who has none. None if there is no such value."""
        if term.span:
            self.nothing = 0 if term.span[0] <= 0 else None

    @property
    def is_a_share(self) -> bool:
        """Whether a percentage may be one of its values. Without a unit, its size has to tell."""
        span = self.term.span
        return self.unit == "percent" or (
            self.unit is None and span is not None and span[1] <= 200 and not self._counts
        )

    @property
    def _counts(self) -> bool:
        return self.term.whole and self.term.span is not None and self.term.span[1] < 20

    def takes(self, amount: Amount) -> bool:
        if not (self.term.numeric or self.bands) or (self.yes is not None and amount.value > 1):
            return False
        if amount.unit == "ordinal" or (amount.unit == "factor" and amount.value < 0.5):  # a third reference
            return (not self.unit and bool(self._counts or self.bands)) == (amount.unit == "ordinal")
        if self.unit == "percent" and amount.value > max((100, *(self.term.span or ()))) * 2:
            return False
        if self.unit and amount.unit not in (None, "factor"):
            return self.has_unit_of(amount)
        if amount.unit == "percent":
            return self.is_a_share
        return not (self.own_unit and amount.unit in ("money", *MONTHS))

    def has_unit_of(self, amount: Amount) -> bool:
        if amount.unit is None:
            return bool(set(self.own_unit) & set(words_of(ENGLISH).stems(amount.rest)))
        return amount.unit == self.unit or {amount.unit, self.unit} <= MONTHS.keys()

    def number(self, amount: Amount) -> float:
        value, greatest = amount.value, self.term.span[1] if self.term.span else math.inf
        if amount.unit in MONTHS and self.unit in MONTHS:
            value *= MONTHS[amount.unit] / MONTHS[self.unit]
        if amount.per and self.per:
            value *= MONTHS[self.per] / MONTHS[amount.per]
        if amount.unit == "percent" and self.unit is None and greatest <= 2:
            value /= 100  # a share of 1
        if amount.multiplier >= 1000 or abs(value) >= max(self._multiplier, 1.5 * greatest):
            value /= self._multiplier
        value = round(value, 6)
        return int(value) if value % 1 == 0 else value

    def is_usual(self, amount: Amount, *, as_a_step: bool) -> bool:
        """Whether it is of the size that this column holds."""
        ends = self.term.span or [end for band in self.bands for end in band[:2] if math.isfinite(end)]
        low, high, number = min(ends), max(ends), self.number(amount)
        if self.term.whole and round(number, 2) % 1 and self.unit not in MONTHS:
            return False
        if as_a_step:
            return (high - low) / 200 <= abs(number) <= high - low
        return low - abs(low) / 3 <= number <= high * 1.5 if self.term.span else high / 20 <= number <= high * 3

    def level(self, amount: Amount, role: str) -> Any:
        """That of the band which holds it. For a bound, that of the first band inside."""
        number = self.number(amount) + HAIR * ((role == "gt") - (role == "lt"))
        if number == 0 and self.nothing is not None:
            return self.nothing
        if role in LOWER_ENDS:
            return next((band.level for band in self.bands if band.high >= number), None)
        # A number between two bands belongs to the lower: three and a half years is "1 to 3 years".
        held = [band for band in self.bands if band.low <= number]
        return held[-1].level if held and (role in UPPER_ENDS or number < self.bands[-1].high + 1) else None

    def better_than(self, level: Any) -> Any:
        """The next level in the direction that advice takes. None if there is none, or no such direction."""
        way, levels = {"up": 1, "down": -1}.get(self.term.described.change or ""), self.term.levels
        place = levels.index(level) + way if way and level in levels else -1
        return levels[place] if 0 <= place < len(levels) else None

    def _bands(self, level: Any) -> list[Band]:
        """The one that a level stands for if it is only a number or a range, such as "under 200 DM"."""
        words, text = words_of(ENGLISH), level_key(level)
        said, bounds = tokens(text), words.lists["under"] | words.lists["over"] | words.lists["up_to"]
        if not any(map(str.isdecimal, text)):
            return []
        amount = amounts_in(" ".join(one for one in said if one not in bounds), words)[:1]
        if not amount or words.stems(amount[0].rest) not in ((), self.own_unit):
            return []
        self.unit = self.unit or amount[0].unit
        ends = [self.number(Amount(one * amount[0].multiplier, amount[0].unit)) for one in numbers_in(text, words)]
        hair = 0 if {"or", "+", "="} & set(said) else HAIR
        if words.has("under", text) or said[0] == "up":
            return [Band(-math.inf, ends[-1] - hair * (said[0] != "up"), level)]
        return [Band(ends[0] + hair, math.inf, level) if words.has("over", text) else Band(ends[0], ends[-1], level)]
