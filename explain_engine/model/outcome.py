"""A set of decisions: the one that a point got, or the ones that it should get."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from explain_engine.features.feature import Mask


@dataclass(frozen=True)
class Outcome:
    """A class, or a range of a regressor's output; or everything but that."""

    label: Any = None
    bounds: tuple[float, float] | None = None
    negated: bool = False
    better: tuple[Any, ...] = ()
    """Among graded classes, those that will do as well, the best first."""

    def met(self, decisions: NDArray[Any]) -> Mask:
        if self.bounds is None:
            inside = np.asarray(decisions == self.label, bool)
            for label in self.better:
                inside |= decisions == label
        else:
            inside = (decisions >= self.bounds[0]) & (decisions <= self.bounds[1])
        return ~inside if self.negated else inside

    def opposite(self) -> "Outcome":
        return replace(self, negated=not self.negated)

    def __str__(self) -> str:
        if self.bounds is None:
            return f"{'not ' * self.negated}{self.label}{' or better' if self.better else ''}"
        low, high = (f"{bound:.6g}" for bound in self.bounds)
        if self.bounds[1] == np.inf:
            return f"below {low}" if self.negated else f"at least {low}"
        if self.bounds[0] == -np.inf:
            return f"above {high}" if self.negated else f"at most {high}"
        return f"{'outside ' * self.negated}{low} to {high}"

    def to_dict(self) -> Any:
        named = self.label if self.bounds is None else list(self.bounds)
        return {"not": named} if self.negated else named
