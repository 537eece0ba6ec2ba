"""Whether changed values go with the rest of a row, as they do among real people."""

import numpy as np

from explain_engine.feature import Feature, Floats, Mask, differs
from explain_engine.scope import Scope

NEAR = 0.1
"""Of a number's range, and of the people when they are ranked by it."""
REFERENCE_ROWS = 2000
FEWEST_EXPECTED = 5
RARE = 1 / 3


def typical(rows: Floats, scope: Scope) -> Mask:
    """False if a new value is near nobody's, or meets another of the row's far less often than chance would have it.

    Ten months is a common period and 10,000 a known amount, but next to nobody has both.
    """
    real = scope.population[:: -(-len(scope.population) // REFERENCE_ROWS)]
    changed = differs(rows, scope.point)
    own = np.array([_near(feature, scope.point[j : j + 1], real[:, j])[0] for j, feature in enumerate(scope.schema)])
    moved = [int(j) for j in np.flatnonzero(changed.any(axis=0))]
    new = {j: _near(scope.schema[j], rows[:, j], real[:, j]) for j in moved}
    fine = np.ones(len(rows), bool)
    for j in moved:
        near = new[j][changed[:, j]]
        together, others = near @ own.T, np.tile(own.sum(axis=1), (len(near), 1))
        for other in moved:
            both = changed[changed[:, j], other]
            theirs = new[other][changed[:, j] & changed[:, other]]
            together[both, other], others[both, other] = (near[both] * theirs).sum(axis=1), theirs.sum(axis=1)
        expected = near.sum(axis=1, keepdims=True) * others / len(real)
        rare = (expected >= FEWEST_EXPECTED) & (together < RARE * expected)
        fine[changed[:, j]] &= near.any(axis=1) & ~rare.any(axis=1)
    return fine


def _near(feature: Feature, values: Floats, real: Floats) -> np.ndarray:
    distinct, inverse = np.unique(values, return_inverse=True)
    near = feature.distance(real[None], distinct[:, None]) <= (NEAR if feature.numeric else 0)
    known = np.sort(real[np.isfinite(real)]) if feature.numeric else real[:0]
    if len(known):
        # A tenth of a skewed range can hold half of all people.
        reach, last = int(NEAR * len(known)) + 1, len(known) - 1
        low = known[np.clip(np.searchsorted(known, distinct, "left") - reach, 0, last)]
        high = known[np.clip(np.searchsorted(known, distinct, "right") + reach, 0, last)]
        near &= ~((real < low[:, None]) | (real > high[:, None]))
    return np.asarray(near.astype(np.float32)[inverse])
