"""Turns an amount into a value of one feature: a number in the column's unit, or the level whose band holds it."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

from actions.requests.reading import Relation
from actions.systems.terms import Term
from bot.understanding.amounts import FACTOR, MULTIPLIERS, PERCENT, PERIODS, UNITS, YEAR, Amount, Unit, amount_at
from bot.understanding.english import NO, YES
from bot.understanding.relations import Statement, statements
from bot.understanding.tokens import singular, tokenize, words

Value = tuple[Relation, Any]
BOUND_WORDS = {"under", "over", "below", "above", "less", "more", "fewer", "than", "or", "at", "least", "most", "up"}
BOUND_MARKS = {"to", "and", "+", "<", ">", "<=", ">="}
RATIOS = words("ratio rate share percent percentage pct utilization utilisation proportion dti ltv")
COUNTS = words("number count num")
LARGEST_COUNT = 60
OF_DURATION = words("time duration term length period tenure since age history experience")
OF_THE_LOAN = words("loan repayment duration term mortgage")
HAIR = 1e-6


@dataclass(frozen=True)
class Band:
    low: float
    high: float
    level: Any


class Scale:
    """The ways in which one feature can take a value."""

    def __init__(self, term: Term, units: Mapping[str, Unit]) -> None:
        self.term = term
        self.is_age = "age" in tokenize(f"{term.name} {term.label}") and term.numeric
        unit_words = [singular(word) for word in tokenize(term.described.unit)]
        self._multiplier = math.prod(MULTIPLIERS.get(word, 1) for word in unit_words)
        self.unit = next((units[word] for word in unit_words if word in units), YEAR if self.is_age else None)
        wording = tokenize(f"{term.name} {term.label} {term.described.about}")
        rates = [word for before, word in pairwise(wording) if before == "per" and word in PERIODS.values()]
        periods = [PERIODS[word] for word in wording if word in PERIODS] + rates
        self._per = units[periods[0]] if periods and term.numeric else None
        named = [singular(word) for word in tokenize(f"{term.name} {term.label}")]
        self.is_rule = bool(term.made_of)
        self.names_the_loan = bool(OF_THE_LOAN.intersection(named))
        self.is_of_the_loan = self.is_rule or (term.numeric and self.names_the_loan)
        self._is_ratio = bool(RATIOS.intersection(named)) or bool(term.span and not term.whole and term.span[1] <= 2)
        self._is_count = bool(COUNTS.intersection(named)) or bool(
            term.whole and term.span and term.span[1] < LARGEST_COUNT
        )
        if self.unit is None and term.numeric and not periods:  # "months_on_file"
            self.unit = next((UNITS[word] for word in named if word in ("year", "month", "week", "day")), None)

        stated = [(level, said) for level in term.levels if (said := _as_statements(str(level), units))]
        self.unit = self.unit or next((said[0][1].unit for _, said in stated if said[0][1].unit), None)
        bands = [Band(*self._interval(said), level) for level, said in stated]
        self._units = units
        self.bands = sorted(bands, key=lambda band: band.low)
        self.descends = len(bands) > 1 and term.ordered and bands[0].low > bands[-1].low

        is_a_flag = (term.whole and term.span == (0, 1)) or {str(level) for level in term.levels} == {"0", "1"}
        spelt = {str(level).lower(): level for level in term.levels}
        spelt |= {"no": spelt.get("0", 0), "yes": spelt.get("1", 1)} if is_a_flag else {}
        self.yes = next((level for word, level in spelt.items() if word in YES), None)
        self._no = next((level for word, level in spelt.items() if word in NO or word.startswith("none")), None)

    @property
    def is_duration(self) -> bool:
        return self.unit is not None and self.unit.dimension in ("time", "hour") and not self.is_age

    @property
    def nothing(self) -> Any:
        """The value of someone who has none: "no savings", "no children". None if there is no such value."""
        if self._no is not None:
            return self._no
        if self.term.span:
            return 0 if self.term.span[0] <= 0 else None
        return next((band.level for band in self.bands if band.low <= 0 <= band.high), None)

    def values(self, said: list[Statement]) -> list[Value]:
        """Empty if this feature cannot take what was said."""
        if not said or not self._takes(said[0][1]):
            return []
        if self.term.numeric:
            return [(relation, self._number(amount)) for relation, amount in said]
        if band := self.band_named(said):
            return [("is", band.level)]
        values = [value for statement in said if (value := self._level(*statement))]
        return [("is", values[0][1])] if len(values) == 2 and values[0][1] == values[1][1] else values

    def has_period(self) -> bool:
        return self._per is not None

    def band_named(self, said: list[Statement]) -> Band | None:
        """The band that is exactly what was said, as in "1 to 3 years"."""
        if not said or said[0][0] in ("plus", "times", "not") or not self._takes(said[0][1]):
            return None
        interval = self._interval(said)
        return next((band for band in self.bands if (band.low, band.high) == interval), None)

    def reads_as_band(self, text: str) -> bool:
        return bool(_as_statements(text, self._units))

    def is_usual(self, said: list[Statement]) -> bool:
        """Whether the number is of the size that this column holds."""
        if not self.term.span:
            return False
        (low, high), (relation, amount) = self.term.span, said[0]
        if relation == "times":
            return True
        number = self._number(amount)
        return abs(number) <= high - low if relation == "plus" else low / 1.5 <= number <= high * 1.5

    def _takes(self, amount: Amount) -> bool:
        if amount.of_age or (self.is_age and (amount.per or amount.unit not in (None, FACTOR))):
            return self.is_age and amount.unit == self.unit and not amount.per
        if not (self.term.numeric or self.bands) or (self.yes is not None and amount.value > 1):
            return False
        if amount.per and not self._per and (self.is_of_the_loan or self._is_count or not self.term.numeric):
            return False
        if amount.unit is None or amount.unit == FACTOR:
            return True
        if self.unit is not None:
            return amount.unit.dimension == self.unit.dimension
        # The description gives no unit, so the feature's name and size have to tell.
        if amount.unit == PERCENT or self._is_ratio:
            return self.term.numeric and amount.unit == PERCENT and self._is_ratio
        return (
            self.term.numeric and (amount.unit.dimension != "money" or not self._is_count) and self._may_be(amount.unit)
        )

    def _may_be(self, unit: Unit) -> bool:
        """A length of time is no count of things, and no sum of money."""
        named = set(tokenize(f"{self.term.name} {self.term.label}"))
        return unit.dimension != "time" or bool(named & OF_DURATION)

    def _number(self, amount: Amount) -> float:
        value = amount.value
        if amount.unit != FACTOR:
            if amount.unit and self.unit:
                value *= amount.unit.size / self.unit.size
            if amount.per and self._per:
                value *= self._per.size / amount.per.size
            if amount.unit == PERCENT and self.unit is None and self.term.span and self.term.span[1] <= 2:
                value /= 100  # a share of 1
            # Of a column in thousands, "150", "150k" and "150,000" all mean 150.
            greatest = self.term.span[1] if self.term.span else 0
            if amount.multiplier >= 1000 or abs(value) >= max(self._multiplier, 1.5 * greatest):
                value /= self._multiplier
        value = round(float(value), 6)
        return int(value) if value.is_integer() else value

    def _interval(self, said: list[Statement]) -> tuple[float, float]:
        low, high = -math.inf, math.inf
        for relation, amount in said:
            number = self._number(amount)
            if relation in ("is", "at_least", "above"):
                low = number + HAIR * (relation == "above")
            if relation in ("is", "at_most", "below"):
                high = number - HAIR * (relation == "below")
        return low, high

    def _level(self, relation: Relation, amount: Amount) -> Value | None:
        """Directions and bounds follow the order of the levels, which may run against their numbers."""
        number = self._number(amount)
        if relation in ("plus", "times"):
            rises = number > (1 if relation == "times" else 0)
            return ("more" if rises != self.descends else "less"), None
        if relation in ("is", "not"):
            if number == 0 and self.nothing is not None:
                return relation, self.nothing
            # A number between two bands belongs to the lower: three and a half years is "1 to 3 years".
            held = [band for band in self.bands if band.low <= number < self.bands[-1].high + 1]
            return (relation, held[-1].level) if held else None
        low, high = self._interval([(relation, amount)])
        inside = [band for band in self.bands if band.high >= low and band.low <= high]
        if not inside:
            return None
        upward = relation in ("at_least", "above")
        level = inside[0 if upward else -1].level
        if len(inside) == 1 and (upward or len(self.bands) == len(self.term.levels)):
            return "is", level
        return ("at_least" if upward != self.descends else "at_most"), level


def units_of(terms: Mapping[str, Term]) -> dict[str, Unit]:
    """The usual units, and any others that the description names."""
    own = [singular(word) for term in terms.values() for word in tokenize(term.described.unit)[-1:]]
    return {word: Unit(word) for word in own if word.isalpha() and word not in MULTIPLIERS} | dict(UNITS)


def _as_statements(level: str, units: Mapping[str, Unit]) -> list[Statement]:
    """What a level says if it is only a number or a band, such as "under 200 DM"."""
    said = tokenize(level)
    for start in range(len(said)):
        if found := amount_at(said, start, units):
            amount, end = found
            rest = {*said[:start], *said[end:]}
            is_band = amount.unit != FACTOR and rest <= BOUND_WORDS | BOUND_MARKS
            return statements(said[:start], amount, said[end:]) if is_band else []
    return []
