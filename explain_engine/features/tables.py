"""Tables of any kind as DataFrames, and back again for a model that takes the kind that it was given."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from explain_engine.errors import ExplainError
from explain_engine.reading.kinds import names_of

MOST_DENSE_CELLS = 200_000_000


def as_data_frame(table: Any) -> Any:
    """Convert a NumPy, sparse or polars table. Anything else is given back as it is."""
    if hasattr(table, "toarray"):
        if np.prod(table.shape, dtype=float) > MOST_DENSE_CELLS:
            raise ExplainError(f"A sparse table can have at most {MOST_DENSE_CELLS:,} cells, zeros included.")
        table = table.toarray()
    if isinstance(table, np.ndarray):
        if table.ndim > 2:
            raise ExplainError(f"A table has rows and columns, but this array has {table.ndim} dimensions.")
        return pd.DataFrame(table if table.dtype.names else np.atleast_2d(table)).infer_objects()
    return table.to_pandas() if _is_polars(table) else table


def converter_for(table: Any, model: Any) -> Callable[[pd.DataFrame], Any]:
    """Make what turns a DataFrame into the kind of `table`. An estimator may tell that it takes another."""
    has_names = hasattr(model, "feature_names_in_")
    if hasattr(table, "toarray"):
        return lambda frame: type(table)(frame.to_numpy(table.dtype))
    if isinstance(table, np.ndarray) or (hasattr(model, "n_features_in_") and not has_names and _is_polars(table)):
        if has_names and isinstance(table, np.ndarray) and table.shape[-1] == len(model.feature_names_in_):
            return lambda frame: frame.set_axis(model.feature_names_in_, axis=1)
        return pd.DataFrame.to_numpy
    in_order = _in_order(table.columns, names_of(model))
    if _is_polars(table) and not has_names:
        import polars

        return lambda frame: polars.from_pandas(in_order(frame))
    return in_order


def named(frame: pd.DataFrame) -> pd.DataFrame:
    """The engine knows a column by its label as a text, whatever the label is."""
    if all(type(label) is str for label in frame.columns):
        return frame
    return frame.set_axis([str(label) for label in frame.columns], axis=1)


def _in_order(labels: pd.Index, wanted: Any) -> Callable[[pd.DataFrame], pd.DataFrame]:
    """LightGBM would take columns by position whatever their names, and writes a space in one as an underscore."""
    spelt = {str(label).replace(" ", "_"): label for label in labels}
    order = [spelt.get(str(name).replace(" ", "_")) for name in wanted]
    return (lambda frame: frame) if None in order or order in ([], list(labels)) else lambda frame: frame[order]


def _is_polars(table: Any) -> bool:
    return type(table).__module__.startswith("polars.") and hasattr(table, "columns")
