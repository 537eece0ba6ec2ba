"""Each leaf is a box, with one set of allowed values for each feature on its path.

A row's mask for a leaf has a bit for each of those features, which is set if the row's value is outside the box.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from explain_engine.reading.structures import LEAF, Trees, Unreadable

Indices = NDArray[np.intp]
MOST_FEATURES_ON_A_PATH = 64
ZERO = 1e-35
"""What LightGBM takes for zero."""


@dataclass(frozen=True)
class Depth:
    """The inner nodes at one depth. Their children are all the left ones, and then all the right ones."""

    nodes: Indices
    bits: Indices
    """Of the feature that each tests."""
    inner: Indices
    leaves: Indices
    """These two are positions among the children."""
    categorical: Indices
    goes_left: NDArray[np.bool_]
    """By categorical node and code. The last code stands for any other."""


class Leaves:
    """Those of some trees that add something to one output."""

    def __init__(self, trees: Trees, roots: Indices, output: int, owners: Indices) -> None:
        self._trees, self._depths = trees, []
        nodes = roots[trees.left[roots] != LEAF]
        paths, found = np.zeros((len(nodes), 0), np.int32), []
        while len(nodes):
            paths, bits = _extended(paths, owners[trees.column[nodes]])
            children, paths = np.append(trees.left[nodes], trees.right[nodes]), np.vstack([paths, paths])
            is_leaf = trees.left[children] == LEAF
            inner, leaves = np.flatnonzero(~is_leaf), np.flatnonzero(is_leaf & (trees.values[children, output] != 0))
            self._depths.append(Depth(nodes, bits, inner, leaves, *level_tests(trees, nodes)))
            found.append((children[leaves], paths[leaves]))
            nodes, paths = children[inner], paths[inner]
        width = max((own.shape[1] for _, own in found), default=1)
        if width > MOST_FEATURES_ON_A_PATH:
            raise Unreadable(f"a path through one of its trees tests over {MOST_FEATURES_ON_A_PATH} features")
        padded = [np.pad(own, ((0, 0), (0, width - own.shape[1])), constant_values=-1) for _, own in found]
        self.features = np.vstack([np.zeros((0, width), np.int32), *padded])
        """By leaf and bit. After the last comes -1."""
        self.values = np.concatenate([[], *(trees.values[own, output] for own, _ in found)])
        self.dtype = np.min_scalar_type(2**width - 1)

    def __len__(self) -> int:
        return len(self.values)

    def masks(self, columns: NDArray[Any]) -> NDArray[Any]:
        """By leaf and row, from the values by column and row."""
        found = np.empty((len(self), columns.shape[1]), self.dtype)
        masks, done = np.zeros((1, 1), self.dtype), 0
        for depth in self._depths:
            bits = np.left_shift(1, depth.bits.astype(np.uint64), dtype=np.uint64).astype(self.dtype)[:, None]
            tested = columns[self._trees.column[depth.nodes]]
            fails_right = goes_left(self._trees, depth.nodes, tested, depth.categorical, depth.goes_left) * bits
            children = np.vstack([masks | fails_right ^ bits, masks | fails_right])
            found[done : done + len(depth.leaves)] = children[depth.leaves]
            masks, done = children[depth.inner], done + len(depth.leaves)
        return found


def goes_left(
    trees: Trees, nodes: Indices, values: NDArray[Any], categorical: Indices, left_codes: NDArray[np.bool_]
) -> NDArray[np.bool_]:
    """By node and value. The last two arguments are the nodes' `level_tests`."""
    left = values <= trees.threshold[nodes, None]
    if len(categorical):
        codes, other = values[categorical], left_codes.shape[1] - 1
        codes = np.where((codes >= 0) & (codes < other), codes, other).astype(np.intp)
        left[categorical] = np.take_along_axis(left_codes, codes, axis=1)
    missing = np.isnan(values)
    if trees.zero_is_missing[nodes].any():
        missing |= (np.abs(values) <= ZERO) & trees.zero_is_missing[nodes, None]
    return np.asarray(np.where(missing, trees.missing_left[nodes, None], left) if missing.any() else left)


def _extended(paths: NDArray[np.int32], features: Indices) -> tuple[NDArray[np.int32], Indices]:
    """Add each node's feature to its path unless it is there already, and give its place there."""
    paths = np.pad(paths, ((0, 0), (0, 1)), constant_values=-1)
    places = ((paths == features[:, None]) | (paths < 0)).argmax(axis=1)
    paths[np.arange(len(paths)), places] = features
    return paths[:, : (paths >= 0).sum(axis=1).max()], places


def level_tests(trees: Trees, nodes: Indices) -> tuple[Indices, NDArray[np.bool_]]:
    tests = {
        at: trees.levels[node] for at, node in enumerate(nodes.tolist() if trees.levels else ()) if node in trees.levels
    }
    left = np.zeros((len(tests), 2 + max((max(codes, default=0) for codes in tests.values()), default=0)), bool)
    for at, codes in enumerate(tests.values()):
        left[at, codes] = True
    return np.array(list(tests), np.intp), left
