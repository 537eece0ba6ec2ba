"""Values as they enter the engine (points) and as they leave it (strict JSON)."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from explain_engine.errors import ExplainError

Point = pd.DataFrame | pd.Series | Mapping[str, Any]


def as_record(point: Point) -> dict[str, Any]:
    """A point's values by name, with None for a missing one."""
    if isinstance(point, pd.DataFrame):
        if len(point) != 1:
            raise ExplainError(f"A point is one row, but this DataFrame has {len(point)}.")
        return as_record({str(name): column.iloc[0] for name, column in point.items()})
    if not isinstance(point, pd.Series | Mapping):
        raise ExplainError(f"A point is a one-row DataFrame, a Series or a dict, not {type(point).__name__}.")
    return {str(name): native(value) for name, value in point.items()}


def native(value: Any) -> Any:
    if pd.api.types.is_scalar(value) and pd.isna(value):
        return None
    return value.item() if isinstance(value, np.number | np.bool_ | np.str_) else value


def to_json(value: Any) -> Any:
    """Dicts, lists and scalars that `json.dumps(..., allow_nan=False)` takes."""
    if hasattr(value, "to_dict"):
        value = value.to_dict("records") if isinstance(value, pd.DataFrame) else value.to_dict()
    if isinstance(value, Mapping):
        return {str(key): to_json(item) for key, item in value.items()}
    if isinstance(value, list | tuple | np.ndarray):
        return [to_json(item) for item in value]
    value = native(value)
    if isinstance(value, float) and not math.isfinite(value):
        return None
    return value if value is None or isinstance(value, bool | int | float) else str(value)
