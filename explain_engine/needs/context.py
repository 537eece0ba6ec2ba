"""The highest level: who asks, what for, and about what."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from explain_engine.errors import check_choice
from explain_engine.features.values import Point, as_record

PROFILES = ("technical_expert", "auditor", "domain_expert", "lay_user")
OBJECTIVES = ("improve", "trust", "challenge", "action")
FOCUSES = ("local", "global")


@dataclass(frozen=True)
class Context:
    """Every element may be left out."""

    profile: str | None = None
    """A lay user, unless stated."""
    objective: str | None = None
    """The profile's default, unless stated."""
    focus: str | None = None
    """Local if there is a point, unless stated."""
    point: Point | None = None
    actionable: Sequence[str] | None = None
    """The features that the person can change; all, unless stated."""

    def __post_init__(self) -> None:
        for what, known in (("profile", PROFILES), ("objective", OBJECTIVES), ("focus", FOCUSES)):
            if getattr(self, what) is not None:
                check_choice(what, getattr(self, what), known)
        object.__setattr__(self, "point", None if self.point is None else as_record(self.point))
        object.__setattr__(self, "actionable", as_names(self.actionable))

    def to_dict(self) -> dict[str, Any]:
        return dict(vars(self))


def as_names(names: Sequence[str] | None) -> tuple[str, ...] | None:
    if names is None:
        return None
    return (str(names),) if isinstance(names, str | int) else tuple(map(str, names))
