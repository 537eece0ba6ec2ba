"""The features of a model's input, taken together."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, reduce
from typing import Any, ClassVar

import numpy as np
import pandas as pd

from explain_engine.errors import ExplainError, check_choice
from explain_engine.features.dummies import Dummies
from explain_engine.features.feature import Feature, Floats


@dataclass(frozen=True, eq=False)
class Schema:
    textual: ClassVar[bool] = False

    features: tuple[Feature, ...]
    columns: tuple[Any, ...]
    """The labels under which the model knows them, which need not be strings."""

    @classmethod
    def of(
        cls, data: pd.DataFrame, levels: Mapping[str, Sequence[Any]], groups: Mapping[str, Sequence[str]]
    ) -> "Schema":
        """`groups` names the sets of dummy columns that are one feature each."""
        named = data.rename(columns=str)
        if named.columns.has_duplicates:
            raise ExplainError(f"The data has two columns named {named.columns[named.columns.duplicated()][0]!r}.")
        grouped: dict[str, Feature] = {}
        for name, members in groups.items():
            if name in named or grouped.keys() & set(members):
                raise ExplainError(f"The group {name!r} needs a name that no column has, and columns of its own.")
            grouped |= dict.fromkeys(members, Dummies.among(name, members, named))
        features = (grouped.get(name) or Feature.of(name, named[name], levels.get(name)) for name in named.columns)
        schema = cls(tuple({feature.name: feature for feature in features}.values()), tuple(data.columns))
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

    @cached_property
    def _positions(self) -> dict[str, int]:
        return {name: at for at, feature in enumerate(self) for name in (*feature.sources, feature.name)}

    def position(self, name: str) -> int:
        """A dummy column stands for its group."""
        if name not in self._positions:
            check_choice("feature", name, self.names)
        return self._positions[name]

    def positions(self, names: Iterable[str] | None) -> list[int]:
        """In the schema's order. None stands for all."""
        return list(range(len(self))) if names is None else sorted({self.position(name) for name in names})

    def admitting(self, record: Mapping[str, Any]) -> "Schema":
        self._check_complete(record, "point")
        return replace(self, features=tuple(feature.admitting(feature.pick(record)) for feature in self))

    def admitting_all(self, frame: pd.DataFrame) -> "Schema":
        self._check_complete(frame.columns, "table")
        widened = (reduce(type(feature).admitting, feature.values_in(frame), feature) for feature in self)
        return replace(self, features=tuple(widened))

    def encode_record(self, record: Mapping[str, Any]) -> Floats:
        return np.array([feature.code(feature.pick(record)) for feature in self])

    def encode(self, frame: pd.DataFrame) -> Floats:
        frame = frame.rename(columns=str)
        self._check_complete(frame.columns, "table")
        return np.column_stack([feature.read(frame) for feature in self])

    def decode(self, rows: Floats) -> pd.DataFrame:
        columns: dict[str, Any] = {}
        for feature, codes in zip(self.features, np.ascontiguousarray(rows.T), strict=True):
            columns |= feature.write(codes)
        return pd.DataFrame({label: columns[str(label)] for label in self.columns}, copy=False)

    def uniform(self, count: int, rng: np.random.Generator) -> Floats:
        return np.column_stack([feature.uniform(count, rng) for feature in self])

    def distance(self, rows: Floats, origin: Floats) -> Floats:
        """The sum of the features' distances."""
        return np.asarray(sum(map(Feature.distance, self, np.ascontiguousarray(rows.T), origin)))

    def _check_complete(self, names: Iterable[str], what: str) -> None:
        if lacking := sorted(set(map(str, self.columns)) - set(names)):
            raise ExplainError(f"The {what} lacks {', '.join(map(repr, lacking))}.")
