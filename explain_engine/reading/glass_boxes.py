"""InterpretML's explainable boosting machines, each of whose terms is a table over one or two binned features."""

from __future__ import annotations

from typing import Any

import numpy as np
import pandas as pd

from explain_engine.reading.structures import Reading, Unreadable, as_matrix, joined, symmetric_tree


def read_ebm(model: Any) -> Reading:
    """A term becomes a tree that asks for the binary digits of its bins."""
    if not hasattr(model, "term_scores_"):
        raise Unreadable("the model can only be called")
    trees = []
    asked: dict[tuple[int, int, int], int] = {}
    for features, scores in zip(model.term_features_, model.term_scores_):
        depths = [int(size - 1).bit_length() for size in scores.shape[: len(features)]]
        padding = [(0, 2**depth - size) for depth, size in zip(depths, scores.shape)]
        leaves = np.pad(scores, padding + [(0, 0)] * (scores.ndim - len(features))).reshape(2 ** sum(depths), -1)
        binnings = [(j, min(len(features), len(model.bins_[j])) - 1) for j in features]
        digits = [(*binning, digit) for binning, depth in zip(binnings, depths) for digit in reversed(range(depth))]
        trees.append(symmetric_tree([asked.setdefault(one, len(asked)) for one in digits], leaves))

    def columns(rows: Any) -> Any:
        table = pd.DataFrame(rows)
        table = table[model.feature_names_in_] if set(model.feature_names_in_) <= set(table.columns) else table
        bins = {(j, level): _bins(table.iloc[:, j], model.bins_[j][level]) for j, level in {one[:2] for one in asked}}
        return np.column_stack([bins[j, level] >> digit & 1 for j, level, digit in asked]).astype(np.uint8)

    margins = getattr(model, "decision_function", model.predict)
    return Reading(joined(trees), columns, lambda rows: as_matrix(margins(rows)))


def _bins(column: Any, binning: Any) -> Any:
    """The first bin is for a missing value, and the last for an unknown level."""
    if isinstance(binning, dict):
        spelt = {
            one: binning.get(str(one), binning.get(_as_number(one), max(binning.values()) + 1))
            for one in column.dropna().unique()
        }
        return np.where(column.isna(), 0, column.astype(object).map(spelt).fillna(0)).astype(int)
    values = as_matrix(column)[:, 0]
    return np.where(np.isnan(values), 0, np.searchsorted(binning, values, "right") + 1)


def _as_number(level: Any) -> str | None:
    return str(float(level)) if isinstance(level, (int, np.integer)) else None
