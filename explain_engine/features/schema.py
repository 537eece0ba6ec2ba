"""The features of a model's input, taken together."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, reduce
from operator import is_
from typing import Any, ClassVar, TypeVar

import numpy as np
import pandas as pd

from explain_engine.errors import ExplainError, check_choice
from explain_engine.features.dummies import Dummies
from explain_engine.features.feature import Feature, Floats
from explain_engine.features.kinds import feature_of
from explain_engine.features.tables import named

MANY_LEVELS = 100

Labelled = TypeVar("Labelled", pd.DataFrame, Mapping[str, Any])


@dataclass(frozen=True, eq=False)
class Schema:
    textual: ClassVar[bool] = False

    features: tuple[Feature, ...]
    columns: tuple[Any, ...]
    """The labels under which the model knows them, which need not be strings."""

    @classmethod
    def of(
        cls,
        data: pd.DataFrame,
        levels: Mapping[str, Sequence[Any]],
        groups: Mapping[str, Sequence[str]],
        special: Mapping[str, Sequence[float]] | None = None,
    ) -> "Schema":
        """`groups` names the sets of dummy columns that are one feature each. Without `special`, codes are detected."""
        table = named(data)
        if table.columns.has_duplicates:
            raise ExplainError(f"The data has two columns named {table.columns[table.columns.duplicated()][0]!r}.")
        grouped: dict[str, Feature] = {}
        for name, members in groups.items():
            if name in table or grouped.keys() & set(members):
                raise ExplainError(f"The group {name!r} needs a name that no column has, and columns of its own.")
            grouped |= dict.fromkeys(members, Dummies.among(name, members, table))
        features = (
            grouped.get(name)
            or feature_of(name, table[name], levels.get(name), None if special is None else special.get(name, ()))
            for name in table.columns
        )
        schema = cls(tuple({feature.name: feature for feature in features}.values()), tuple(data.columns))
        schema.positions([*levels, *(special or ())])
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
    def width(self) -> int:
        """The columns of a row once a model has made one of each level of a feature that has very many."""
        return sum(count if (count := len(one.levels or ())) > MANY_LEVELS else 1 for one in self)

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

    def labelled(self, rows: Labelled) -> Labelled:
        """Give a point or a table that came as an array the names of the columns, by position."""
        names, positions = list(map(str, self.columns)), list(map(str, range(len(self.columns))))
        if list(rows) != positions or set(names) == set(positions):
            return rows
        if isinstance(rows, pd.DataFrame):
            return rows.set_axis(names, axis=1)
        return dict(zip(names, rows.values(), strict=True))

    def admitting(self, record: Mapping[str, Any]) -> "Schema":
        self._check_complete(record, "point")
        widened = tuple(feature.admitting(feature.pick(record)) for feature in self)
        return self if all(map(is_, widened, self)) else replace(self, features=widened)

    def admitting_all(self, frame: pd.DataFrame) -> "Schema":
        self._check_complete(frame.columns, "table")
        widened = (reduce(type(feature).admitting, feature.values_in(frame), feature) for feature in self)
        return replace(self, features=tuple(widened))

    def encode_record(self, record: Mapping[str, Any]) -> Floats:
        return np.array([feature.code(feature.pick(record)) for feature in self])

    def encode(self, frame: pd.DataFrame) -> Floats:
        frame = named(frame)
        self._check_complete(frame.columns, "table")
        return np.column_stack([feature.read(frame) for feature in self])

    def decode(self, rows: Floats) -> pd.DataFrame:
        if self._is_all_floats:  # as one block, which is much quicker to make and to use when there are many
            return pd.DataFrame(np.array(rows), columns=self._labels, copy=False)
        columns: dict[str, Any] = {}
        for feature, codes in zip(self.features, np.ascontiguousarray(rows.T), strict=True):
            columns |= feature.write(codes)
        return pd.DataFrame({label: columns[str(label)] for label in self.columns}, copy=False)

    @cached_property
    def _is_all_floats(self) -> bool:
        return all(type(one) is Feature and one.numeric and one.dtype == np.dtype(float) for one in self)

    @cached_property
    def _labels(self) -> pd.Index:
        labels: pd.Index = pd.Index(self.columns)
        return labels

    def uniform(self, count: int, rng: np.random.Generator) -> Floats:
        return np.column_stack([feature.uniform(count, rng) for feature in self])

    def distance(self, rows: Floats, origin: Floats) -> Floats:
        """The sum of the features' distances."""
        return np.asarray(sum(map(Feature.distance, self, np.ascontiguousarray(rows.T), origin)))

    def _check_complete(self, names: Iterable[str], what: str) -> None:
        if lacking := sorted(set(map(str, self.columns)) - set(names)):
            raise ExplainError(f"The {what} lacks {', '.join(map(repr, lacking))}.")
