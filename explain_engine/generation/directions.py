"""Whether a point's number is too low or too high for the favourable outcome, found by trying others on the model."""

from collections.abc import Sequence
from typing import Literal

import numpy as np

from explain_engine.features.feature import Floats
from explain_engine.model.outcome import Outcome
from explain_engine.scopes.scope import Scope

Direction = Literal["low", "high", "between"]
"""With the last, both higher and lower values would do better."""
ROWS_TRIED = 48
TINY = 1e-12
DOMINANT = 2
"""How many times more must be gained on one side than on the other."""


def directions(scope: Scope, names: Sequence[str], favourable: Outcome) -> dict[str, Direction]:
    """Swap each feature's value between the point and each of some real rows, and see who gains by which."""
    others = scope.reference[np.unique(np.linspace(0, len(scope.reference) - 1, ROWS_TRIED).astype(int))]
    own, places = np.tile(scope.point, (len(others), 1)), list(map(scope.schema.position, names))
    pairs = (own, others), (others, own)
    swapped = [np.where(np.arange(own.shape[1]) == j, other, one) for j in places for one, other in pairs]
    (mine,), scores = np.split(scope.promise(np.vstack([own[:1], others, *swapped]), favourable), [1])
    theirs, *layers = scores.reshape(-1, len(others))
    found: dict[str, Direction] = {}
    for name, j, with_theirs, with_mine in zip(names, places, layers[::2], layers[1::2], strict=True):
        gaps = scope.schema[j].on_line(others[:, j]) - scope.point[j]
        if direction := _direction(gaps, with_theirs - mine, theirs - with_mine):
            found[name] = direction
    return found


def _direction(gaps: Floats, own_gains: Floats, their_gains: Floats) -> Direction | None:
    """A side counts only if the case itself does not lose by going there, and one is named only if it stands out."""
    sides = [side & (own_gains[side].sum() >= -TINY) for side in (gaps > 0, gaps < 0)]
    above, below = (max((own_gains + their_gains)[side].sum(), 0) for side in sides)
    if max(above, below) <= TINY:
        return None
    best_above, best_below = (own_gains[side].max(initial=0) for side in (gaps > 0, gaps < 0))
    if above > DOMINANT * below and DOMINANT * best_below <= best_above + TINY:
        return "low"
    return "high" if below > DOMINANT * above and DOMINANT * best_above <= best_below + TINY else "between"
