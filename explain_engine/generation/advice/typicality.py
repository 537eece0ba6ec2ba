"""Whether changed values go with the rest of a row, as they do among real people."""

from functools import cached_property

import numpy as np

from explain_engine.features.feature import Floats, Mask, differs
from explain_engine.scopes.scope import Scope

NEAR = 0.1
"""Of a number's range, and of the people when they are ranked by it."""
FEWEST_EXPECTED = 5
RARE = 1 / 3


class Typicality:
    def __init__(self, scope: Scope) -> None:
        self._schema, self._point = scope.schema, scope.point
        self._real, self._known = scope.columns.real, scope.columns.in_order

    def __call__(self, rows: Floats) -> Mask:
        """False if a new value is near nobody's, or meets another of the row's far less often than by chance.

        Ten months is a common period and 10,000 a known amount, but next to nobody has both.
        """
        changed, fine, count = differs(rows, self._point), np.ones(len(rows), bool), len(self._real[0])
        moved = np.flatnonzero(changed.any(axis=0)).tolist() if count else []
        # Most rows share their new values with others.
        distinct = {j: np.unique(rows[:, j], return_inverse=True) for j in moved}
        near = {j: self._near(j, values) for j, (values, _) in distinct.items()}
        sizes = {j: own.sum(axis=1)[distinct[j][1]] for j, own in near.items()}
        for j in moved:
            places = distinct[j][1]
            together, others = (near[j] @ self._own.T)[places], np.tile(self._own_sizes, (len(rows), 1))
            for other in moved:
                if (both := changed[:, j] & changed[:, other]).any():
                    pairs = sizes[j] if other == j else (near[j] @ near[other].T)[places, distinct[other][1]]
                    together[both, other], others[both, other] = pairs[both], sizes[other][both]
            expected = sizes[j][:, None] * others / count
            rare = (expected >= FEWEST_EXPECTED) & (together < RARE * expected)
            fine &= ~changed[:, j] | ((sizes[j] > 0) & ~rare.any(axis=1))
        return fine

    @cached_property
    def _own(self) -> Floats:
        return np.vstack([self._near(j, self._point[j : j + 1]) for j in range(len(self._point))])

    @cached_property
    def _own_sizes(self) -> Floats:
        return np.asarray(self._own.sum(axis=1))

    def _near(self, j: int, values: Floats) -> Floats:
        """By value and real row, 1 if the row's value is near it."""
        feature, real = self._schema[j], self._real[j]
        values = feature.on_line(values)
        if feature.numeric and len(known := self._known(j)):
            # A tenth of a skewed range can hold half of all people, so rank counts too.
            reach = int(NEAR * len(known)) + 1
            low = np.maximum(values - NEAR * feature.span, known.take(known.searchsorted(values) - reach, mode="clip"))
            high = np.minimum(
                values + NEAR * feature.span, known.take(known.searchsorted(values, "right") + reach, mode="clip")
            )
            near = (real >= low[:, None]) & (real <= high[:, None])
        else:
            near = real == values[:, None]
        if (is_missing := np.isnan(values)).any():
            near[is_missing] = np.isnan(real)
        return np.asarray(near, np.float32)
