"""The variables of a local linear model. Each belongs to one feature, and is 0 at the point."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Annotated

import numpy as np
import pandas as pd
from pydantic import Field

from explain_engine.features.feature import Feature, Floats, differs
from explain_engine.features.tables import named
from explain_engine.scopes.scope import Scope

ROWS_FOR_KNOTS = 600

Pieces = Annotated[int, Field(ge=1, le=50)]
"""About how many variables a feature gets. With 1, a number has one slope and a level is kept or not."""


@dataclass(frozen=True, eq=False)
class Terms:
    """One feature's variables: a ramp between each two knots of a number, and a flag for each of some levels."""

    position: int
    feature: Feature
    own: float
    knots: Floats
    flags: Floats
    """For a level, the first flag is raised by every value but the point's."""

    @classmethod
    def of(cls, scope: Scope, position: int, codes: Floats, pieces: int) -> "Terms":
        feature = scope.schema[position]
        codes, own = feature.on_line(codes), float(feature.on_line(scope.point[position]))
        others = np.sort(codes[differs(codes, own)][:ROWS_FOR_KNOTS])
        if not feature.numeric:
            levels, counts = np.unique(others, return_counts=True)
            return cls(position, feature, own, others[:0], levels[np.argsort(-counts, kind="stable")[:pieces]])
        known = others[np.isfinite(others)]
        knots = np.append(known[np.linspace(0, len(known) - 1, pieces + 1).astype(int)] if len(known) else [], own)
        knots = np.unique(knots[np.isfinite(knots)])
        blank = np.isnan(own) or len(known) < len(others)
        return cls(
            position, feature, own, knots[[0, -1]] if len(knots) > 2 > pieces else knots, np.full(blank + 0, np.nan)
        )

    def __len__(self) -> int:
        return max(0, len(self.knots) - 1) + len(self.flags)

    def fill(self, values: Floats, codes: Floats) -> None:
        """Write one line of `values` for each variable."""
        if not self.feature.numeric:
            values[:1] = differs(codes, self.own)
            for line, level in zip(values[1:], self.flags[1:], strict=True):
                line[:] = np.isnan(codes) if np.isnan(level) else codes == level
            return
        codes = self.feature.on_line(codes)
        if len(self.flags):
            values[-1] = np.isfinite(codes) != np.isfinite(self.own)
        if len(self.knots) > 1:
            own = self.own if np.isfinite(self.own) else self.knots[0]
            low, high = self.knots[:-1, None], self.knots[1:, None]
            ramps = values[: len(low)]
            np.clip(np.where(np.isfinite(codes), codes, own), low, high, out=ramps)
            ramps -= np.clip(own, low, high)
            ramps /= high - low


class Basis:
    """All the variables, after a first one that is always 1."""

    def __init__(self, scope: Scope, rows: Floats, pieces: int) -> None:
        pieces = 1 if scope.schema.textual else pieces
        terms = (Terms.of(scope, j, rows[:, j], pieces) for j in scope.schema.positions(None))
        self._terms = [one for one in terms if len(one)]
        self._width = len(scope.schema)
        self.owners = np.array([-1, *(one.position for one in self._terms for _ in range(len(one)))])
        """By variable, the position of its feature."""

    def values(self, rows: Floats) -> Floats:
        """By variable and row."""
        values, at = np.ones((len(self.owners), len(rows))), 1
        columns = np.ascontiguousarray(rows.T)
        for one in self._terms:
            one.fill(values[at : at + len(one)], columns[one.position])
            at += len(one)
        return values

    def read(self, frame: pd.DataFrame) -> Floats:
        frame, rows = named(frame), np.zeros((len(frame), self._width))
        for one in self._terms:
            rows[:, one.position] = one.feature.read(frame)
        return self.values(rows)

    def by_feature(self, entries: Floats) -> Floats:
        """By variable and feature, each variable's entry in the column of its feature."""
        return np.asarray((self.owners[:, None] == np.arange(self._width)) * entries[:, None])


@dataclass(frozen=True, eq=False)
class LinearProxy(ABC):
    """A model that is fitted on a basis's variables, and can be called on the features."""

    basis: Basis

    def __call__(self, frame: pd.DataFrame) -> Floats:
        return self.predict(self.basis.read(frame))

    @abstractmethod
    def predict(self, values: Floats) -> Floats:
        """Estimate each row's score from its variables."""
