"""Proposes the changes that reach a target, from a model's replica: all values of a set of features at once.

Where a model is trees, a value in each cell between their thresholds is all that needs trying. A bound on what each
feature can add rules most sets out unseen.
"""

import math
from collections.abc import Collection, Iterator, Sequence
from functools import cache, reduce
from typing import Protocol

import numpy as np

from explain_engine.features.feature import Floats, differs
from explain_engine.generation.advice.moves import Moves
from explain_engine.model.outcome import Outcome
from explain_engine.replica.boxes import Boxes
from explain_engine.replica.links import DIGITS
from explain_engine.replica.replica import LAST_DIGITS, Replica
from explain_engine.replica.terms import Terms
from explain_engine.scopes.scope import Scope

MOST_WORK, WORK_OF_A_SET = 2e9, 1e6
"""In multiplications, for each number of changes."""
LARGEST_GRID = 300_000
GRID_SIZES = {1: 200, 2: 60, 3: 24}
COARSE_GRID_SIZE = 8
ROWS_A_SET, ROWS_UNDER_RULES = 32, 4000
FEW_VALUES = 30
"""With so few, looking for those that do the same takes longer than trying them all."""
SLACK = 1e-9


class TooLarge(Exception):
    """The values of a set of features have too many combinations."""


class Around(Protocol):
    """A model's margin near one point."""

    def reach(self, changes: int, sign: int) -> Floats:
        """By free feature. No set of that many moves the margin that way by more than the sum of its features'."""

    def margins(self, features: Sequence[int]) -> tuple[list[Floats], Floats, float]:
        """The values worth trying for each, the margin on their whole grid, and the work that this took."""


class Reached:
    def __init__(self, scope: Scope, moves: Moves, around: Around, own: float, bounds: tuple[float, float]) -> None:
        """The target is a margin within `bounds`, and `own` is the point's."""
        self._scope, self._moves, self._around, self._bounds = scope, moves, around, bounds
        self._sign = 1 if own < bounds[0] else -1
        self._needed = max(bounds[0] - own, own - bounds[1]) - SLACK
        self.is_exact = isinstance(around, AroundInBoxes) and not moves.has_rules
        """Whether a set that gives no row has none."""

    @classmethod
    def of(cls, scope: Scope, moves: Moves, drawn: Floats, target: Outcome) -> "Reached | None":
        """None unless the target is one stretch of one margin, which the replica knows for all allowed values."""
        replica = scope.replica
        if replica is None or (bounds := _bounds_of(target, replica)) is None:
            return None
        (margins, is_unknown), cells = replica.margins(scope.point[None]), replica.structure.cells
        ends = ((cells[j], moves.interval(j)) for j in moves.free if scope.schema[j].numeric)
        if is_unknown[0] or any(low < own.lows[0] or high > np.nanmax(own.highs) for own, (low, high) in ends):
            return None
        own, around = float(margins[0, 0]), replica.structure
        if bounds[0] <= own <= bounds[1]:
            return None
        if isinstance(around, Terms):
            return cls(scope, moves, AroundInTerms(around, scope.point, own, moves, drawn), own, bounds)
        return cls(scope, moves, AroundInBoxes(around, scope, float(replica.offset[0]), moves, drawn), own, bounds)

    def rows(self, changes: int, settled: Collection[frozenset[int]], enough: int) -> tuple[Floats, bool]:
        """Rows with this many changes, for up to `enough` sets; and whether it had to give up on some sets."""
        found, work, has_given_up = [np.empty((0, len(self._scope.point)))], 0.0, False
        for features in self._sets(changes, settled):
            if len(found) > enough or (has_given_up := work > MOST_WORK):
                break
            try:
                grids, margins, own = self._around.margins(features)
            except TooLarge:
                has_given_up = True
                break
            work += own + WORK_OF_A_SET
            places = np.nonzero((margins >= self._bounds[0]) & (margins <= self._bounds[1]))
            if len(places[0]) and len(rows := self._rows(features, grids, places)):
                found.append(rows)
        return np.vstack(found), has_given_up

    def _sets(self, changes: int, settled: Collection[frozenset[int]]) -> Iterator[tuple[int, ...]]:
        """Those that may be enough, the most promising first. None holds a settled one."""
        moves = self._moves
        reach = dict(zip(moves.free, self._around.reach(changes, self._sign).tolist(), strict=True))
        # A change that gains nothing may still be needed, to avoid a loss or to obey a rule.
        ranked = sorted((j for j in reach if j not in moves.forced), key=lambda j: -reach[j])
        sums = np.cumsum([0, *(reach[j] for j in ranked)]).tolist()

        def extended(chosen: tuple[int, ...], start: int, gained: float) -> Iterator[tuple[int, ...]]:
            if any(enough.issubset(chosen) for enough in settled):
                return
            if not (left := changes - len(chosen)):
                yield chosen
                return
            for at in range(start, len(ranked) - left + 1):
                if gained + sums[at + left] - sums[at] < self._needed:
                    return
                yield from extended((*chosen, ranked[at]), at + 1, gained + reach[ranked[at]])

        if reach.keys() >= set(moves.forced):
            yield from extended(tuple(moves.forced), 0, sum(reach[j] for j in moves.forced))

    def _rows(self, features: Sequence[int], grids: list[Floats], places: Sequence[np.ndarray]) -> Floats:
        """The nearest of those that reach the target and obey the rules, and a spread of the others."""
        schema, point = self._scope.schema, self._scope.point
        each = list(zip(features, grids, places, strict=True))
        order = np.argsort(sum(schema[j].distance(grid, point[j])[own] for j, grid, own in each), kind="stable")
        order = _thinned(order, ROWS_UNDER_RULES if self._moves.has_rules else ROWS_A_SET)
        rows = np.tile(point, (len(order), 1))
        for j, grid, own in each:
            rows[:, j] = grid[own[order]]
        return _thinned(rows[self._moves.permitted(rows)], ROWS_A_SET)


class AroundInBoxes:
    def __init__(self, boxes: Boxes, scope: Scope, offset: float, moves: Moves, drawn: Floats) -> None:
        self._boxes, self._scope, self._offset, self._moves, self._drawn = boxes, scope, offset, moves, drawn
        is_open = boxes.open_to(scope.point)
        # With the other features as they are, few leaves are left.
        self._places = np.flatnonzero(np.delete(is_open, moves.free, axis=0).all(axis=0) & boxes.is_a_leaf)
        self._shuts = ~is_open[moves.free].take(self._places, axis=1)
        """By free feature and leaf, whether the point's value has to change for the leaf to be reached."""
        self._counts, self._rows = self._shuts.sum(axis=0, dtype=np.uint16), {j: at for at, j in enumerate(moves.free)}
        self._grid, self._within = cache(self._grid_of), cache(self._leaves_within)

    def _leaves_within(self, changes: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The places of those that need no more changes, which features they need, and how many."""
        kept = np.flatnonzero(self._counts <= changes)
        return self._places[kept], self._shuts.take(kept, axis=1).view(np.uint8), self._counts[kept].astype(np.uint8)

    def reach(self, changes: int, sign: int) -> Floats:
        """Each tree's best gain from a leaf that needs the feature, shared among all that the leaf needs."""
        places, shuts, counts = self._within(changes)
        trees, values = self._boxes.trees[places], self._boxes.values[places, 0]
        gains = sign * (values - values[counts == 0][trees]) / np.maximum(counts, 1)
        (features, leaves), best = np.nonzero(shuts), np.zeros((len(shuts), trees[-1] + 1))
        np.maximum.at(best, (features, trees[leaves]), gains[leaves])
        return np.asarray(best.sum(axis=1))

    def margins(self, features: Sequence[int]) -> tuple[list[Floats], Floats, float]:
        places, shuts, counts = self._within(len(features))
        leaves = places[reduce(np.add, (shuts[self._rows[j]] for j in features)) == counts]
        grids, passes = zip(*(self._distinct(j, leaves) for j in features), strict=True)
        shape = [len(grid) for grid in grids]
        work = math.prod(shape)
        if work > LARGEST_GRID or work * len(leaves) > MOST_WORK / 2:
            raise TooLarge
        halves = [self._boxes.values[leaves], np.ones((len(leaves), 1))]
        split = min(range(len(shape)), key=lambda at: math.prod(shape[: at + 1]) + math.prod(shape[at + 1 :]))
        for at, own in enumerate(passes):
            halves[at > split] = (halves[at > split][:, :, None] * own[:, None]).reshape(len(leaves), -1)
        return list(grids), (halves[0].T @ halves[1] + self._offset).round(DIGITS).reshape(shape), work * len(leaves)

    def _distinct(self, j: int, places: np.ndarray) -> tuple[Floats, np.ndarray]:
        """Of neighbouring numbers that pass the same leaves, only the nearest to the point is kept."""
        grid, cells, is_below = self._grid(j)
        passes = self._boxes.passing(j, places, cells)
        if self._moves.has_rules or not self._scope.schema[j].numeric or len(grid) <= FEW_VALUES:
            return grid, passes
        changes = np.ones(len(grid) + 1, bool)
        changes[1:-1] = (passes[:, 1:] != passes[:, :-1]).any(axis=0) | (is_below[1:] != is_below[:-1])
        kept = np.where(is_below, changes[1:], changes[:-1])
        return grid[kept], passes[:, kept]

    def _grid_of(self, j: int) -> tuple[Floats, np.ndarray, np.ndarray]:
        """Each cell's allowed value that is nearest to the point's. A rule across features may need any other."""
        moves, cells, pivot = self._moves, self._boxes.cells[j], self._moves.start[j]
        if self._scope.schema[j].numeric:
            known = self._scope.schema[j].on_line(self._scope.reference[:, j]) if np.isnan(pivot) else [pivot]
            pivot = np.nanmedian(known) if np.isnan(pivot) else pivot
            grid = moves.nearest_within(j, cells.lows, cells.highs, pivot)
            grid = np.union1d(grid, moves.values(j, self._drawn[:, j], GRID_SIZES[1])) if moves.has_rules else grid
        else:
            grid = moves.values(j, self._drawn[:, j], 0)
        places, is_unknown = cells.of(grid)
        return grid[~is_unknown], places[~is_unknown], grid[~is_unknown] < pivot


class AroundInTerms:
    def __init__(self, terms: Terms, point: Floats, own: float, moves: Moves, drawn: Floats) -> None:
        self._terms, self._point, self._own, self._moves, self._drawn = terms, point, own, moves, drawn
        self._gains = cache(self._gains_of)

    def reach(self, changes: int, sign: int) -> Floats:
        return np.array([(sign * self._gains(j, 2)[1]).max(initial=0) for j in self._moves.free])

    def margins(self, features: Sequence[int]) -> tuple[list[Floats], Floats, float]:
        grids, gains = zip(
            *(self._gains(j, GRID_SIZES.get(len(features), COARSE_GRID_SIZE)) for j in features), strict=True
        )
        if (work := math.prod(map(len, grids))) > LARGEST_GRID:
            raise TooLarge
        return list(grids), self._own + reduce(np.add.outer, gains), 10 * work

    def _gains_of(self, j: int, size: int) -> tuple[Floats, Floats]:
        """A grid of two has the ends of a number's range, which are all that a straight line's reach needs."""
        values = np.append(self._point[j], self._moves.values(j, self._drawn[: 0 if size == 2 else None, j], size))
        places, is_unknown = self._terms.cells[j].of(values)
        terms, kept = self._terms.term(j, values, places)[:, 0], ~is_unknown & differs(values, values[0])
        return values[kept], terms[kept] - terms[0]


def _bounds_of(target: Outcome, replica: Replica) -> tuple[float, float] | None:
    """The margins that may give the target, if they are one stretch. Where a decision is unsure, it is taken in."""
    steps = replica.steps
    if steps is not None and steps.lows is not None and steps.highs is not None:
        met = np.flatnonzero(target.met(steps.labels))
        if not len(met) or met[-1] - met[0] >= len(met):
            return None
        low, high = np.append(-np.inf, steps.highs)[met[0]], np.append(steps.lows, np.inf)[met[-1] + 1]
        return (low if np.isinf(low) else low + SLACK / 1000), (high if np.isinf(high) else high - SLACK / 1000)
    is_plain = replica.link is not None and replica.link(np.zeros((1, 1)))[0] == 0
    if not is_plain or target.bounds is None or np.isfinite(target.bounds).sum() != 1:
        return None
    [bound] = filter(math.isfinite, target.bounds)
    slack = LAST_DIGITS * (abs(bound) + LAST_DIGITS)
    return (bound - slack, np.inf) if np.isinf(target.bounds[0]) == target.negated else (-np.inf, bound + slack)


def _thinned(ordered: np.ndarray, most: int) -> np.ndarray:
    """The first quarter of `most`, and the rest spread evenly."""
    if len(ordered) <= most:
        return ordered
    return ordered[
        np.append(np.arange(most // 4), np.linspace(most // 4, len(ordered) - 1, most - most // 4).astype(int))
    ]
