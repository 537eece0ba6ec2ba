"""What advice may do to a feature, or to a quantity computed from several."""

from collections.abc import Callable, Mapping
from dataclasses import KW_ONLY, asdict, dataclass
from typing import Any, Literal

import numpy as np

from explain_engine.errors import ExplainError, check_choice
from explain_engine.features.feature import Floats, Mask
from explain_engine.features.schema import Schema

Change = Literal["any", "up", "down", "never"]
ROUNDING = 1e-12
"""Of a value. Rounding must not make 7,000 / 35 look higher than 8,000 / 40."""


@dataclass(frozen=True)
class Limit:
    """`low`, `high` and `never` bound a feature's new value, and let the present one stay whatever it is.

    `at_least`, `at_most` and `none_of` are required of every alternative: a present value that breaks them must change.
    """

    change: Change = "any"
    low: float | None = None
    high: float | None = None
    step: float | None = None
    """Advised numbers are multiples of it."""
    never: tuple[Any, ...] = ()
    """Levels that are never advised."""
    _: KW_ONLY
    at_least: float | None = None
    at_most: float | None = None
    none_of: tuple[Any, ...] = ()
    wait: float | None = None
    """For a number that only time changes: the days that one unit takes. Shorter waits are advised first."""

    def __post_init__(self) -> None:
        check_choice("change", self.change, ("any", "up", "down", "never"))
        if self.step is not None and self.step <= 0:
            raise ExplainError(f"A step must be above 0, not {self.step}.")
        for name in ("never", "none_of"):
            levels = getattr(self, name)
            object.__setattr__(self, name, (levels,) if isinstance(levels, str) else tuple(levels))

    def __and__(self, other: "Limit") -> "Limit":
        """Both at once."""
        changes = {self.change, other.change} - {"any"}
        return Limit(
            change="never" if len(changes) > 1 else (self.change if self.change != "any" else other.change),
            low=_stricter(max, self.low, other.low),
            high=_stricter(min, self.high, other.high),
            step=other.step or self.step,
            never=tuple(dict.fromkeys(self.never + other.never)),
            at_least=_stricter(max, self.at_least, other.at_least),
            at_most=_stricter(min, self.at_most, other.at_most),
            none_of=tuple(dict.fromkeys(self.none_of + other.none_of)),
            wait=other.wait or self.wait,
        )

    def allows(self, new: Floats, now: float) -> Mask:
        """Whether a quantity may go from `now` to each of `new`, by direction and range."""
        slack = ROUNDING * abs(now) if np.isfinite(now) else 0.0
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

    def within_required_bounds(self, values: Floats) -> Mask:
        """Whether each value keeps to `at_least` and `at_most`. A missing value keeps to neither."""
        within = np.ones(len(values), bool)
        if self.at_least is not None:
            within &= values >= self.at_least - ROUNDING * abs(self.at_least)
        if self.at_most is not None:
            within &= values <= self.at_most + ROUNDING * abs(self.at_most)
        return within

    def to_dict(self) -> dict[str, Any]:
        """What is required, and a wait, appear only if they are set."""
        fields = asdict(self)
        unset = [name for name in ("at_least", "at_most", "none_of", "wait") if fields[name] in (None, ())]
        return {name: value for name, value in fields.items() if name not in unset}


def as_limits(limits: Mapping[Any, Limit | Mapping[str, Any]] | None) -> dict[str, Limit]:
    return {str(key): limit if isinstance(limit, Limit) else Limit(**limit) for key, limit in (limits or {}).items()}


def combined(first: Mapping[str, Limit], second: Mapping[str, Limit]) -> dict[str, Limit]:
    return {key: first.get(key, Limit()) & second.get(key, Limit()) for key in {**first, **second}}


def check_limits(limits: Mapping[str, Limit], schema: Schema) -> None:
    for feature in schema:
        limit = limits.get(feature.name, Limit())
        if not feature.ordered and limit.change in ("up", "down"):
            raise ExplainError(f"{feature.name!r} cannot go {limit.change}: give the order of its levels in `levels`.")
        if not feature.numeric and (limit.low, limit.high, limit.step) != (None, None, None):
            raise ExplainError(f"{feature.name!r} is not a number, so it has no range or step. Use `never`.")
        if not feature.numeric and (limit.at_least, limit.at_most) != (None, None):
            raise ExplainError(f"{feature.name!r} is not a number, so it has no least or most. Use `none_of`.")
        for level in (*limit.never, *limit.none_of) if feature.levels is not None else ():
            check_choice(f"level of {feature.name!r}", level, feature.levels or ())
    for key, limit in limits.items():
        if limit.none_of and key not in schema.names:
            raise ExplainError(f"{key!r} is no feature, so it has no levels for `none_of`.")


def _stricter(choose: Callable[[float, float], float], first: float | None, second: float | None) -> float | None:
    if first is None or second is None:
        return second if first is None else first
    return choose(first, second)
