"""A population from a caller's table, or from a schema that takes its place."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from explain_engine.errors import ExplainError
from explain_engine.features import dummies
from explain_engine.features.feature import Floats
from explain_engine.features.schema import Schema
from explain_engine.features.tables import named
from explain_engine.scopes.population import Tabular


def is_a_list_of_texts(data: Any) -> bool:
    return isinstance(data, pd.Series | list | tuple) or (getattr(data, "ndim", 2) == 1 and data.dtype.kind in "OU")


def tabular(
    data: Any,
    schema: Mapping[Any, Sequence[Any]] | None,
    limited: Collection[str],
    seed: int,
    *,
    levels: Mapping[Any, Sequence[Any]],
    groups: Mapping[Any, Sequence[Any]] | None,
    special: Mapping[Any, Sequence[float]] | None,
    weights: Floats | None = None,
) -> Tabular:
    levels = {str(name): order for name, order in levels.items()}
    groups = groups and {str(name): list(map(str, members)) for name, members in groups.items()}
    special = special and {str(name): np.atleast_1d(codes).tolist() for name, codes in special.items()}
    if schema:
        if data is not None and len(data):
            raise ExplainError("Give the data or a schema, not both.")
        spanning = _outline(schema)
        numbered = {name: values for name, values in schema.items() if isinstance(values, list)}
        ordered = {str(name): sorted(values) for name, values in numbered.items() if spanning[name].dtype.kind in "if"}
        return Tabular(spanning[:0], Schema.of(spanning, {**ordered, **levels}, groups or {}, special or {}), seed)
    if not isinstance(data, pd.DataFrame) or data.empty:
        raise ExplainError(
            "The data must be a DataFrame of the population's features, or an array. With no rows, give a `schema`."
        )
    if groups is None:
        # A column that the caller has said something about is a feature in their eyes.
        groups = dummies.detect(named(data), {*levels, *limited})
    return Tabular(data, Schema.of(data, levels, groups, special), seed, weights)


def _outline(schema: Mapping[str, Sequence[Any]]) -> pd.DataFrame:
    """A few rows that span a schema, in which a tuple (low, high) is a number and a list holds levels."""
    for name, values in schema.items():
        is_range = isinstance(values, tuple) and len(values) == 2 and all(isinstance(v, int | float) for v in values)
        if not (is_range or (isinstance(values, list) and values)):
            raise ExplainError(f"In a schema, {name!r} needs a range (low, high) or a list of levels, not {values!r}.")
    length = max(3, *map(len, schema.values()))
    columns = {}
    for name, values in schema.items():
        if isinstance(values, tuple) and any(isinstance(end, float) for end in values):
            # A value with many digits, so that (0.0, 1.0) is not taken for a column of whole numbers.
            values = (*values, values[0] + (values[1] - values[0]) / np.pi)
        columns[name] = [values[at % len(values)] for at in range(length)]
    return pd.DataFrame(columns)
