"""Which features the model uses, and which of them only together."""

from dataclasses import dataclass
from typing import Any

from explain_engine.results.explanation import Explanation


@dataclass(frozen=True)
class Group:
    features: tuple[str, ...]
    """One, or several that interact."""
    strength: float

    def to_dict(self) -> dict[str, Any]:
        return dict(vars(self))

    def __str__(self) -> str:
        return " × ".join(self.features)


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Interactions(Explanation):
    format = "interactions"

    groups: tuple[Group, ...]
    """The strongest first."""
    measure: str
    """What a strength is."""

    @property
    def size(self) -> int:
        return len(self.groups)

    @property
    def features(self) -> list[str]:
        return list(dict.fromkeys(name for group in self.groups for name in group.features))

    def _content(self) -> dict[str, Any]:
        return {"groups": self.groups, "measure": self.measure}

    def _lines(self) -> list[str]:
        lines = [f"{group.strength:.3f}  {group}" for group in self.groups]
        return [f"By {self.measure}:", *lines] if lines else ["No feature stands out, alone or with others."]
