"""Trees as tables of bits: by feature and cell, which leaves a value leaves open. A row's leaves are those that all do.

This is the idea of QuickScorer (Lucchese et al., 2015), with each leaf's whole box in the bits.
"""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from explain_engine.exact.masks import ZERO, Indices, goes_left, level_tests
from explain_engine.features.feature import Floats, Mask
from explain_engine.reading.structures import LEAF, Trees, Unreadable
from explain_engine.replica.cells import Cells, Probed

MOST_BYTES = 128_000_000
MOST_BYTES_A_TREE, BYTES_OF_A_CALL = 1000, 50_000_000
"""What a row's walk down a tree costs the model, and what a call does, as bytes of the tables to go through."""
TESTS_AT_ONCE, BYTES_IN_CACHE = 1_000_000, 200_000


def edges_of(trees: Trees) -> dict[int, Floats]:
    """By column, the values above which some test comes out otherwise."""
    inner = np.flatnonzero(trees.left != LEAF)
    inner = inner[np.argsort(trees.column[inner], kind="stable")]
    columns, starts = np.unique(trees.column[inner], return_index=True)
    edges = {}
    for column, nodes in zip(columns.tolist(), np.split(inner, starts[1:]), strict=False):
        codes = [max(trees.levels[node], default=0) for node in nodes.tolist() if node in trees.levels]
        own = np.nextafter(np.arange(max(codes) + 2.0), -np.inf) if codes else trees.threshold[nodes]
        edges[column] = np.unique(np.append(own, [-2 * ZERO, ZERO] * bool(trees.zero_is_missing[nodes].any())))
    return edges


def check_size(trees: Trees, edges: Mapping[int, Floats]) -> None:
    if sum(map(len, edges.values())) * len(trees.left) / 16 > MOST_BYTES:
        raise Unreadable("its trees are too large for tables")


class Boxes:
    def __init__(self, trees: Trees, probes: Sequence[Probed], edges: Mapping[int, Floats]) -> None:
        first, count, self._bits = _places(trees)
        words, leaves = int(first[trees.roots[-1]] + count[trees.roots[-1]] - 1) // self._bits + 1, trees.left == LEAF
        found = [one.cells(one.differ(edges)) for one in probes]
        self._columns = [(one.own, columns) for one, (_, columns) in zip(probes, found, strict=True)]
        self.cells: list[Cells] = [cells for cells, _ in found]
        self.values = np.zeros((words * self._bits, trees.values.shape[1]))
        """By place and output. A place that holds no leaf is never open."""
        self.values[first[leaves]] = trees.values[leaves]
        self.trees = np.searchsorted(first[trees.roots], np.arange(len(self.values)), "right") - 1
        self.is_a_leaf = np.isin(np.arange(len(self.values)), first[leaves])
        self._everywhere = everywhere = np.packbits(self.is_a_leaf, bitorder="little").view(f"<u{self._bits // 8}")
        self._tables = [
            _table(trees, one.own, columns, first, count, everywhere)
            for one, (_, columns) in zip(probes, found, strict=True)
        ]
        self._by_byte = cache(lambda j: np.ascontiguousarray(self._tables[j].view(np.uint8).T))
        self._count = len(trees.roots)
        # Each word has one more value, of nothing, for when none of its leaves is open.
        padded = np.pad(self.values.reshape(words, self._bits, -1), ((0, 0), (0, 1), (0, 0)))
        self._by_word, self._starts = padded.reshape(-1, padded.shape[2]).T.copy(), np.arange(words) * (self._bits + 1)

    def is_quicker(self, rows: int, varying: int) -> bool:
        """Than the model, for so many rows that differ in so many features."""
        return rows * (varying * self._everywhere.nbytes - MOST_BYTES_A_TREE * self._count) < BYTES_OF_A_CALL

    def sums(self, rows: Floats, shared: Mapping[int, int], varying: Mapping[int, Indices]) -> Floats:
        """By row and output. Each feature has one cell that all rows share, or one for each."""
        common = np.bitwise_and.reduce([self._everywhere, *(self._tables[j][cell] for j, cell in shared.items())])
        size = max(1, BYTES_IN_CACHE // common.nbytes)
        sums = np.empty((len(rows), len(self._by_word)))
        for start in range(0, len(rows), size):
            open_ = np.repeat(common[None], min(size, len(rows) - start), axis=0)
            for j, own in varying.items():
                open_ &= self._tables[j].take(own[start : start + size], axis=0)
            leaves = np.bitwise_count(open_ - 1) + self._starts
            for output, values in enumerate(self._by_word):
                sums[start : start + size, output] = values.take(leaves).sum(axis=1)
        return sums

    def columns(self, point: Floats) -> Floats:
        """Inner columns that pass the same tests as those of a point whose values all lie in cells."""
        found = np.empty(sum(len(own) for own, _ in self._columns))
        for (own, columns), cells, value in zip(self._columns, self.cells, point, strict=True):
            found[own] = columns[cells.of_one(value)]
        return found

    def open_to(self, point: Floats) -> Mask:
        """By feature and place, for a point whose values all lie in cells."""
        words = [table[cells.of_one(one)] for table, cells, one in zip(self._tables, self.cells, point, strict=True)]
        return np.unpackbits(np.array(words).view(np.uint8), axis=1, bitorder="little").view(bool)

    def passing(self, feature: int, places: Indices, cells: Indices) -> Mask:
        """By place and cell."""
        return np.asarray(
            self._by_byte(feature)[places >> 3].take(cells, 1) & (1 << (places & 7)).astype(np.uint8)[:, None] > 0
        )


def _places(trees: Trees) -> tuple[Indices, Indices, int]:
    """Number the leaves from left to right, each tree from a new word. Give each node's first, and how many it has."""
    depths, nodes = [], trees.roots
    while len(nodes := nodes[trees.left[nodes] != LEAF]):
        depths.append(nodes)
        nodes = np.append(trees.left[nodes], trees.right[nodes])
    first, count = np.zeros(len(trees.left), np.intp), np.ones(len(trees.left), np.intp)
    for nodes in reversed(depths):
        count[nodes] = count[trees.left[nodes]] + count[trees.right[nodes]]
    bits = next((one for one in (8, 16, 32) if count.max() <= one), 64)
    sizes = -(-count[trees.roots] // bits) * bits
    first[trees.roots] = sizes.cumsum() - sizes
    for nodes in depths:
        first[trees.left[nodes]], first[trees.right[nodes]] = first[nodes], first[nodes] + count[trees.left[nodes]]
    return first, count, bits


def _table(
    trees: Trees, own: Indices, columns: Floats, first: Indices, count: Indices, everywhere: NDArray[Any]
) -> NDArray[Any]:
    """By cell and word. Each of the feature's tests closes the leaves on the side that the cell does not take."""
    bits, by_column = 8 * everywhere.itemsize, np.ascontiguousarray(columns.T)
    nodes = np.flatnonzero(np.isin(trees.column, own) & (trees.left != LEAF))
    spans = (first[nodes] + count[nodes] - 1) // bits - first[nodes] // bits + 1
    words = np.repeat(first[nodes] // bits - spans.cumsum() + spans, spans) + np.arange(spans.sum())
    order = np.argsort(words, kind="stable")
    nodes, words = np.repeat(nodes, spans)[order], words[order]
    below = np.array([2**one - 1 for one in range(bits + 1)], everywhere.dtype)
    ends = first[nodes], first[trees.right[nodes]], first[nodes] + count[nodes]
    start, middle, end = (below[np.clip(one - words * bits, 0, bits), None] for one in ends)
    table, size = np.tile(everywhere[:, None], len(columns)), max(1, TESTS_AT_ONCE // len(columns))
    for part in (slice(at, at + size) for at in range(0, len(nodes), size)):
        tested = by_column[own.searchsorted(trees.column[nodes[part]])]
        left = goes_left(trees, nodes[part], tested, *level_tests(trees, nodes[part]))
        distinct, starts = np.unique(words[part], return_index=True)
        kept = np.where(left, ~(end ^ middle)[part], ~(middle ^ start)[part])
        table[distinct] &= np.bitwise_and.reduceat(kept, starts)
    return np.ascontiguousarray(table.T)
