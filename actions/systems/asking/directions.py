"""Whether a number that counts against a case is too low or too high, found by trying others on the model."""

from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from typing import Any, Literal

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from actions.systems.asking.answer_cache import CACHE_SIZE
from actions.systems.describing.terms import Term

Direction = Literal["low", "high", "between"]
"""With the last, both higher and lower values would do better."""
ROWS_TRIED = 48
TINY = 1e-12
DOMINANT = 2
"""How many times more must be gained on one side than on the other."""


class Directions:
    def __init__(
        self,
        terms: Mapping[str, Term],
        cases: pd.DataFrame,
        rows: Callable[[Sequence[Mapping[str, Any]]], pd.DataFrame],
        leaning: Callable[[pd.DataFrame], NDArray[np.float64]],
    ) -> None:
        self._terms, self._rows, self._leaning = terms, rows, leaning
        self._others = cases.iloc[np.unique(np.linspace(0, len(cases) - 1, ROWS_TRIED).astype(int))]
        self._found = lru_cache(CACHE_SIZE)(self._find)

    def __call__(self, point: Mapping[str, Any], names: Sequence[str]) -> dict[str, Direction]:
        """Those features are left out that are no amounts here, or of which the model shows nothing."""
        amounts = tuple(sorted(name for name in names if self._terms[name].is_on_line(point[name])))
        return self._found(tuple(point.items()), amounts) if amounts else {}

    def _find(self, values: tuple[tuple[str, Any], ...], names: tuple[str, ...]) -> dict[str, Direction]:
        """Swap the feature's value between the case and each of some others, and see who gains by which."""
        point, others = dict(values), self._others.reset_index(drop=True)
        own = self._rows([point]).loc[[0] * len(others)].reset_index(drop=True)
        swapped = [one.assign(**{name: other[name]}) for name in names for one, other in ((own, others), (others, own))]
        rows = pd.concat([own[:1], others, *swapped], ignore_index=True)
        (mine,), scores = np.split(self._leaning(rows), [1])
        theirs, *layers = scores.reshape(-1, len(others))
        found: dict[str, Direction] = {}
        for name, with_theirs, with_mine in zip(names, layers[::2], layers[1::2], strict=True):
            gaps = self._terms[name].on_line(others[name]).to_numpy(float) - point[name]
            if direction := _direction(gaps, with_theirs - mine, theirs - with_mine):
                found[name] = direction
        return found


def _direction(
    gaps: NDArray[np.float64], own_gains: NDArray[np.float64], their_gains: NDArray[np.float64]
) -> Direction | None:
    """A side counts only if the case itself does not lose by going there, and one is named only if it stands out."""
    sides = [side & (own_gains[side].sum() >= -TINY) for side in (gaps > 0, gaps < 0)]
    above, below = (max((own_gains + their_gains)[side].sum(), 0) for side in sides)
    if max(above, below) <= TINY:
        return None
    best_above, best_below = (own_gains[side].max(initial=0) for side in (gaps > 0, gaps < 0))
    if above > DOMINANT * below and DOMINANT * best_below <= best_above + TINY:
        return "low"
    return "high" if below > DOMINANT * above and DOMINANT * best_above <= best_below + TINY else "between"
