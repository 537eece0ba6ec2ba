"""What advice may do to a feature, or to a quantity computed from several."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Any, Literal

import numpy as np

from explain_engine.errors import ExplainError, check_choice
from explain_engine.features.feature import Floats, Mask
from explain_engine.features.schema import Schema

Change = Literal["any", "up", "down", "never"]


@dataclass(frozen=True)
class Limit:
    change: Change = "any"
    low: float | None = None
    high: float | None = None
    step: float | None = None
    """Advised numbers are multiples of it."""
    never: tuple[Any, ...] = ()
    """Levels that are never advised."""

    def __post_init__(self) -> None:
        check_choice("change", self.change, ("any", "up", "down", "never"))
        if self.step is not None and self.step <= 0:
            raise ExplainError(f"A step must be above 0, not {self.step}.")
        object.__setattr__(self, "never", (self.never,) if isinstance(self.never, str) else tuple(self.never))

    def __and__(self, other: "Limit") -> "Limit":
        """Both at once."""
        changes = {self.change, other.change} - {"any"}
        return Limit(
            change="never" if len(changes) > 1 else (self.change if self.change != "any" else other.change),
            low=max((low for low in (self.low, other.low) if low is not None), default=None),
            high=min((high for high in (self.high, other.high) if high is not None), default=None),
            step=other.step or self.step,
            never=tuple(dict.fromkeys(self.never + other.never)),
        )

    def allows(self, new: Floats, now: float) -> Mask:
        """Whether a quantity may go from `now` to each of `new`, by direction and range."""
        # Rounding must not make 7,000 / 35 look higher than 8,000 / 40.
        slack = 1e-12 * abs(now) if np.isfinite(now) else 0.0
        allowed = ~np.isnan(new)
        if self.change in ("up", "never"):
            allowed &= ~(new < now - slack)
        if self.change in ("down", "never"):
            allowed &= ~(new > now + slack)
        if self.low is not None:
            allowed &= new >= self.low
        if self.high is not None:
            allowed &= new <= self.high
        return allowed

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)


def as_limits(limits: Mapping[str, Limit | Mapping[str, Any]] | None) -> dict[str, Limit]:
    return {key: limit if isinstance(limit, Limit) else Limit(**limit) for key, limit in (limits or {}).items()}


def combined(first: Mapping[str, Limit], second: Mapping[str, Limit]) -> dict[str, Limit]:
    return {key: first.get(key, Limit()) & second.get(key, Limit()) for key in {**first, **second}}


def check_limits(limits: Mapping[str, Limit], schema: Schema) -> None:
    for feature in schema:
        limit = limits.get(feature.name, Limit())
        if not feature.ordered and limit.change in ("up", "down"):
            raise ExplainError(f"{feature.name!r} cannot go {limit.change}: give the order of its levels in `levels`.")
        if not feature.numeric and (limit.low, limit.high, limit.step) != (None, None, None):
            raise ExplainError(f"{feature.name!r} is not a number, so it has no range or step. Use `never`.")
        for level in limit.never if feature.levels is not None else ():
            check_choice(f"level of {feature.name!r}", level, feature.levels or ())
