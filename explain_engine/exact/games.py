"""Shapley values against a whole background, from a model's structure.

Take one leaf, a point with the mask A and a background row with the mask B. If they overlap, no mixture of the two
reaches the leaf. Otherwise it is reached just when the b features of B are the point's, and the a features of A are the
row's. So each feature of B gains (b − 1)! a! / (a + b)! of the leaf's value, and those of A share what is left to make
the sum right. Only how often each mask occurs in the background matters, and that is counted once.

The background's rows may be weighted in several ways at once, as `shares` by row and weighting. Each point then takes
its own `mix` of those weightings.
"""

from itertools import pairwise
from math import comb
from typing import Any

import numpy as np
import scipy  # which imports `sparse` only when that is first used
from numpy.typing import NDArray

from explain_engine.exact.masks import MOST_FEATURES_ON_A_PATH, Indices, Leaves
from explain_engine.features.feature import Floats
from explain_engine.reading.structures import Linear, Trees

SIZES = range(MOST_FEATURES_ON_A_PATH + 1)
GAINS = np.array([[1 / (b * comb(a + b, a)) if b else 0.0 for b in SIZES] for a in SIZES])
MASKS_AT_ONCE = 8_000_000
LOOKED_UP_AT_ONCE = 200_000
NODES_A_BLOCK = 12_000
ROWS_FOR_LEAF_BY_LEAF = 100
"""With fewer, it is quicker to take all the leaves at once for each row."""


class LinearGame:
    def __init__(
        self, linear: Linear, output: int, owners: Indices, features: int, background: Floats, shares: Floats
    ) -> None:
        self._sums, self._totals = shares.T @ background, shares.sum(axis=0)
        places = np.arange(len(owners)), owners
        self._slopes = scipy.sparse.csr_array((linear.slopes[:, output], places), shape=(len(owners), features))

    def values(self, columns: Floats, mix: Floats) -> Floats:
        return np.asarray((columns * (mix @ self._totals)[:, None] - mix @ self._sums) @ self._slopes)


class TreeGame:
    def __init__(
        self, trees: Trees, output: int, owners: Indices, features: int, background: Floats, shares: Floats
    ) -> None:
        self._features, by_column = features, np.ascontiguousarray(background.T)
        size = min(NODES_A_BLOCK, MASKS_AT_ONCE // len(background))
        starts = np.flatnonzero(np.diff(trees.roots // size)) + 1
        blocks = (Leaves(trees, roots, output, owners) for roots in np.split(trees.roots, starts))
        self._blocks = [Block(leaves, by_column, shares) for leaves in blocks if len(leaves)]

    def values(self, columns: Floats, mix: Floats) -> Floats:
        """By row and feature."""
        by_column, values = np.ascontiguousarray(columns.T), np.zeros((len(columns), self._features))
        for block in self._blocks:
            size = max(1, MASKS_AT_ONCE // len(block.leaves))
            for rows in (slice(start, start + size) for start in range(0, len(columns), size)):
                block.add(block.leaves.masks(by_column[:, rows]), mix[rows], values[rows])
        return values


class Block:
    """Some leaves, each with the masks that occur in the background and their shares of it."""

    def __init__(self, leaves: Leaves, background: Floats, shares: Floats) -> None:
        self.leaves, self._widths = leaves, (leaves.features >= 0).sum(axis=1)
        self._masks, self._starts, places = _distinct(leaves.masks(background), self._widths)
        rows = scipy.sparse.csc_array(
            (np.ones(places.size), places.T.ravel(), np.arange(0, places.size + 1, len(leaves)))
        )
        self._shares = np.asarray(rows @ shares)
        """By mask and weighting."""
        firsts = self._starts[:-1]
        self._reached = self._shares[firsts] * (self._masks[firsts] == 0)[:, None]
        """By leaf and weighting, the share of the background that ends in it."""

    def add(self, masks: NDArray[Any], mix: Floats, values: Floats) -> None:
        """Add to the values by row and feature, given the masks by leaf and row."""
        if len(mix) >= ROWS_FOR_LEAF_BY_LEAF:
            self._add_by_leaf(masks, mix, values)
            return
        features = self.leaves.features.ravel() + 1  # the first takes what is added for the unused bits
        for row, own in enumerate(np.ascontiguousarray(masks.T)):
            values[row] += np.bincount(features, self._of_row(own, mix[row]).ravel(), values.shape[1] + 1)[1:]

    def _of_row(self, masks: NDArray[Any], mix: Floats) -> Floats:
        """By leaf and bit."""
        own, width = np.repeat(masks, np.diff(self._starts)), self.leaves.features.shape[1]
        apart = np.flatnonzero(own & self._masks == 0)
        theirs, shares = self._masks[apart], self._shares.take(apart, axis=0).dot(mix)
        gains = GAINS[np.bitwise_count(own[apart]), np.bitwise_count(theirs)] * shares
        by_leaf = scipy.sparse.csr_array(
            (gains, np.arange(len(apart)), apart.searchsorted(self._starts)), (len(masks), len(apart))
        )
        gained = (by_leaf @ _bits(theirs, width))[..., None]
        return np.asarray(
            _with_losses(gained, masks, self._reached @ mix[:, None])[..., 0] * self.leaves.values[:, None]
        )

    def _add_by_leaf(self, masks: NDArray[Any], mix: Floats, values: Floats) -> None:
        """Work out each leaf's values for the masks that occur among the rows, and have each row look its own up."""
        distinct, starts, places = _distinct(masks, self._widths)
        tables, firsts, size = [], np.zeros(len(masks), np.int32), 0
        for width in np.unique(self._widths).tolist():
            leaves = np.flatnonzero(self._widths == width)
            tables.append(self._tables(leaves, width, distinct, starts))
            counts = width * np.diff(starts)[leaves]
            firsts[leaves], size = size + counts.cumsum() - counts - width * starts[leaves], size + counts.sum()
        table = np.concatenate(tables)
        leaves, bits = np.nonzero(self.leaves.features >= 0)
        order = np.argsort(self.leaves.features[leaves, bits], kind="stable")
        leaves, bits = leaves[order], bits[order].astype(np.int32)
        features, ends = np.unique(self.leaves.features[leaves, bits], return_index=True)
        places = np.ascontiguousarray((places * self._widths[:, None].astype(np.int32) + firsts[:, None]).T)
        count = max(1, LOOKED_UP_AT_ONCE // len(leaves))
        ones = np.ones(count * len(leaves))
        for rows in (slice(start, start + count) for start in range(0, len(mix), count)):
            own = (places[rows].take(leaves, axis=1) + bits).ravel()
            bounds = np.append((np.arange(0, len(own), len(leaves))[:, None] + ends).ravel(), len(own)).astype(np.int32)
            sums = scipy.sparse.csr_array((ones[: len(own)], own, bounds), (len(bounds) - 1, len(table))) @ table
            values[rows, features] += np.einsum("rfw,rw->rf", sums.reshape(-1, len(features), mix.shape[1]), mix[rows])

    def _tables(self, leaves: Indices, width: int, distinct: NDArray[Any], starts: Indices) -> Floats:
        """For leaves of one width: by leaf, mask and bit, and then by weighting."""
        (own, own_ends), (theirs, their_ends) = _ranges(starts, leaves), _ranges(self._starts, leaves)
        masks, others = distinct[own], self._masks[theirs]
        shares = self._shares[theirs] * np.repeat(self.leaves.values[leaves], np.diff(their_ends))[:, None]
        weighted = (_bits(others, width)[:, :, None] * shares[:, None]).reshape(len(others), -1)
        gains, sizes, gained = GAINS[:, : width + 1][np.bitwise_count(masks)], np.bitwise_count(others), []
        for (first, last), (start, end) in zip(pairwise(own_ends.tolist()), pairwise(their_ends.tolist()), strict=True):
            apart = gains[first:last].take(sizes[start:end], axis=1)
            apart[(masks[first:last, None] & others[start:end]).astype(bool)] = 0
            gained.append(apart.dot(weighted[start:end]))
        reached = np.repeat(self._reached[leaves] * self.leaves.values[leaves, None], np.diff(own_ends), axis=0)
        return _with_losses(np.concatenate(gained).reshape(len(masks), width, -1), masks, reached).reshape(
            -1, shares.shape[1]
        )


def _with_losses(gained: Floats, masks: NDArray[Any], reached: Floats) -> Floats:
    """By mask, bit and weighting. Outside the leaf, values add up to minus the background's share in it."""
    lost = (np.einsum("mbw->mw", gained) + reached) / np.maximum(np.bitwise_count(masks), 1)[:, None]
    gained -= _bits(masks, gained.shape[1])[:, :, None] * lost[:, None]
    return gained


def _ranges(starts: Indices, chosen: Indices) -> tuple[Indices, Indices]:
    """The positions in the chosen ranges, and where each range begins and ends among those."""
    counts = np.diff(starts)[chosen]
    ends = np.append(0, counts.cumsum())
    return np.repeat(starts[chosen] - ends[:-1], counts) + np.arange(ends[-1]), ends


def _bits(masks: NDArray[Any], width: int) -> NDArray[np.uint8]:
    bits = np.unpackbits(masks.view(np.uint8), bitorder="little")
    return bits.reshape(len(masks), 8 * masks.itemsize)[:, :width]


def _distinct(masks: NDArray[Any], widths: Indices) -> tuple[NDArray[Any], Indices, NDArray[np.int32]]:
    """Each leaf's distinct masks in rising order, where each leaf's begin, and by leaf and row the place of its own."""
    if np.exp2(widths).sum() <= 4 * masks.size:  # so few are possible that marking them is quicker than sorting
        offsets = np.append(0, (1 << widths).cumsum())
        keys, occurs = masks + offsets[:-1, None], np.zeros(offsets[-1], bool)
        occurs[keys] = True
        found = np.flatnonzero(occurs)
        starts = found.searchsorted(offsets)
        distinct = (found - np.repeat(offsets[:-1], np.diff(starts))).astype(masks.dtype)
        return distinct, starts, (occurs.cumsum(dtype=np.int32) - 1).take(keys)
    order = np.argsort(masks, axis=1, kind="stable") + np.arange(0, masks.size, masks.shape[1])[:, None]
    ordered, is_first, places = masks.take(order), np.ones(masks.shape, bool), np.empty(masks.size, np.int32)
    is_first[:, 1:] = ordered[:, 1:] != ordered[:, :-1]
    places[order.ravel()] = is_first.cumsum(dtype=np.int32) - 1
    return ordered[is_first], np.append(0, is_first.sum(axis=1).cumsum()), places.reshape(masks.shape)
