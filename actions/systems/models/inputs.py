"""From a person's features to the columns that the model takes."""

from collections.abc import Sequence
from typing import Any

import pandas as pd
from pydantic import BaseModel

from actions.systems.describing.description import Description
from actions.systems.tables.dates import from_days
from explain_engine import Expression


class Input(BaseModel, frozen=True):
    name: str
    """The model's."""
    column: str
    """The feature, dummy or derived column that it is."""
    dtype: str
    spellings: dict[str, Any] = {}
    categories: list[Any] | None = None
    date_format: str | None = None
    """For the dtype "date": how it is written, if the model takes a text and not pandas' own dates."""


class Inputs:
    def __init__(self, inputs: Sequence[Input], description: Description) -> None:
        self._inputs = inputs
        self._derived = {name: Expression(text) for name, text in description.derived.items()}
        self._groups = {name: one for name, one in description.features.items() if one.dummies}
        self._missing = description.model_missing
        self.is_columnwise = all(len(set(one.names)) <= 1 for one in self._derived.values())
        """Whether each of the model's columns comes from one feature."""

    def columns(self, features: pd.DataFrame, *, spelt: bool = True) -> dict[str, pd.Series]:
        """Compute the features' dummies and derived columns, and give them with the features.

        With `spelt`, levels are as the model knows them.
        """
        columns = {str(name): column for name, column in features.items()}
        for name, group in self._groups.items():
            if not features[name].isin([*group.dummies, *filter(None, [group.baseline])]).all():
                raise ValueError(f"{name} has a level for which the model has no column")
            columns |= {dummy: features[name] == level for level, dummy in group.dummies.items()}
        models = columns | {one.column: _spelt(columns[one.column], one) for one in self._inputs if one.spellings}
        for name, expression in self._derived.items():
            columns[name] = models[name] = pd.Series(expression(models), features.index)
        return models if spelt else columns

    def __call__(self, features: pd.DataFrame) -> pd.DataFrame:
        columns = self.columns(features)
        rows = pd.DataFrame({one.name: _cast(columns[one.column], one) for one in self._inputs}, copy=False)
        if self._missing is None:
            return rows
        numbers = rows.select_dtypes("number").items()
        return rows.assign(**{str(name): one.mask(one == self._missing) for name, one in numbers})


def _spelt(column: pd.Series, input: Input) -> pd.Series:
    levels = column.dropna().unique()
    if input.dtype == "str":
        return column.map({level: input.spellings.get(level, level) for level in levels}).astype(column.dtype)
    return column.map({level: float(input.spellings.get(level, level)) for level in levels}).astype(float)


def _cast(column: pd.Series, input: Input) -> pd.Series:
    """Cast a column to the table's dtype, unless a value would be lost: half a month stays half a month."""
    if input.dtype == "date":
        return from_days(column, input.date_format)
    if input.dtype == "object":
        column = column.astype(object).where(column.notna(), float("nan"))
    elif input.dtype != "str" and column.dtype != input.dtype:
        dtype = pd.api.types.pandas_dtype(input.dtype)
        exact = dtype.kind in "iub"
        if not (exact and column.hasnans):
            cast = column.astype(dtype)
            column = cast if not exact or (cast == column).all() else column
    if input.categories is None:
        return column
    unseen = [level for level in column.dropna().unique() if level not in input.categories]
    return column.astype(pd.CategoricalDtype([*input.categories, *unseen]))
