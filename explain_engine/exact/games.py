"""Shapley values against a whole background, from a model's structure.

Take one leaf, a point with the mask A and a background row with the mask B. If they overlap, no mixture of the two
reaches the leaf. Otherwise it is reached just when the b features of B are the point's, and the a features of A are the
row's. So each feature of B gains (b − 1)! a! / (a + b)! of the leaf's value, and those of A share what is left to make
the sum right. Only how often each mask occurs in the background matters, and that is counted once.
"""

from math import comb
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from explain_engine.exact.masks import MOST_FEATURES_ON_A_PATH, Indices, Leaves
from explain_engine.features.feature import Floats
from explain_engine.reading.structures import Linear, Trees

SIZES = range(MOST_FEATURES_ON_A_PATH + 1)
GAINS = np.array([[1 / (b * comb(a + b, a)) if b else 0.0 for b in SIZES] for a in SIZES])
MASKS_AT_ONCE = 8_000_000
NODES_A_BLOCK = 4000
ROWS_FOR_LEAF_BY_LEAF = 100
"""With fewer, it is quicker to take all the leaves at once for each row."""


class LinearGame:
    def __init__(self, linear: Linear, output: int, owners: Indices, features: int, background: Floats) -> None:
        self._mean = background.mean(axis=0)
        places = np.arange(len(owners)), owners
        self._slopes = csr_array((linear.slopes[:, output], places), shape=(len(owners), features))

    def values(self, columns: Floats) -> Floats:
        return np.asarray((columns - self._mean) @ self._slopes)


class TreeGame:
    def __init__(self, trees: Trees, output: int, owners: Indices, features: int, background: Floats) -> None:
        self._features, by_column = features, np.ascontiguousarray(background.T)
        size = min(NODES_A_BLOCK, MASKS_AT_ONCE // len(background))
        starts = np.flatnonzero(np.diff(trees.roots // size)) + 1
        blocks = (Leaves(trees, roots, output, owners) for roots in np.split(trees.roots, starts))
        self._blocks = [Block(leaves, by_column) for leaves in blocks if len(leaves)]

    def values(self, columns: Floats) -> Floats:
        """By row and feature."""
        by_column = np.ascontiguousarray(columns.T)
        # The extra feature takes what is added for the unused bits.
        values = np.zeros((self._features + 1, len(columns)))
        for block in self._blocks:
            size = max(1, MASKS_AT_ONCE // len(block.leaves))
            for start in range(0, len(columns), size):
                rows = slice(start, start + size)
                block.add(block.leaves.masks(by_column[:, rows]), values[:, rows])
        return values[:-1].T


class Block:
    """Some leaves, each with the masks that occur in the background and their shares of it."""

    def __init__(self, leaves: Leaves, background: Floats) -> None:
        masks = np.sort(leaves.masks(background), axis=1, kind="stable")
        is_first = np.ones(masks.shape, bool)
        is_first[:, 1:] = masks[:, 1:] != masks[:, :-1]
        firsts = np.flatnonzero(is_first)
        self.leaves, self._masks, self._counts = leaves, masks.ravel()[firsts], is_first.sum(axis=1)
        self._shares = np.diff(firsts, append=masks.size) / masks.shape[1]
        self._starts = np.append(0, self._counts.cumsum())
        self._reached = np.where(masks[:, 0] == 0, self._shares[self._starts[:-1]], 0)
        """By leaf, the share of the background that ends in it."""

    def add(self, masks: NDArray[Any], values: Floats) -> None:
        """Add to the values by feature and row, given the masks by leaf and row."""
        if masks.shape[1] >= ROWS_FOR_LEAF_BY_LEAF:
            for leaf, own in enumerate(masks):
                self._add_leaf(leaf, own, values)
            return
        features = self.leaves.features % len(values)
        for row, own in enumerate(np.ascontiguousarray(masks.T)):
            values[:, row] += np.bincount(features.ravel(), self._of_row(own).ravel(), len(values))

    def _of_row(self, masks: NDArray[Any]) -> Floats:
        """By leaf and bit."""
        own, width = np.repeat(masks, self._counts), self.leaves.features.shape[1]
        apart = np.flatnonzero(own & self._masks == 0)
        theirs = self._masks[apart]
        gains = GAINS[np.bitwise_count(own[apart]), np.bitwise_count(theirs)] * self._shares[apart]
        by_leaf = csr_array((gains, np.arange(len(apart)), apart.searchsorted(self._starts)), (len(masks), len(apart)))
        gained = by_leaf @ _bits(theirs, width)
        return np.asarray(_with_losses(gained, masks, self._reached) * self.leaves.values[:, None])

    def _add_leaf(self, leaf: int, masks: NDArray[Any], values: Floats) -> None:
        features, among = self.leaves.features[leaf], slice(*self._starts[leaf : leaf + 2])
        features, theirs = features[features >= 0], self._masks[among]
        distinct, places = _distinct(masks, len(features))
        gains = GAINS[np.bitwise_count(distinct)].take(np.bitwise_count(theirs), axis=1)
        gains *= distinct[:, None] & theirs == 0
        gained = gains @ (_bits(theirs, len(features)) * self._shares[among, None])
        table = (_with_losses(gained, distinct, self._reached[leaf]) * self.leaves.values[leaf]).T
        for feature, own in zip(features.tolist(), np.ascontiguousarray(table), strict=True):
            values[feature] += own.take(places)


def _with_losses(gained: Floats, masks: NDArray[Any], reached: Any) -> Floats:
    """A point outside the leaf has values that add up to minus the share of the background inside it."""
    lost = (gained.sum(axis=1) + reached) / np.maximum(np.bitwise_count(masks), 1)
    return np.asarray(gained - _bits(masks, gained.shape[1]) * lost[:, None])


def _bits(masks: NDArray[Any], width: int) -> NDArray[np.uint8]:
    bits = np.unpackbits(masks.view(np.uint8), bitorder="little")
    return bits.reshape(len(masks), 8 * masks.itemsize)[:, :width]


def _distinct(masks: NDArray[Any], width: int) -> tuple[NDArray[Any], Indices]:
    """As `np.unique` with its inverse, but without sorting where few masks are possible."""
    if 2**width > 4 * len(masks):
        return np.unique(masks, return_inverse=True)
    indices = masks.astype(np.intp)
    occurs = np.bincount(indices) > 0
    return np.flatnonzero(occurs).astype(masks.dtype), (occurs.cumsum() - 1).take(indices)
