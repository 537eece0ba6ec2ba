"""What every explanation has, whatever its format."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, ClassVar

from explain_engine.drawing.notebook import draw
from explain_engine.features.feature import Floats, Mask
from explain_engine.features.values import to_json
from explain_engine.model.meter import Cost
from explain_engine.needs.context import Context
from explain_engine.needs.options import Options
from explain_engine.needs.requirements import Requirements
from explain_engine.scopes.scope import Scope

if TYPE_CHECKING:
    from matplotlib.figure import Figure

EDITION = 3
"""Of the methods. It is raised in a release in which any of them answers otherwise than in the one before."""


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Explanation(ABC):
    format: ClassVar[str]

    method: str = ""
    seed: int = 0
    edition: int = EDITION
    """Of the engine's methods."""
    decision: Any = None
    """The model's decision on the point."""
    context: Context | None = None
    requirements: Requirements | None = None
    options: Options = field(default_factory=Options)
    unmet: tuple[str, ...] = ()
    quality: Mapping[str, Any] = field(default_factory=dict)
    notes: Mapping[str, str] = field(default_factory=dict)
    """What a reader should know, as a sentence under a fixed key."""
    cost: Cost = field(default_factory=Cost)

    @property
    @abstractmethod
    def size(self) -> int: ...

    @property
    @abstractmethod
    def features(self) -> list[str]:
        """The most influential first."""

    def holds(self, rows: Floats, scope: Scope) -> Mask:
        """On which other rows it is true as well.

        Unless a format claims more: given the point's values of the listed features, a row gets the point's outcome.
        """
        listed = scope.schema.positions(self.features)
        changed = rows.copy()
        changed[:, listed] = scope.point[listed]
        return scope.shares_outcome(changed)

    @abstractmethod
    def _content(self) -> dict[str, Any]: ...

    @abstractmethod
    def _lines(self) -> list[str]: ...

    @property
    def empty(self) -> bool:
        return self.size == 0

    @property
    def sound(self) -> bool:
        """Whether it reaches its format's floor of quality."""
        return not self.empty and "rough" not in self.notes

    @property
    def probabilistic(self) -> bool:
        return False

    @property
    def items_needed(self) -> int:
        """What simplicity is judged by."""
        return self.size

    def to_dict(self) -> dict[str, Any]:
        asked = self.requirements
        described: dict[str, Any] = to_json(
            {
                "format": self.format,
                "method": self.method,
                "seed": self.seed,
                "edition": self.edition,
                "size": self.size,
                "features": self.features,
                "decision": self.decision,
                **self._content(),
                "context": self.context,
                "requirements": asked or Requirements(),
                "priorities": asked and asked.priorities,
                "actionable": asked and asked.actionable,
                "options": self.options,
                "unmet": self.unmet,
                "quality": self.quality,
                "notes": self.notes,
                "cost": self.cost,
            }
        )
        return described

    def plot(self) -> "Figure":
        """Draw it as a matplotlib figure, which is not yet shown."""
        from explain_engine.drawing.figures import figure_of  # matplotlib takes half a second to import

        return figure_of(self.format, self)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Explanation) and self.to_dict() | {"cost": None} == other.to_dict() | {"cost": None}

    def _repr_html_(self) -> str:
        return draw(self.format, self)

    def __repr__(self) -> str:
        unmet = [f"Unmet: {', '.join(self.unmet)}."] if self.unmet else []
        return "\n".join([*self._lines(), *unmet, *self.notes.values()])
