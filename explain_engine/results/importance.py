"""How much each feature weighed."""

from dataclasses import dataclass
from typing import Any

import pandas as pd

from explain_engine.black_box import Scale
from explain_engine.feature import Floats, Mask
from explain_engine.results.explanation import Explanation
from explain_engine.scope import Scope


@dataclass(frozen=True)
class Contribution:
    feature: str
    weight: float
    error: float = 0.0
    """The standard error of the weight."""
    value: Any = None
    """The point's own."""

    @property
    def significant(self) -> bool:
        return abs(self.weight) > max(2 * self.error, 1e-12)

    def to_dict(self) -> dict[str, Any]:
        return dict(vars(self))


@dataclass(frozen=True)
class Span:
    text: str
    start: int
    end: int
    """Characters, so that the whole text's `[start:end]` is this piece."""
    weight: float = 0.0

    def to_dict(self) -> dict[str, Any]:
        return dict(vars(self))


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Importance(Explanation):
    """Of a point, positive toward the outcome that it got; of a regressor's point, toward a higher output."""

    format = "importance"

    contributions: tuple[Contribution, ...]
    scale: Scale
    left_out: tuple[Contribution, ...] = ()
    """Those beyond the sampling error for which there was no room."""
    spans: tuple[Span, ...] = ()
    """A text, cut into consecutive pieces. Those that are not among the contributions weigh 0."""

    @property
    def size(self) -> int:
        return len(self.contributions)

    @property
    def features(self) -> list[str]:
        return [contribution.feature for contribution in self.contributions]

    @property
    def weights(self) -> pd.Series:
        return pd.Series([one.weight for one in self.contributions], self.features, float, "weight")

    def holds(self, rows: Floats, scope: Scope) -> Mask:
        """Given the point's values of the listed features, a row gets the point's outcome."""
        listed = scope.schema.positions(self.features)
        changed = rows.copy()
        changed[:, listed] = scope.point[listed]
        return scope.shares_outcome(changed)

    def _content(self) -> dict[str, Any]:
        spans = {"spans": self.spans} if self.spans else {}
        return {"contributions": self.contributions, "left_out": self.left_out, "scale": self.scale, **spans}

    def _lines(self) -> list[str]:
        lines = [
            f"{one.weight:+.4f}  {one.feature}" + (f" = {one.value}" if self.options.point and not self.spans else "")
            for one in self.contributions
        ]
        return lines or ["No feature weighed more than the sampling error."]
