"""Whether changed values go with the rest of a row, as they do among real people."""

import numpy as np

from explain_engine.features.feature import Feature, Floats, Mask, differs
from explain_engine.scopes.scope import Scope

NEAR = 0.1
"""Of a number's range, and of the people when they are ranked by it."""
REFERENCE_ROWS = 2000
FEWEST_EXPECTED = 5
RARE = 1 / 3


def typical(rows: Floats, scope: Scope) -> Mask:
    """False if a new value is near nobody's, or meets another of the row's far less often than chance would have it.

    Ten months is a common period and 10,000 a known amount, but next to nobody has both.
    """
    if not len(rows) or not len(scope.population):
        return np.ones(len(rows), bool)
    # Column by column in memory, since that is how it is read.
    real = np.asfortranarray(scope.population[:: -(-len(scope.population) // REFERENCE_ROWS)])
    changed = differs(rows, scope.point)
    own = np.array([_near(feature, scope.point[j : j + 1], real[:, j])[0] for j, feature in enumerate(scope.schema)])
    moved = [int(j) for j in np.flatnonzero(changed.any(axis=0))]
    new = {j: _near(scope.schema[j], rows[changed[:, j], j], real[:, j]) for j in moved}
    fine = np.ones(len(rows), bool)
    for j in moved:
        near = new[j]
        together, others = near @ own.T, np.tile(own.sum(axis=1), (len(near), 1))
        for other in moved:
            both = changed[changed[:, j], other]
            theirs = new[other][changed[changed[:, other], j]]
            together[both, other], others[both, other] = (near[both] * theirs).sum(axis=1), theirs.sum(axis=1)
        expected = near.sum(axis=1, keepdims=True) * others / len(real)
        rare = (expected >= FEWEST_EXPECTED) & (together < RARE * expected)
        fine[changed[:, j]] &= near.any(axis=1) & ~rare.any(axis=1)
    return fine


def _near(feature: Feature, values: Floats, real: Floats) -> np.ndarray:
    """By value and real row, 1 if the row's value is near it."""
    values, real = feature.on_line(values), feature.on_line(real)
    low = high = values
    if feature.numeric and len(known := np.sort(real[np.isfinite(real)])):
        # A tenth of a skewed range can hold half of all people, so rank counts too.
        reach = int(NEAR * len(known)) + 1
        low = np.maximum(values - NEAR * feature.span, known.take(known.searchsorted(values) - reach, mode="clip"))
        high = known.take(known.searchsorted(values, "right") + reach, mode="clip")
        high = np.minimum(values + NEAR * feature.span, high)
    near = (real >= low[:, None]) & (real <= high[:, None])
    near[np.isnan(values)] = np.isnan(real)
    return np.asarray(near, np.float32)
