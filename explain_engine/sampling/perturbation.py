"""Samplers that make new rows out of the point, or out of real rows when there is no point."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator as Random

from explain_engine.features.conditions import Condition
from explain_engine.features.feature import Floats
from explain_engine.sampling.sampler import Radius, Sampler, Traits
from explain_engine.scopes.scope import Scope

UNIFORM_POOL = 2000
SPIKE = 0.1


class Perturbation(Sampler):
    """Meets conditions by replacing each value that fails one with a value that passes."""

    def draw(self, scope: Scope, count: int, rng: Random, within: Sequence[Condition] = ()) -> Floats:
        rows = self.perturbed(scope, count, rng)
        for name in dict.fromkeys(condition.feature.name for condition in within):
            j = scope.schema.position(name)
            pool = np.append(self.values(scope, j, rng), scope.point[j] if scope.local else [])
            fails = np.zeros(len(rows), bool)
            for condition in within:
                if condition.feature.name == name:
                    pool = pool[condition.holds(pool)]
                    fails |= ~condition.holds(rows[:, j])
            if not len(pool):
                return rows[:0]
            rows[fails, j] = rng.choice(pool, int(fails.sum()))
        return rows

    @abstractmethod
    def perturbed(self, scope: Scope, count: int, rng: Random) -> Floats: ...

    def values(self, scope: Scope, position: int, rng: Random) -> Floats:
        """Those that one feature takes, as often as it takes them."""
        return scope.reference[:, position]


@dataclass(frozen=True)
class PopulationValues(Perturbation):
    """Realism 2: some of the point's values give way to those of one real row, which keeps them a real combination."""

    traits = Traits(iterative=True, needs_population=True)

    radius: Radius = 1.0
    """The chance that a value gives way."""

    def perturbed(self, scope: Scope, count: int, rng: Random) -> Floats:
        donors = rng.choice(scope.population, count)
        if not scope.local:
            return np.where(rng.random(donors.shape) < 0.5, donors, rng.choice(scope.subjects, count))
        return donors if self.radius == 1 else np.where(rng.random(donors.shape) < self.radius, donors, scope.point)


@dataclass(frozen=True)
class UniformValues(Perturbation):
    """Realism 1: values from anywhere in each feature's range, all equally likely."""

    traits = Traits(iterative=True, realism=1)

    radius: Radius = 1.0
    """The chance that one of the point's values, or of a member of the group, gives way."""

    def perturbed(self, scope: Scope, count: int, rng: Random) -> Floats:
        rows = scope.schema.uniform(count, rng)
        if self.radius == 1 or scope.kind == "population":
            return rows
        return np.where(rng.random(rows.shape) < self.radius, rows, rng.choice(scope.subjects, count))

    def values(self, scope: Scope, position: int, rng: Random) -> Floats:
        return scope.schema[position].uniform(UNIFORM_POOL, rng)


@dataclass(frozen=True)
class Marginals(Perturbation):
    """Each feature on its own: levels by their frequency, and numbers from a kernel density estimate."""

    traits = Traits(iterative=True, needs_population=True)

    def perturbed(self, scope: Scope, count: int, rng: Random) -> Floats:
        real = scope.population if scope.local else scope.subjects
        rows = np.take_along_axis(real, rng.integers(len(real), size=(count, real.shape[1])), axis=0)
        for j, feature in enumerate(scope.schema):
            if feature.numeric:
                # Craven and Shavlik's width, for a feature scaled to its range.
                blurred = rows[:, j] + rng.normal(0, feature.span / np.sqrt(len(real)), count)
                # Where most people have exactly 0, smoothing would give them all small amounts that nobody has.
                values, counts = np.unique(rows[:, j], return_counts=True)
                exact = np.isin(rows[:, j], [*values[counts > SPIKE * count], *feature.special])
                rows[:, j] = np.where(exact, rows[:, j], np.clip(feature.snap(blurred), feature.low, feature.high))
        return rows


@dataclass(frozen=True)
class Masking(Perturbation):
    """The point with some of its values hidden: any number of them is as likely as any other.

    Zero means nothing for a level and is no neutral number, so a hidden value gives way to a real row's. Without a
    population it gives way to a uniform one.
    """

    traits = Traits(iterative=True, needs_point=True)

    radius: Radius = 1.0
    """The largest share of the values that is hidden."""

    def perturbed(self, scope: Scope, count: int, rng: Random) -> Floats:
        # A uniform chance for each row makes the number of hidden values uniform.
        hidden = rng.random((count, len(scope.schema))) < rng.uniform(0, self.radius, (count, 1))
        return np.where(hidden, np.resize(self.stand_ins(scope, count, rng), hidden.shape), scope.point)

    def stand_ins(self, scope: Scope, count: int, rng: Random) -> Floats:
        return scope.reference[rng.permutation(len(scope.reference))[:count]]
