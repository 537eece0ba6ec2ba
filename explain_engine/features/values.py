"""Values as they enter the engine (points) and as they leave it (strict JSON)."""

import math
from collections.abc import Mapping, Sequence
from datetime import datetime
from decimal import Decimal
from typing import Any

import numpy as np
import pandas as pd

from explain_engine.errors import ExplainError
from explain_engine.features.tables import as_data_frame, named

Point = pd.DataFrame | pd.Series | Mapping[Any, Any] | str | np.ndarray
Rows = pd.DataFrame | Point | Sequence[Point]


def as_record(point: Point) -> dict[str, Any]:
    """A point's values by name, with None for a missing one."""
    if isinstance(point, str):
        return {"text": str(point)}
    is_a_list_of_values = isinstance(point, list | tuple) and len(point) > 0
    point = as_data_frame(np.array(point, object) if is_a_list_of_values else point)
    if isinstance(point, pd.DataFrame):
        if len(point) != 1:
            raise ExplainError(f"A point is one row, but this DataFrame has {len(point)}.")
        return as_record(dict(zip(map(str, point.columns), point.to_numpy(object)[0], strict=True)))
    if not isinstance(point, pd.Series | Mapping):
        raise ExplainError(f"A point is one row of a table, a Series, a dict or a text, not {type(point).__name__}.")
    return {str(name): native(value) for name, value in point.items()}


def as_frame(rows: Rows) -> pd.DataFrame:
    """A table, a list of points, or one point."""
    rows = as_data_frame(rows)
    if not isinstance(rows, pd.DataFrame):
        many = isinstance(rows, Sequence) and not isinstance(rows, str)
        rows = pd.DataFrame([as_record(point) for point in (rows if many else [rows])])
    if not len(rows):
        raise ExplainError("A group or a background needs at least one row.")
    return named(rows)


def native(value: Any) -> Any:
    if type(value) in (str, int, bool) or (type(value) is float and not math.isnan(value)):
        return value
    if pd.api.types.is_scalar(value) and pd.isna(value):
        return None
    if isinstance(value, Decimal):
        return float(value)
    return value.item() if isinstance(value, np.number | np.bool_ | np.str_) else value


def in_words(value: Any) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, float):
        return f"{value:.12g}"
    if isinstance(value, datetime):
        return str(value).removesuffix(" 00:00:00")
    return "missing" if value is None else str(value)


def to_json(value: Any) -> Any:
    """Dicts, lists and scalars that `json.dumps(..., allow_nan=False)` takes."""
    if value is None or type(value) in (str, int, bool):
        return value
    if hasattr(value, "to_dict"):
        value = named(value).to_dict("records") if isinstance(value, pd.DataFrame) else value.to_dict()
    if isinstance(value, Mapping):
        return {str(key): to_json(item) for key, item in value.items()}
    if isinstance(value, list | tuple | np.ndarray):
        return [to_json(item) for item in value]
    value = native(value)
    if isinstance(value, float) and not math.isfinite(value):
        return None
    return value if value is None or isinstance(value, bool | int | float) else str(value)
