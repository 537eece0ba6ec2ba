"""What a generator says of itself, which is all that options need to know of one."""

from dataclasses import dataclass
from typing import ClassVar, Protocol

from explain_engine.sampling.sampler import Data
from explain_engine.scopes.scope import Kind


@dataclass(frozen=True, kw_only=True)
class Design:
    """A generator in the framework's terms."""

    format: str
    proxy: str | None = None
    """The simple model that is fitted to the samples. None if they are combined directly."""
    criteria: tuple[str, ...] = ()
    constraints: tuple[str, ...] = ()
    delivery: str | None = None
    """The step from the proxy to the explanation. None if the proxy is the explanation."""
    iterative: bool = False
    """Whether what it asks the model next depends on the answers so far."""
    steers: bool = False
    """Whether it tells the sampler which conditions the next rows must meet."""
    recombines: bool = False
    """Whether it makes new rows out of those that it draws."""
    scopes: tuple[Kind, ...] = ("point",)
    data: tuple[Data, ...] = ("table",)


class HasDesign(Protocol):
    """Any `Generator`. An explanation records its options, so options cannot depend on what makes explanations."""

    design: ClassVar[Design]
