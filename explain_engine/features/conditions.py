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
            passes = COMPARISONS[self.operator](codes, self.value)
        return np.asarray(passes | np.isnan(codes) if self.missing else passes)

    def covers(self, frame: pd.DataFrame) -> Mask:
        return self.holds(self.feature.read(frame.rename(columns=str)))

    def negated(self, *, blanks: bool = True) -> "Condition":
        """`blanks` says whether there are missing values to provide for."""
        missing = blanks and not self.missing
        if self.operator != "in":
            return replace(self, operator=NEGATIONS[self.operator], missing=missing)
        if self.feature.levels is None:
            return Condition(self.feature, ">=", -np.inf, missing=missing)
        others = tuple(level for level in self.feature.levels if level not in self.value)
        return replace(self, value=others, missing=missing)

    def to_dict(self) -> dict[str, Any]:
        return {"feature": self.feature.name, "operator": self.operator, "value": self.value, "missing": self.missing}

    def __str__(self) -> str:
        if self.value == -np.inf:
            return f"{self.feature.name} is not missing"
        if self.operator == "in":
            return self.feature.describe([*self.value, *[None] * self.missing])
        return f"{self.feature.name} {self.operator} {self.value:.12g}{' or missing' * self.missing}"


def satisfy(conditions: Sequence[Condition], rows: Floats, schema: Schema) -> Mask:
    passes = np.ones(len(rows), bool)
    for condition in conditions:
        passes &= condition.holds(rows[:, schema.position(condition.feature.name)])
    return passes
