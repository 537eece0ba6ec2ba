"""A few rules that together mimic the model, grouped by whom they are about."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from explain_engine.features.conditions import Condition, satisfy
from explain_engine.features.feature import Floats, Mask
from explain_engine.results.explanation import Explanation
from explain_engine.scopes.scope import Scope


@dataclass(frozen=True)
class Clause:
    among: Condition
    """The outer level: whom it is about."""
    conditions: tuple[Condition, ...]
    decision: Any
    """For a regressor, the range in words."""
    precision: float
    coverage: float

    def to_dict(self) -> dict[str, Any]:
        return dict(vars(self))

    def __str__(self) -> str:
        return (
            f"if {' and '.join(map(str, self.conditions))}: {self.decision}" if self.conditions else str(self.decision)
        )


def apply(rules: Sequence[Clause], default: Any, test: Callable[[Condition], Mask], count: int) -> NDArray[Any]:
    """Where rules overlap, the most precise decides."""
    decisions = np.full(count, default, object)
    for rule in sorted(rules, key=lambda rule: rule.precision):
        decisions[np.logical_and.reduce([test(one) for one in (rule.among, *rule.conditions)])] = rule.decision
    return decisions


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class RuleSet(Explanation):
    format = "rule_set"

    rules: tuple[Clause, ...]
    default: Any
    """The decision where no rule applies."""

    @property
    def size(self) -> int:
        return len(self.rules)

    @property
    def features(self) -> list[str]:
        return list(dict.fromkeys(one.feature.name for rule in self.rules for one in (rule.among, *rule.conditions)))

    @property
    def probabilistic(self) -> bool:
        return bool(self.quality["fidelity"] < 1)

    @property
    def neighbourhoods(self) -> dict[str, list[Clause]]:
        """The rules, by their outer condition in words."""
        grouped: dict[str, list[Clause]] = {}
        for rule in self.rules:
            grouped.setdefault(str(rule.among), []).append(rule)
        return grouped

    def predict(self, frame: pd.DataFrame) -> NDArray[Any]:
        return apply(self.rules, self.default, lambda condition: condition.covers(frame), len(frame))

    def holds(self, rows: Floats, scope: Scope) -> Mask:
        """The rules decide a row as the model does."""
        mimicked = apply(self.rules, self.default, lambda one: satisfy([one], rows, scope.schema), len(rows))
        return np.asarray(mimicked == scope.classify(rows))

    def _content(self) -> dict[str, Any]:
        return {"rules": self.rules, "default": self.default}

    def _lines(self) -> list[str]:
        lines = []
        for among, rules in self.neighbourhoods.items():
            lines += [f"where {among}:", *(f"    {rule}" for rule in rules)]
        return [*lines, f"{'otherwise: ' * bool(lines)}{self.default}", f"(fidelity {self.quality['fidelity']:.2f})"]
