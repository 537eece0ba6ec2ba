"""A test on one feature: a rule's condition, or a tree's question."""

import math
import operator
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np
import pandas as pd

from explain_engine.features.feature import Feature, Floats, Mask
from explain_engine.features.schema import Schema
from explain_engine.features.tables import named
from explain_engine.features.values import in_words

Operator = Literal["<=", "<", ">=", ">", "in"]

COMPARISONS = {"<=": operator.le, "<": operator.lt, ">=": operator.ge, ">": operator.gt}
NEGATIONS: dict[Operator, Operator] = {"<=": ">", "<": ">=", ">=": "<", ">": "<="}


@dataclass(frozen=True)
class Condition:
    feature: Feature
    operator: Operator
    value: Any
    """A threshold, or for "in" a tuple of levels."""
    missing: bool = False
    """Whether a missing value passes."""
    special: tuple[Any, ...] = ()
    """The feature's special codes that pass a threshold."""

    @classmethod
    def among(cls, feature: Feature, codes: Iterable[float]) -> "Condition":
        given = list(map(float, codes))
        known = [code for code in given if not math.isnan(code)]
        return cls(feature, "in", tuple(map(feature.value, sorted(set(known)))), missing=len(known) < len(given))

    def holds(self, codes: Floats) -> Mask:
        if self.operator == "in":
            passes = np.zeros(np.shape(codes), bool)
            for level in self.value:
                passes |= codes == self.feature.code(level)
        else:
            limit = self.value if isinstance(self.value, int | float) else self.feature.code(self.value)
            passes = COMPARISONS[self.operator](self.feature.on_line(codes), limit)
            passes = passes | np.isin(codes, self.special) if self.special else passes
        return np.asarray(passes | np.isnan(codes) if self.missing else passes)

    def covers(self, frame: pd.DataFrame) -> Mask:
        return self.holds(self.feature.read(named(frame)))

    def negated(self, *, blanks: bool = True) -> "Condition":
        """`blanks` says whether there are missing values to provide for."""
        missing = blanks and not self.missing
        passing = self.value if self.operator == "in" else self.special
        special = tuple(self.feature.value(code) for code in self.feature.special if code not in passing)
        if self.operator != "in":
            return replace(self, operator=NEGATIONS[self.operator], missing=missing, special=special)
        if self.feature.levels is None:
            return Condition(self.feature, ">=", -np.inf, missing, special)
        others = tuple(level for level in self.feature.levels if level not in self.value)
        return replace(self, value=others, missing=missing)

    def to_dict(self) -> dict[str, Any]:
        told = {"feature": self.feature.name, "operator": self.operator, "value": self.value, "missing": self.missing}
        return told | ({"special": self.special} if self.special else {})

    def __str__(self) -> str:
        if self.value == -np.inf:
            failing = [self.feature.value(code) for code in self.feature.special if code not in self.special]
            return f"{self.feature.name} is not {' or '.join(map(in_words, failing + [None] * (not self.missing)))}"
        if self.operator == "in":
            return self.feature.describe([*self.value, *[None] * self.missing])
        passing = [self.value, *self.special, *([None] if self.missing else [])]
        return f"{self.feature.name} {self.operator} {' or '.join(map(in_words, passing))}"


def satisfy(conditions: Sequence[Condition], rows: Floats, schema: Schema) -> Mask:
    passes = np.ones(len(rows), bool)
    for condition in conditions:
        passes &= condition.holds(rows[:, schema.position(condition.feature.name)])
    return passes
