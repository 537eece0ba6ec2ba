"""Rows worth asking the model about, for a given number of changes."""

from collections.abc import Callable, Collection, Mapping
from itertools import combinations

import numpy as np

from explain_engine.features.feature import Floats, differs
from explain_engine.generation.advice.moves import Moves

Grids = Mapping[int, Floats]
"""The new values to try, by the position of their feature."""


def count_combinations(grids: Grids, changes: int, forced: Collection[int]) -> float:
    """Count the rows with this many changes, among which are all the forced ones."""
    sums = np.ones(1)
    for j, grid in grids.items():
        sums = np.convolve(sums, [0 if j in forced else 1, len(grid)])[: changes + 1]
    return float(sums[changes]) if changes < len(sums) else 0.0


def every_combination(
    point: Floats, grids: Grids, changes: int, forced: Collection[int], settled: Collection[frozenset[int]]
) -> Floats:
    """Build all those rows, but for those that only add to a set of features that is enough alone."""
    blocks = [np.empty((0, len(point)))]
    if changes < len(forced) or any(j not in grids for j in forced):
        return blocks[0]
    for others in combinations([j for j in grids if j not in forced], changes - len(forced)):
        group = (*forced, *others)
        if not any(enough <= set(group) for enough in settled):
            block = np.full((*(len(grids[j]) for j in group), len(point)), point)
            for j, along in zip(group, np.ix_(*(grids[j] for j in group)), strict=True):
                block[..., j] = along
            blocks.append(block.reshape(-1, len(point)))
    return np.vstack(blocks)


def extensions(point: Floats, grids: Grids, failed: Floats, promise: Callable[[Floats], Floats], most: int) -> Floats:
    """The most promising failed rows, each with one more change. Every set of features gets one row first."""
    if not len(failed):
        return failed
    failed = failed[np.argsort(-promise(failed), kind="stable")]
    is_best_of_set = np.zeros(len(failed), bool)
    is_best_of_set[np.unique(np.packbits(differs(failed, point), axis=1), axis=0, return_index=True)[1]] = True
    width = max(1, most // sum(map(len, grids.values())))
    parents = failed[np.argsort(~is_best_of_set, kind="stable")[:width]]
    blocks = []
    for j, grid in grids.items():
        untouched = parents[~differs(parents[:, j], point[j])]
        blocks.append(np.repeat(untouched, len(grid), axis=0))
        blocks[-1][:, j] = np.tile(grid, len(untouched))
    return np.vstack(blocks)


def borrowed(point: Floats, donors: Floats, moves: Moves) -> Floats:
    """The point with each donor's values, wherever they may be advised. With nothing to forbid it, the donor itself."""
    if len(moves.free) == len(point) and not moves.limited:
        return donors
    rows = np.tile(point, (len(donors), 1))
    for j in moves.free:
        values = moves.snap(j, donors[:, j])
        rows[:, j] = np.where(moves.allows(j, values) & differs(donors[:, j], point[j]), values, point[j])
    return rows


def on_the_way(point: Floats, rows: Floats, moves: Moves, numeric: Collection[int], count: int) -> Floats:
    """The rows with one of their numbers taken part of the way back, most finely near where it was accepted."""
    blocks = [rows[:0]]
    for j in numeric:
        moved = rows[differs(rows[:, j], point[j])] if np.isfinite(moves.start[j]) else rows[:0]
        block = np.repeat(moved, count, axis=0)
        shares = np.tile(np.linspace(0, 1, count + 2)[1:-1] ** 2, len(moved))
        block[:, j] = moves.snap(j, block[:, j] + shares * (point[j] - block[:, j]))
        blocks.append(block[moves.allows(j, block[:, j]) & differs(block[:, j], point[j])])
    return np.vstack(blocks)
