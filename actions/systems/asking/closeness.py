"""Whether a decision was close: by its odds against the cut-off, and beside the other cases with that outcome."""

import numpy as np
from numpy.typing import NDArray

from actions.systems.cases.population import SMALLEST_GROUP

CLOSE, CLEAR = 0.2, 0.6
"""The leads from which the wording calls a decision so."""
CERTAIN = 1e-9

Chances = NDArray[np.float64]
"""By row and outcome."""


def lead_of(own: Chances, outcome: int, others: Chances, cutoff: tuple[int, float] | None) -> float | None:
    """It is close only if it is also among the nearer half of the others, and clear only if not among the nearest."""
    lead, theirs = _leads(own, outcome, cutoff)[0], _leads(others, outcome, cutoff)
    if lead < -CERTAIN:  # the model has a threshold of its own, and how near it was is not known
        return None
    theirs = theirs[theirs >= 0]
    nearer = (theirs < lead).mean() if len(theirs) >= SMALLEST_GROUP else 0.4
    least, most = CLOSE if nearer > 0.5 else 0, (CLOSE + CLEAR) / 2 if nearer < 0.1 else 1
    return round(float(np.clip(lead, least, most)), 12)


def _leads(chances: Chances, outcome: int, cutoff: tuple[int, float] | None) -> NDArray[np.float64]:
    """At a cut-off of a half, that is the gap between two outcomes' probabilities."""
    rivals = np.delete(chances, [outcome, *(cutoff[:1] if cutoff else ())], axis=1)
    leads = chances[:, outcome] - rivals.max(axis=1) if rivals.size else np.ones(len(chances))
    if cutoff is None:
        return leads
    beyond = np.tanh((_log_odds(chances[:, cutoff[0]]) - _log_odds(np.array(cutoff[1]))) / 2)
    return np.asarray(beyond if cutoff[0] == outcome else np.minimum(leads, -beyond))


def _log_odds(chances: NDArray[np.float64]) -> NDArray[np.float64]:
    inside = chances.clip(CERTAIN, 1 - CERTAIN)
    return np.asarray(np.log(inside / (1 - inside)))
