"""A population whose rows count unequally, as in a survey."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from explain_engine.errors import ExplainError, check_choice
from explain_engine.features.feature import Floats


def without_weights(data: Any, weights: Any) -> tuple[pd.DataFrame, Floats]:
    """Part the table from its weights, which are a column's name or a number for each row. Rows of no weight go."""
    if not isinstance(data, pd.DataFrame) or data.empty:
        raise ExplainError("`weights` are for the rows of a table.")
    if pd.api.types.is_scalar(weights):
        check_choice("column of weights", weights, data.columns)
        data, weights = data.drop(columns=weights), data[weights]
    elif isinstance(weights, pd.Series) and weights.index.is_unique and set(weights.index) == set(data.index):
        weights = weights.reindex(data.index)
    given = np.asarray(pd.to_numeric(np.ravel(weights), errors="coerce"), float)
    if len(given) != len(data):
        raise ExplainError(f"There are {len(given):,} weights for {len(data):,} rows.")
    if not (np.isfinite(given).all() and (given >= 0).all() and given.any()):
        raise ExplainError("Each weight must be a number of at least 0, and some must be more.")
    return data[given > 0], given[given > 0]


def drawn_by(weights: Floats, most: int, seed: int) -> NDArray[np.intp]:
    """Rows' positions, each as often as its weight. Where that gives too many or fractions, `most` in proportion."""
    if not (weights % 1).any() and weights.sum() <= most:
        return np.repeat(np.arange(len(weights)), weights.astype(int))
    marks = (np.arange(most) + np.random.default_rng(seed).random()) / most
    return np.asarray((weights.cumsum() / weights.sum()).searchsorted(marks).clip(max=len(weights) - 1))
