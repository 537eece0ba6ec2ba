"""How the model's answer moves as one feature moves."""

import sys
from dataclasses import dataclass
from typing import Any

import numpy as np

from explain_engine.features.feature import Floats, Mask
from explain_engine.features.values import in_words
from explain_engine.model.black_box import Scale
from explain_engine.model.outcome import Outcome
from explain_engine.results.explanation import Explanation
from explain_engine.scopes.scope import Scope


@dataclass(frozen=True)
class Curve:
    feature: str
    values: tuple[Any, ...]
    scores: tuple[float, ...]
    share: float
    """Of the model's variation, how much this curve covers."""
    own: int | None = None
    """The position of the point's value."""
    individuals: tuple[tuple[float, ...], ...] = ()
    """The scores of single rows, of which `scores` is the mean."""

    def to_dict(self) -> dict[str, Any]:
        return dict(vars(self))


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Dependence(Explanation):
    format = "dependence"

    curves: tuple[Curve, ...]
    outcome: Outcome
    """What the scores lean toward."""
    scale: Scale

    @property
    def size(self) -> int:
        return len(self.curves)

    @property
    def features(self) -> list[str]:
        return [curve.feature for curve in self.curves]

    @property
    def items_needed(self) -> int:
        """Where no number of curves covers the variation, no level of simplicity is met."""
        return max(self.size, self.quality["curves_needed"] or sys.maxsize)

    def holds(self, rows: Floats, scope: Scope) -> Mask:
        """On every curve, a row too scores higher at the curve's highest value than at its lowest."""
        moved = np.tile(rows, (len(self.curves), 2, 1, 1))
        for at, curve in enumerate(self.curves):
            position = scope.schema.position(curve.feature)
            for end, index in enumerate((np.argmin(curve.scores), np.argmax(curve.scores))):
                moved[at, end, :, position] = scope.schema[position].code(curve.values[index])
        scores = scope.score(moved.reshape(-1, rows.shape[1]), self.outcome).reshape(moved.shape[:3])
        return np.asarray((scores[:, 1] > scores[:, 0]).all(axis=0))

    def _content(self) -> dict[str, Any]:
        return {"curves": self.curves, "outcome": self.outcome, "scale": self.scale}

    def _lines(self) -> list[str]:
        lines = [
            f"{curve.feature}: "
            + ", ".join(f"{in_words(x)} → {y:.3g}" for x, y in zip(curve.values, curve.scores, strict=True))
            for curve in self.curves
        ]
        return lines or ["No feature moves the model's answer on its own."]
