"""Where a curve's points go in a picture."""

from collections.abc import Sequence
from typing import Any, ClassVar

import numpy as np


class Plot:
    width: ClassVar[int] = 280
    height: ClassVar[int] = 110

    def __init__(self, values: Sequence[Any], scores: Sequence[float]) -> None:
        """`scores` are all those that the vertical axis must hold."""
        self.low, self.high = min(scores), max(scores)
        self.numeric = len(values) > 1 and all(type(value) in (int, float) for value in values)
        """Otherwise the values are spaced evenly, and each has its label."""
        places = np.array(values if self.numeric else range(len(values)), float)
        self.xs = np.round(self.width * (places - places.min()) / (np.ptp(places) or 1), 1).tolist()

    def y(self, score: float) -> float:
        return round(self.height * (self.high - score) / ((self.high - self.low) or 1), 1)

    def line(self, scores: Sequence[float]) -> str:
        return " ".join(f"{x},{self.y(score)}" for x, score in zip(self.xs, scores, strict=True))
