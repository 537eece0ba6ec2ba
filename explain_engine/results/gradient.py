"""In which direction the point's outcome grows more likely, or less."""

from dataclasses import dataclass
from typing import Any

import pandas as pd

from explain_engine.features.values import in_words
from explain_engine.model.outcome import Outcome
from explain_engine.results.explanation import Explanation


@dataclass(frozen=True)
class Slope:
    feature: str
    weight: float
    """The change in the share of nearby rows that get the outcome, for a rise of one standard deviation."""
    per_unit: float | None = None
    """The same for a rise of 1, or of one level. None if the levels have no order, or the point has no value."""
    toward: Any = None
    """In those cases the weight is for a move to this: the level where the share falls fastest, or the median."""
    value: Any = None
    """The point's own."""

    def to_dict(self) -> dict[str, Any]:
        return dict(vars(self))

    @property
    def move(self) -> str:
        if self.per_unit is not None:
            return f"higher {self.feature}"
        return f"{self.feature}: {in_words(self.value)} → {in_words(self.toward)}"


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Gradient(Explanation):
    format = "gradient"

    slopes: tuple[Slope, ...]
    """The steepest first."""
    outcome: Outcome

    @property
    def size(self) -> int:
        return len(self.slopes)

    @property
    def features(self) -> list[str]:
        return [slope.feature for slope in self.slopes]

    @property
    def weights(self) -> pd.Series:
        return pd.Series([slope.weight for slope in self.slopes], self.features, float, "weight")

    def _content(self) -> dict[str, Any]:
        return {"slopes": self.slopes, "outcome": self.outcome}

    def _lines(self) -> list[str]:
        lines = [f"{slope.weight:+.3g}  {slope.move}" for slope in self.slopes]
        return [f"Toward {self.outcome}:", *lines] if lines else ["There is no slope at this point."]
