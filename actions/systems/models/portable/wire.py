"""Messages between Askwhy and a model's process. They hold only Python's own types, since the libraries differ."""

from __future__ import annotations

import pickle
from typing import IO, Any

import numpy as np
import pandas as pd

PROTOCOL = 4


def send(stream: IO[bytes], message: Any) -> None:
    pickle.dump(_packed(message), stream, PROTOCOL)
    stream.flush()


def receive(stream: IO[bytes]) -> Any:
    """Raises `EOFError` if the other side has gone."""
    try:
        return _unpacked(pickle.load(stream))
    except pickle.UnpicklingError:
        raise EOFError from None


def _packed(value: Any) -> Any:
    """A tuple is a tag and its parts. Any other sequence becomes a list."""
    if isinstance(value, pd.DataFrame):
        return "frame", _packed(value.columns.tolist()), [_packed_column(column) for _, column in value.items()]
    if isinstance(value, np.ndarray):
        if value.dtype == object:
            return "objects", value.shape, _packed(value.ravel().tolist())
        return "array", value.dtype.str, value.shape, value.tobytes()
    if isinstance(value, dict):
        return {key: _packed(one) for key, one in value.items()}
    if isinstance(value, (list, tuple, set)):
        return [_packed(one) for one in value]
    return value.item() if isinstance(value, np.generic) else None if value is pd.NA else value


def _packed_column(column: pd.Series) -> tuple[Any, ...]:
    if isinstance(column.dtype, pd.CategoricalDtype):
        return "category", _packed(column.cat.codes.to_numpy()), _packed(column.cat.categories.tolist())
    if column.dtype.kind == "O":
        codes, distinct = pd.factorize(np.asarray(column.array))
        return "levels", _packed(codes.astype(np.int32)), _packed(distinct.tolist()), column.dtype != object
    if isinstance(column.dtype, np.dtype):
        return "plain", _packed(column.to_numpy())
    return "extension", _packed(column.to_numpy(float, na_value=np.nan)), str(column.dtype)


def _unpacked(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _unpacked(one) for key, one in value.items()}
    if isinstance(value, list):
        return [_unpacked(one) for one in value]
    if not isinstance(value, tuple):
        return value
    tag, *parts = value
    if tag == "array":
        return np.frombuffer(parts[2], parts[0]).reshape(parts[1]).copy()
    if tag == "objects":
        return np.array(parts[1], object).reshape(parts[0])
    return pd.DataFrame({name: _unpacked_column(*parts[1][at]) for at, name in enumerate(parts[0])}, copy=False)


def _unpacked_column(tag: str, packed: Any, *more: Any) -> Any:
    values = _unpacked(packed)
    if tag == "category":
        return pd.Categorical.from_codes(values, more[0])
    if tag == "levels":
        # From pandas 3 on, texts have a dtype of their own.
        is_text = more[1] and int(pd.__version__.partition(".")[0]) >= 3
        levels = pd.array([*more[0], np.nan], pd.StringDtype("python", np.nan) if is_text else object)
        return pd.Series(levels.take(values), dtype=levels.dtype if is_text else object, copy=False)
    return pd.Series(values).astype(more[0]) if tag == "extension" else values
