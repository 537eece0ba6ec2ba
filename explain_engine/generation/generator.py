"""What every generator offers."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Annotated, ClassVar

from numpy.random import Generator as Random
from pydantic import Field

from explain_engine.needs.design import Design
from explain_engine.needs.options import Options
from explain_engine.results.explanation import Explanation
from explain_engine.sampling.sampler import Sampler
from explain_engine.scopes.scope import Kind, Scope

Samples = Annotated[int, Field(ge=10, le=100_000)]
Share = Annotated[float, Field(gt=0, le=1)]

ANY_SCOPE: tuple[Kind, ...] = ("point", "group", "population")
MANY_ROWS: tuple[Kind, ...] = ("group", "population")


@dataclass(frozen=True, kw_only=True)
class Generator(ABC):
    """Its fields are the parameters of a method."""

    design: ClassVar[Design]

    max_rows: Annotated[int, Field(ge=500, le=500_000)] = 150_000
    max_calls: Annotated[int, Field(ge=4, le=100)] = 25

    @abstractmethod
    def generate(self, scope: Scope, sampler: Sampler, options: Options, rng: Random) -> Explanation:
        """Draws from the sampler as often as it needs, and keeps to the options and to `scope.budget`."""

    def objection(self, sampler: Sampler) -> str | None:
        """Why it cannot work with this sampler, beyond what its design says."""
        return None
