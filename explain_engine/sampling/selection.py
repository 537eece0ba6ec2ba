"""Samplers that only select real rows."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.random import Generator as Random

from explain_engine.features.conditions import Condition, satisfy
from explain_engine.features.feature import Floats
from explain_engine.sampling.sampler import Radius, Sampler, Traits
from explain_engine.scopes.scope import Scope

FEWEST_NEIGHBOURS = 50


@dataclass(frozen=True)
class RealRows(Sampler):
    """Realism 3: rows of the population, or of the group if the question is about one."""

    traits = Traits(
        selects=True, random=False, iterative=True, needs_population=True, data=("table", "text"), realism=3
    )

    radius: Radius = 1.0
    """The share of the population, nearest to the point first, that is drawn from."""

    def draw(self, scope: Scope, count: int, rng: Random, within: Sequence[Condition] = ()) -> Floats:
        rows = scope.population if scope.local else scope.subjects
        if scope.local and self.radius < 1:
            rows = scope.nearest(max(FEWEST_NEIGHBOURS, math.ceil(self.radius * len(rows))))
        return _select(rows, scope, count, rng, within)

    def stand_ins(self, scope: Scope, count: int, rng: Random) -> Floats:
        return self.draw(scope, count, rng) if scope.local else _select(scope.population, scope, count, rng, ())


@dataclass(frozen=True, eq=False)
class GivenRows(Sampler):
    """The caller's own rows, such as a background."""

    traits = Traits(selects=True, random=False, iterative=True, data=("table", "text"), realism=3)

    frame: pd.DataFrame

    def draw(self, scope: Scope, count: int, rng: Random, within: Sequence[Condition] = ()) -> Floats:
        return _select(scope.schema.encode(self.frame), scope, count, rng, within)


def _select(rows: Floats, scope: Scope, count: int, rng: Random, within: Sequence[Condition]) -> Floats:
    meeting = np.flatnonzero(satisfy(within, rows, scope.schema))
    return np.asarray(rows[rng.permutation(meeting)[:count]])
