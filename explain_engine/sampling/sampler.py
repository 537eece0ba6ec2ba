"""What a generator may ask of any sampler."""

from collections.abc import Sequence
from typing import Protocol

from numpy.random import Generator

from explain_engine.conditions import Condition
from explain_engine.feature import Floats
from explain_engine.scope import Scope


class Sampler(Protocol):
    @property
    def selects(self) -> bool:
        """True if it only selects real rows, false if it makes new ones by perturbation."""

    def draw(self, scope: Scope, count: int, rng: Generator, within: Sequence[Condition] = ()) -> Floats:
        """Up to `count` rows, in random order, all of which meet the conditions."""
