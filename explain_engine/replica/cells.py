"""Cuts each feature's values into cells, within which a model's inner columns pass the same tests.

Whatever lies between the table and the model is only called: on the population's values, and then around each
threshold, until the cells meet.
"""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from explain_engine.exact.masks import Indices
from explain_engine.exact.owners import owners_of
from explain_engine.features.feature import Feature, Floats, Mask
from explain_engine.features.schema import Schema
from explain_engine.reading.structures import Unreadable

MOST_PROBED = 6_000_000
"""Of rows times inner columns, in one call."""
ROWS_FOR_OWNERS = 300
ROUNDS, MARKS_A_GAP = 5, 8
HAIR = 3e-7
"""Of a value. It is a little more than single precision can tell apart."""
REACH = 10
"""Spans beyond the population's highest value that are probed, since a limit may allow more than anybody has."""


@dataclass(frozen=True)
class Cells:
    """One feature's, in rising order. A missing value's is the last, with NaN for its ends."""

    lows: Floats
    highs: Floats

    def of(self, values: Floats) -> tuple[Indices, Mask]:
        """Each value's cell, and whether it lies in none."""
        places = self.lows.searchsorted(values, "right") - 1
        is_inside = (places >= 0) & (values <= self.highs[places])
        return places, ~(is_inside | np.isnan(values) if math.isnan(self.lows[-1]) else is_inside)

    def of_one(self, value: float) -> int | None:
        place = int(self.lows.searchsorted(value, "right")) - 1
        is_missing = math.isnan(value) and math.isnan(self.lows[-1])
        return place if is_missing or (place >= 0 and value <= self.highs[place]) else None


@dataclass(frozen=True)
class Probed:
    """Values of one feature, in rising order, with the inner columns that each gives."""

    values: Floats
    own: Indices
    """Which of the model's inner columns are this feature's."""
    columns: Floats

    def differ(self, edges: Mapping[int, Floats]) -> Mask:
        """For each value but the first, whether it fares otherwise in some test than the one before it."""
        differs = np.isnan(self.values[1:])
        for column, values in zip(self.own.tolist(), self.columns.T, strict=True):
            if column in edges:
                ranks = np.where(np.isnan(values), -1, edges[column].searchsorted(values))
                differs |= ranks[1:] != ranks[:-1]
        return differs

    def cells(self, differs: Mask) -> tuple[Cells, Floats]:
        """The cells that end where values differ, and the columns that stand for each."""
        firsts = np.append(True, differs)
        return Cells(self.values[firsts], self.values[np.append(differs, True)]), self.columns[firsts]


def probed(
    columns_of: Callable[[Floats], Floats], schema: Schema, reference: Floats, edges: Mapping[int, Floats]
) -> list[Probed]:
    """`edges` has each tested column's thresholds, in rising order."""
    most = MOST_PROBED // max(len(schema), columns_of(reference[:1]).shape[1])
    values = [_first_values(one, reference[:, j], most) for j, one in enumerate(schema)]
    rows = _as_rows(values)
    columns = columns_of(rows)
    some = max(ROWS_FOR_OWNERS, *(len(one.levels or ()) + 1 for one in schema))
    owners = owners_of(columns_of, rows[:some], columns[:some])
    found = [Probed(np.empty(0), own, np.empty((0, len(own)))) for own in _owned(owners, len(schema))]
    for number in range(ROUNDS):
        found = [_with(one, new, columns) for one, new in zip(found, values, strict=True)]
        values = [
            _between(one, feature, edges, evenly=number > 0)[:most] for one, feature in zip(found, schema, strict=True)
        ]
        if number == ROUNDS - 1 or not any(map(len, values)):
            break
        columns = columns_of(
            _as_rows([new if len(new) else one.values[:1] for one, new in zip(found, values, strict=True)])
        )
    return found


def _owned(owners: Indices, features: int) -> list[Indices]:
    return [np.flatnonzero(owners == j) for j in range(features)]


def _first_values(feature: Feature, column: Floats, most: int) -> Floats:
    """In no order, so that the first of them are a fair sample."""
    seen = np.unique(column)
    if feature.levels is not None:
        if len(feature.levels) >= most:
            raise Unreadable("a feature has too many levels")
        return np.append(np.arange(len(feature.levels)), seen[np.isnan(seen)])
    low = min(feature.low, feature.step) if feature.low > 0 else feature.low
    high = feature.high + REACH * feature.span if feature.dtype in (np.float64, np.int64) else feature.high
    ends = np.unique([*seen[np.isnan(seen)], *feature.special, low, feature.low, feature.high, high])
    return np.append(ends, np.random.default_rng(0).permutation(np.setdiff1d(seen[np.isfinite(seen)], ends)))[:most]


def _as_rows(values: Sequence[Floats]) -> Floats:
    count = max(map(len, values))
    return np.column_stack([np.resize(one, count) for one in values])


def _with(known: Probed, values: Floats, columns: Floats) -> Probed:
    if not len(values):
        return known
    merged, firsts = np.unique(np.append(known.values, values), return_index=True)
    return Probed(merged, known.own, np.vstack([known.columns, columns[: len(values), known.own]])[firsts])


def _between(known: Probed, feature: Feature, edges: Mapping[int, Floats], *, evenly: bool) -> Floats:
    """Values to probe next: on either side of where a straight line puts each threshold, and then also evenly."""
    if not feature.numeric:
        return np.empty(0)
    values, is_whole = known.values, feature.step >= 1 and getattr(feature.dtype, "kind", "O") != "f"
    on_line = np.isfinite(feature.on_line(values))
    least = 1 if is_whole else 3 * HAIR * (np.abs(values[1:]) + feature.span)
    is_open = known.differ(edges) & (np.diff(values) > least) & on_line[1:] & on_line[:-1]
    if not is_open.any():
        return np.empty(0)
    found = [np.linspace(values[:-1][is_open], values[1:][is_open], MARKS_A_GAP * evenly).ravel()]
    for column, inner in zip(known.own.tolist(), known.columns[on_line].T, strict=True):
        if column in edges:
            order = np.argsort(inner, kind="stable")[: np.isfinite(inner).sum()]
            guesses = np.interp(edges[column], inner[order], values[on_line][order]) if len(order) else values[:0]
            hair = 0.75 if is_whole else HAIR * (np.abs(guesses) + feature.span)
            found += [guesses - hair, guesses + hair, feature.snap(guesses)]
    new = np.setdiff1d(np.concatenate(found).round() if is_whole else np.concatenate(found), values)
    return np.asarray(new[np.append(is_open, False)[values.searchsorted(new) - 1]])
