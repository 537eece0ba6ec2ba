"""Advice where every gain counts, as on a price: the best that each change can do, and then those changes together."""

import numpy as np

from explain_engine.features.feature import Floats, differs
from explain_engine.generation.advice import proposals
from explain_engine.generation.advice.moves import Moves
from explain_engine.generation.advice.typicality import Typicality
from explain_engine.model.outcome import Outcome
from explain_engine.needs.options import Options
from explain_engine.results.counterfactuals import Alternative, Counterfactuals
from explain_engine.scopes.scope import Scope

GRID_SIZES = (200, 24, 6)
LEAST_GAIN = 0.002
"""Of the point's own output. Less is not worth advising."""
COST_OF_DISTANCE = 0.25
"""The share of a change's gain that going all the way must be worth. Where the gain levels off, advice stops."""


def greatest_gains(scope: Scope, options: Options, drawn: Floats, count: int, samples: int) -> Counterfactuals:
    """Up to `count` alternatives, the greatest gain first. A last one joins them, if that gains more than any."""
    moves, point = Moves(scope, options.features, options.limits), scope.point
    fewest = max(1, len(moves.forced))
    rows = np.empty((0, len(point)))
    # More changes are tried beside those that are forced, or where a rule lets no feature move alone.
    for changes in (fewest, fewest + 1) if options.min_size == 1 else ():
        if moves.forced or not len(rows):
            rows = np.vstack([rows, _best_of_each_set(scope, _proposed(scope, moves, drawn, changes, samples))])
    rows = rows[np.argsort(-_gains(scope, rows), kind="stable")][:count]
    rows = np.vstack([rows, _together(scope, moves, rows)])
    robust, distances = _gains(scope, moves.further(rows)) > 0, scope.schema.distance(rows, point)
    alternatives = tuple(
        Alternative(moves.changes(row), bool(firm), bool(usual), float(distance))
        for row, firm, usual, distance in zip(rows, robust, Typicality(scope)(rows), distances, strict=True)
    )
    own = float(scope.decision)
    target = Outcome(bounds=(own, np.inf) if scope.better == "lower" else (-np.inf, own), negated=True)
    return Counterfactuals(
        alternatives=alternatives,
        points=scope.confirmed(rows, target),
        target=target,
        quality={"valid": len(rows), "robust": int(robust.sum())},
    )


def _gains(scope: Scope, rows: Floats) -> Floats:
    return np.asarray((scope.decide(rows).astype(float) - scope.decision) * (-1 if scope.better == "lower" else 1))


def _proposed(scope: Scope, moves: Moves, drawn: Floats, changes: int, samples: int) -> Floats:
    for size in GRID_SIZES:
        grids = {j: grid for j in moves.free if len(grid := moves.values(j, drawn[:, j], size))}
        if proposals.count_combinations(grids, changes, moves.forced) <= samples:
            rows = proposals.every_combination(scope.point, grids, changes, moves.forced, ())
            return np.asarray(rows[moves.permitted(rows)])
    return drawn[:0]


def _best_of_each_set(scope: Scope, rows: Floats) -> Floats:
    gains = _gains(scope, rows)
    is_worthwhile = gains > LEAST_GAIN * abs(scope.decision)
    rows, gains = rows[is_worthwhile], gains[is_worthwhile]
    changed, distances = differs(rows, scope.point), scope.schema.distance(rows, scope.point)
    chosen = []
    for features in np.unique(changed, axis=0):
        own = np.flatnonzero((changed == features).all(axis=1))
        best = own[np.lexsort((distances[own], -gains[own]))[0]]
        worth = gains[own] / gains[best] - COST_OF_DISTANCE * distances[own] / (distances[best] or 1)
        chosen.append(own[worth.argmax()])
    return np.asarray(rows[chosen])


def _together(scope: Scope, moves: Moves, rows: Floats) -> Floats:
    """The first row with each other's changes that still add to its gain. Empty if none does."""
    joined = rows[:1]
    for row in rows[1:]:
        more = np.where(differs(joined, scope.point), joined, row)
        if moves.permitted(more)[0]:
            before, after = _gains(scope, np.vstack([joined, more]))
            joined = more if after - before > LEAST_GAIN * abs(scope.decision) else joined
    return np.asarray(joined[differs(joined, rows[:1]).any(axis=1)])
