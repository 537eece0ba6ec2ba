"""Samplers that make new rows out of the point, or out of real rows when there is no point."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from explain_engine.conditions import Condition
from explain_engine.feature import Floats
from explain_engine.scope import Scope

UNIFORM_POOL = 2000


@dataclass(frozen=True)
class PopulationValues:
    """Realism 2: some of the point's values give way to those of one real row, which keeps them a real combination."""

    radius: float = 1.0
    """The chance that a value gives way."""
    selects = False

    def draw(self, scope: Scope, count: int, rng: Generator, within: Sequence[Condition] = ()) -> Floats:
        donors = rng.choice(scope.population, count)
        if scope.local:
            rows = np.where(rng.random(donors.shape) < self.radius, donors, scope.point)
        else:
            rows = np.where(rng.random(donors.shape) < 0.5, donors, rng.choice(scope.population, count))
        return _confine(rows, within, scope, rng, lambda j: scope.population[:, j])


@dataclass(frozen=True)
class UniformValues:
    """Realism 1: values from anywhere in each feature's range, all equally likely."""

    radius: float = 1.0
    """The chance that one of the point's values gives way."""
    selects = False

    def draw(self, scope: Scope, count: int, rng: Generator, within: Sequence[Condition] = ()) -> Floats:
        rows = np.column_stack([_uniform(scope, j, count, rng) for j in range(len(scope.schema))])
        if scope.local:
            rows = np.where(rng.random(rows.shape) < self.radius, rows, scope.point)
        return _confine(rows, within, scope, rng, lambda j: _uniform(scope, j, UNIFORM_POOL, rng))


def _uniform(scope: Scope, position: int, count: int, rng: Generator) -> Floats:
    feature = scope.schema[position]
    if feature.levels == ():
        return np.full(count, np.nan)
    half = feature.step / 2
    values = feature.snap(rng.uniform(feature.low - half, feature.high + half, count))
    return np.clip(values, feature.low, feature.high)


def _confine(
    rows: Floats, within: Sequence[Condition], scope: Scope, rng: Generator, values_of: Callable[[int], Floats]
) -> Floats:
    """Replace each value that fails a condition by one that passes."""
    for name in dict.fromkeys(condition.feature.name for condition in within):
        j = scope.schema.position(name)
        pool = np.append(values_of(j), scope.point[j]) if scope.local else values_of(j)
        fails = np.zeros(len(rows), bool)
        for condition in within:
            if condition.feature.name == name:
                pool = pool[condition.holds(pool)]
                fails |= ~condition.holds(rows[:, j])
        if not len(pool):
            return rows[:0]
        rows[fails, j] = rng.choice(pool, int(fails.sum()))
    return rows
