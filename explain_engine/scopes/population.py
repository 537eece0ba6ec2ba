"""What is known of the model's inputs: real rows, or with none of those, only what a row looks like."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import Any, ClassVar

import numpy as np
import pandas as pd

from explain_engine.features.feature import Floats
from explain_engine.features.schema import Schema
from explain_engine.limits.limit import Limit, check_limits
from explain_engine.model.black_box import BlackBox
from explain_engine.replica.replica import Replicas
from explain_engine.scopes.columns import Columns
from explain_engine.scopes.scope import Scope
from explain_engine.scopes.weights import drawn_by
from explain_engine.text.pieces import Unit

MOST_ROWS = 10_000
STAND_IN_ROWS = 2000


class Population(ABC):
    textual: ClassVar[bool] = False

    def __init__(self, data: pd.DataFrame, seed: int, weights: Floats | None = None) -> None:
        self.empty = not len(data)
        self.notes: dict[str, str] = {}
        self.weighted: tuple[Floats, Floats] | None = None
        """For a table that was given weights: its coded rows, and those."""
        if weights is not None:
            data = data.iloc[drawn_by(weights, MOST_ROWS, seed)]
        if self.empty:
            self.notes["no_population"] = "There are no real rows, so nothing here says how things are among them."
        if len(data) > MOST_ROWS:
            self.notes["subsampled"] = f"{MOST_ROWS:,} of the population's {len(data):,} rows were used."
            data = data.sample(MOST_ROWS, random_state=seed)
        self.frame = data
        """Inputs that the model accepts, and never none."""

    @abstractmethod
    def check(self, limits: Mapping[str, Limit], features: Sequence[str] | None = None) -> None:
        """Refuse limits and names that do not fit these inputs."""

    @abstractmethod
    def with_rows(self, data: pd.DataFrame, seed: int) -> "Population":
        """Another population of the same inputs."""

    @abstractmethod
    def scope(
        self,
        box: BlackBox,
        point: Mapping[str, Any] | None,
        group: pd.DataFrame | None = None,
        others: pd.DataFrame | None = None,
        unit: Unit = "word",
    ) -> Scope:
        """`others` are further rows that the question brings, such as a background."""


class Tabular(Population):
    def __init__(self, data: pd.DataFrame, schema: Schema, seed: int, weights: Floats | None = None) -> None:
        super().__init__(data, seed, weights)
        self.schema, self.weighted = schema, None if weights is None else (schema.encode(data), weights)
        if self.empty:
            self._reference = schema.uniform(STAND_IN_ROWS, np.random.default_rng(seed))
            self.frame = schema.decode(self._reference)
        else:
            self._reference = schema.encode(self.frame)
        # Samplers of any origin get this array, and one that wrote to it would change every later answer.
        self._reference.flags.writeable = False
        self._columns = Columns(schema, self._reference[: 0 if self.empty else None])
        self._replicas: dict[BlackBox, Replicas] = {}

    def check(self, limits: Mapping[str, Limit], features: Sequence[str] | None = None) -> None:
        check_limits(limits, self.schema)
        self.schema.positions(features)

    def with_rows(self, data: pd.DataFrame, seed: int) -> "Tabular":
        levels = {one.name: one.levels for one in self.schema if one.ordered and one.levels is not None}
        groups = {one.name: one.sources for one in self.schema if one.sources != (one.name,)}
        return Tabular(
            data, Schema.of(data, levels, groups, {one.name: one.special for one in self.schema if one.special}), seed
        )

    def scope(
        self,
        box: BlackBox,
        point: Mapping[str, Any] | None,
        group: pd.DataFrame | None = None,
        others: pd.DataFrame | None = None,
        unit: Unit = "word",
    ) -> Scope:
        schema = self.schema if point is None else self.schema.admitting(point)
        unseen = [new.name for new, old in zip(schema, self.schema, strict=True) if new.levels != old.levels]
        for frame in (group, others):
            schema = schema if frame is None else schema.admitting_all(frame)
        real = self._reference[:0] if self.empty else self._reference
        scope = Scope(box, schema, real, point, group, self._reference)
        scope.columns, scope.has_copies = self._columns, self.weighted is not None
        scope.replicas = self._replicas.setdefault(box, Replicas(box, self.schema, self._reference))
        if unseen:
            scope.notes["unseen_value"] = f"No row of the population has the point's {', '.join(unseen)}."
        return scope
