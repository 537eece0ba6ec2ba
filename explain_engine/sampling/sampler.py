"""What a generator may ask of any sampler."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, ClassVar, Literal

from numpy.random import Generator as Random
from pydantic import Field

from explain_engine.features.conditions import Condition
from explain_engine.features.feature import Floats
from explain_engine.scopes.scope import Scope
from explain_engine.text.pieces import Unit

Data = Literal["table", "text"]
Radius = Annotated[float, Field(gt=0, le=1)]


@dataclass(frozen=True, kw_only=True)
class Traits:
    selects: bool = False
    """True if it only selects real rows, false if it makes new ones by perturbation."""
    random: bool = True
    """False if, given room for them all, it always gives the same rows."""
    iterative: bool = False
    """Whether it honours `within`, so that a generator can come back for the rows that it needs next."""
    needs_population: bool = False
    needs_point: bool = False
    data: tuple[Data, ...] = ("table",)
    unit: Unit = "word"
    """What a feature of a text is."""
    realism: int = 2


class Sampler(ABC):
    traits: ClassVar[Traits] = Traits()

    @abstractmethod
    def draw(self, scope: Scope, count: int, rng: Random, within: Sequence[Condition] = ()) -> Floats:
        """Up to `count` rows in random order. If it is iterative, all of them meet the conditions."""

    def stand_ins(self, scope: Scope, count: int, rng: Random) -> Floats:
        """Rows whose values take the place of the point's, for a generator that chooses itself which give way."""
        return self.draw(scope, count, rng)
