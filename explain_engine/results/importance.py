"""How much each feature weighed."""

from dataclasses import dataclass
from typing import Any

import pandas as pd

from explain_engine.features.values import in_words
from explain_engine.model.black_box import Scale
from explain_engine.results.explanation import Explanation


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


def as_weights(contributions: tuple[Contribution, ...]) -> pd.Series:
    return pd.Series({one.feature: one.weight for one in contributions}, dtype=float, name="weight")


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
    """Those beyond the sampling error for which there was no room, or that are negligible."""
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
        return as_weights(self.contributions)

    def _content(self) -> dict[str, Any]:
        spans = {"spans": self.spans} if self.spans else {}
        return {"contributions": self.contributions, "left_out": self.left_out, "scale": self.scale, **spans}

    def _lines(self) -> list[str]:
        lines = [
            f"{one.weight:+.3g}  {one.feature}"
            + (f" = {in_words(one.value)}" if self.options.point and not self.spans else "")
            for one in self.contributions
        ]
        return lines or ["No feature weighed more than the sampling error."]
