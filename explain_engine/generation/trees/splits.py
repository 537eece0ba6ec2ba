"""The best question to ask of each feature, for the samples at one node of a tree."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from explain_engine.features.conditions import Condition
from explain_engine.features.feature import Feature, Floats, roundest
from explain_engine.features.schema import Schema

Indices = NDArray[np.intp]
Merit = Callable[[Floats, Floats], Floats]
"""How good it is to keep samples together, from the sums of their targets and their total weight."""


def purity(sums: Floats, weight: Floats) -> Floats:
    """Gini's criterion for classes, and least squares for a quantity."""
    return np.asarray((sums**2).sum(axis=-1) / weight)


def agreement(sums: Floats, weight: Floats) -> Floats:
    """The weight of the majority class, with purity to break ties."""
    return np.asarray(sums.max(axis=-1) + 1e-3 * purity(sums, weight))


class Splitter:
    def __init__(self, schema: Schema, usable: Sequence[int], rows: Floats, targets: Floats, weights: Floats) -> None:
        self._bins = [(schema[j], *_binned(schema[j], rows[:, j])) for j in usable]
        self._table = np.column_stack([targets * weights[:, None], weights])
        self._lightest_leaf = max(1.0, min(len(rows) / 200, 20.0))

    @staticmethod
    def targets(decisions: NDArray[Any], *, quantity: bool) -> tuple[NDArray[Any] | None, Floats]:
        """The classes and a column for each; or for a quantity, None and one column."""
        if quantity:
            return None, decisions[:, None].astype(float)
        codes, labels = pd.factorize(decisions, sort=True)
        return np.asarray(labels), np.eye(len(labels))[codes]

    def sums(self, members: Indices) -> tuple[Floats, Floats]:
        total = self._table[members].sum(axis=0)
        return total[:-1], total[-1]

    def splits(self, members: Indices, merit: Merit, count: int) -> list[tuple[float, Condition]]:
        """The gains and conditions of the `count` best features."""
        table, before = self._table[members].T.copy(), merit(*self.sums(members))
        found = []
        for feature, values, bins in self._bins:
            at_node = bins[members]
            binned = np.array([np.bincount(at_node, column, len(values)) for column in table], float).T
            best = None
            for order in _orders(feature, values, binned):
                left = binned[order].cumsum(axis=0)
                sides = np.array([left[:-1], left[-1] - left[:-1]])
                gains = merit(sides[..., :-1], sides[..., -1]).sum(axis=0) - before
                gains[np.minimum(sides[0, :, -1], sides[1, :, -1]) < self._lightest_leaf] = 0
                if len(gains) and gains[at := int(gains.argmax())] > (best[0] if best else 1e-12 * abs(before)):
                    best = float(gains[at]), feature, values[order], at + 1
            found += [best] if best else []
        found.sort(key=lambda split: -split[0])
        return [(gain, _condition(feature, values[:at], values[at:])) for gain, feature, values, at in found[:count]]


def _binned(feature: Feature, codes: Floats) -> tuple[Floats, Indices]:
    """Rising values, and each row's position among them. A level's code is its position, so it needs no sorting."""
    if feature.levels is None or not (codes >= 0).all():
        return np.unique(codes, return_inverse=True)
    return np.arange(len(feature.levels), dtype=float), codes.astype(np.intp)


def _orders(feature: Feature, values: Floats, binned: Floats) -> Iterator[Indices]:
    """Arrangements of the values present, such that the best split is a cut through one of them."""
    present = binned[:, -1].nonzero()[0]
    if not feature.ordered and len(present) > 2:
        means = binned[present, :-1] / binned[present, -1:]
        for column in means.T[: 1 if means.shape[1] <= 2 else None]:
            yield present[np.argsort(column, kind="stable")]
        return
    yield present
    if len(present) > 2 and np.isnan(values[present[-1]]):
        yield np.roll(present, 1)


def _condition(feature: Feature, left: Floats, right: Floats) -> Condition:
    if not feature.ordered:
        return Condition.among(feature, left if len(left) <= len(right) else right)
    below, above = feature.on_line(left), feature.on_line(right)
    if np.isnan(below).all() or np.isnan(above).all():
        return Condition.among(feature, left if np.isnan(below).all() else right)
    if not feature.numeric:
        return Condition.among(feature, [*np.arange(np.nanmax(left) + 1), *left[np.isnan(left)]])
    cut = roundest(np.nanmax(below), np.nanmin(above))
    special = tuple(feature.value(code) for code in feature.special if code in right)
    return Condition(feature, ">", feature.threshold(cut), bool(np.isnan(right).any()), special)
