"""A regressor's output, cut into named outcomes."""

import math
from collections.abc import Iterable
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from actions.languages.folders import ENGLISH
from actions.languages.language import language_of
from actions.systems.describing.description import Description
from actions.systems.errors import DescriptionError

FEWEST_DIGITS = 3
MOST_DIGITS = 10


class Bands:
    def __init__(self, description: Description, language: str = ENGLISH) -> None:
        self._language = language_of(language)
        spans = sorted(
            (-math.inf if one.at_least is None else one.at_least, math.inf if one.below is None else one.below, name)
            for name, one in description.outcomes.items()
        )
        for (_, end, lower), (start, _, upper) in pairwise([(0, -math.inf, ""), *spans, (math.inf, 0, "")]):
            if end != start:
                raise DescriptionError(
                    f"outcomes.{upper or lower}: the bands must hold every number once. The lowest has only `below`, "
                    "the highest only `at_least`, and each `at_least` is the `below` of the band under it."
                )
        self.names = [name for _, _, name in spans]
        self.label, self._unit = description.prediction.label, description.prediction.unit
        self._edges = [start for start, _, _ in spans[1:]]
        self._wanted = np.array([description.outcomes[name].favourable for name in self.names])
        self._goal = spans[int(self._wanted.argmax())][:2]
        self.rises = True if self._wanted[-1] else False if self._wanted[0] else None
        """Whether a higher output is the better. None if the favourable band lies between two others."""

    def outcomes(self, values: ArrayLike) -> NDArray[Any]:
        return np.array(self.names, object)[np.searchsorted(self._edges, np.asarray(values, float), side="right")]

    def scores(self, values: NDArray[np.float64]) -> NDArray[np.float64]:
        """Score each band in the output's unit. What speaks for an unfavourable one leads away from the favourable."""
        inside = np.minimum(values - self._goal[0], self._goal[1] - values)
        return np.outer(inside, np.where(self._wanted, 1.0, -1.0))

    def goal(self) -> dict[str, str | None]:
        ends = (
            self._language.amount(end, self._unit, exact=True) if math.isfinite(end) else None for end in self._goal
        )
        return dict(zip(("at_least", "below"), ends, strict=True))

    def show(self, *values: float) -> list[str]:
        """Word values with enough digits that each stays in its band, and that those that differ look different."""
        for digits in range(FEWEST_DIGITS, MOST_DIGITS + 1):
            rounded = list(_rounded(values, digits))
            if (self.outcomes(rounded) == self.outcomes(values)).all() and len(set(rounded)) == len(set(values)):
                break
        return [self._language.amount(value, self._unit, exact=True) for value in rounded]

    def show_gap(self, gap: float) -> str:
        return self._language.amount(next(iter(_rounded([gap], 2))), self._unit)


def _rounded(values: Iterable[float], digits: int) -> Iterable[float]:
    return (round(value) if abs(value) >= 10**digits else float(f"{value:.{digits}g}") for value in values)
