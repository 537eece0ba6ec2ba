"""The features of a model's input, taken together."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from explain_engine.errors import ExplainError, check_choice
from explain_engine.feature import Feature, Floats


@dataclass(frozen=True)
class Schema:
    features: tuple[Feature, ...]
    columns: tuple[Any, ...]
    """The labels under which the model knows them, which need not be strings."""

    @classmethod
    def of(cls, data: pd.DataFrame, levels: Mapping[str, Sequence[Any]]) -> "Schema":
        if not isinstance(data, pd.DataFrame) or data.empty:
            raise ExplainError("The data must be a DataFrame of the population's features, with at least one row.")
        if data.columns.has_duplicates:
            raise ExplainError(f"The data has two columns named {data.columns[data.columns.duplicated()][0]!r}.")
        features = tuple(Feature.of(str(name), column, levels.get(str(name))) for name, column in data.items())
        schema = cls(features, tuple(data.columns))
        schema.positions(levels)
        return schema

    def __iter__(self) -> Iterator[Feature]:
        return iter(self.features)

    def __len__(self) -> int:
        return len(self.features)

    def __getitem__(self, position: int) -> Feature:
        return self.features[position]

    @cached_property
    def names(self) -> tuple[str, ...]:
        return tuple(feature.name for feature in self)

    def position(self, name: str) -> int:
        check_choice("feature", name, self.names)
        return self.names.index(name)

    def positions(self, names: Iterable[str] | None) -> list[int]:
        """In the schema's order. None stands for all."""
        return list(range(len(self))) if names is None else sorted({self.position(name) for name in names})

    def admitting(self, record: Mapping[str, Any]) -> "Schema":
        self._check_complete(record, "point")
        return replace(self, features=tuple(feature.admitting(record[feature.name]) for feature in self))

    def encode_record(self, record: Mapping[str, Any]) -> Floats:
        return np.array([feature.code(record[feature.name]) for feature in self])

    def encode(self, frame: pd.DataFrame) -> Floats:
        frame = frame.rename(columns=str)
        self._check_complete(frame.columns, "table")
        return np.column_stack([feature.encode(frame[feature.name]) for feature in self])

    def decode(self, rows: Floats) -> pd.DataFrame:
        columns = zip(self.columns, self.features, np.ascontiguousarray(rows.T), strict=True)
        return pd.DataFrame({label: feature.decode(codes) for label, feature, codes in columns}, copy=False)

    def distance(self, rows: Floats, origin: Floats) -> Floats:
        """The sum of the features' distances."""
        return np.asarray(sum(feature.distance(rows[:, j], origin[j]) for j, feature in enumerate(self)))

    def _check_complete(self, names: Iterable[str], what: str) -> None:
        if lacking := sorted(set(self.names) - set(names)):
            raise ExplainError(f"The {what} lacks {', '.join(map(repr, lacking))}.")
