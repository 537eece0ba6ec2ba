"""Samplers that only select real rows."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd
from numpy.random import Generator

from explain_engine.conditions import Condition, satisfy
from explain_engine.feature import Floats
from explain_engine.scope import Scope

FEWEST_NEIGHBOURS = 50


@dataclass(frozen=True)
class RealRows:
    """Realism 3: rows of the population."""

    radius: float = 1.0
    """The share of the population, nearest to the point first, that is drawn from."""
    selects = True

    def draw(self, scope: Scope, count: int, rng: Generator, within: Sequence[Condition] = ()) -> Floats:
        rows = scope.population
        if scope.local and self.radius < 1:
            rows = scope.nearest[: max(FEWEST_NEIGHBOURS, math.ceil(self.radius * len(rows)))]
        return _select(rows, scope, count, rng, within)


@dataclass(frozen=True, eq=False)
class GivenRows:
    """The caller's own rows, such as a background."""

    frame: pd.DataFrame
    selects = True

    def draw(self, scope: Scope, count: int, rng: Generator, within: Sequence[Condition] = ()) -> Floats:
        return _select(scope.schema.encode(self.frame), scope, count, rng, within)


def _select(rows: Floats, scope: Scope, count: int, rng: Generator, within: Sequence[Condition]) -> Floats:
    if within:
        rows = rows[satisfy(within, rows, scope.schema)]
    return rows[rng.permutation(len(rows))[:count]]
