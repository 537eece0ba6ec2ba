"""If these conditions are met, the model gives this outcome."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from explain_engine.features.conditions import Condition, satisfy
from explain_engine.features.feature import Floats, Mask
from explain_engine.model.outcome import Outcome
from explain_engine.results.explanation import Explanation
from explain_engine.scopes.scope import Scope


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Rule(Explanation):
    format = "rule"

    conditions: tuple[Condition, ...]
    outcome: Outcome

    @property
    def size(self) -> int:
        return len(self.conditions)

    @property
    def features(self) -> list[str]:
        return list(dict.fromkeys(condition.feature.name for condition in self.conditions))

    @property
    def precision(self) -> float:
        """The share of samples meeting the conditions that get the outcome."""
        return float(self.quality["precision"])

    @property
    def coverage(self) -> float:
        """The share of the population that meets the conditions."""
        return float(self.quality["coverage"])

    @property
    def probabilistic(self) -> bool:
        return self.precision < 1

    def covers(self, frame: pd.DataFrame) -> Mask:
        covered = np.ones(len(frame), bool)
        for condition in self.conditions:
            covered &= condition.covers(frame)
        return covered

    def holds(self, rows: Floats, scope: Scope) -> Mask:
        """A row meets the conditions if, and only if, it gets the outcome."""
        return np.asarray(satisfy(self.conditions, rows, scope.schema) == scope.shares_outcome(rows))

    def _content(self) -> dict[str, Any]:
        return {"conditions": self.conditions, "outcome": self.outcome}

    def _lines(self) -> list[str]:
        conditions = [f"{'and' if at else 'if'} {condition}" for at, condition in enumerate(self.conditions)]
        verdict = f"{self.outcome} (precision {self.precision:.2f}, coverage {self.coverage:.2f})"
        return [*conditions, f"then {verdict}" if conditions else verdict]
