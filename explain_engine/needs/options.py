"""The lowest level: which method runs, on which samples, within which bounds."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from explain_engine.errors import ExplainError, check_choice
from explain_engine.features.values import Point, Rows, as_frame, as_record
from explain_engine.limits.limit import Limit, as_limits
from explain_engine.needs.context import as_names
from explain_engine.needs.design import HasDesign
from explain_engine.needs.requirements import FORMATS
from explain_engine.sampling.custom import Draw
from explain_engine.sampling.sampler import Sampler

FURTHER_FORMATS = ("rule_set", "interactions", "gradient")
"""Those of single methods, which requirements never ask for."""
LARGEST_SIZE = 100


@dataclass(frozen=True, kw_only=True)
class Options:
    """Every element may be left out."""

    method: str | None = None
    format: str | None = None
    """Chooses the method, if none is named."""
    point: Point | None = None
    group: Rows | None = None
    """Rows to explain together, in place of one point or the whole population."""
    sampler: str | Sampler | Draw | None = None
    """Takes the place of the method's own."""
    generator: HasDesign | None = None
    """Takes the place of a method."""
    realism: int | None = None
    """Chooses the sampler: 1 uniform values, 2 the population's values, 3 real rows."""
    radius: float = 1.0
    """How far from the point the samples go, above 0 and up to 1."""
    max_size: int | None = None
    min_size: int = 1
    features: Sequence[str] | None = None
    """The only features that the explanation may use."""
    limits: Mapping[str, Limit] = field(default_factory=dict)
    parameters: Mapping[str, Any] = field(default_factory=dict)
    """The method's own, such as `samples`."""

    def __post_init__(self) -> None:
        if self.format is not None and self.generator is None:
            check_choice("format", self.format, FORMATS + FURTHER_FORMATS)
        if self.realism is not None:
            check_choice("realism", self.realism, (1, 2, 3))
        if not 0 < self.radius <= 1:
            raise ExplainError(f"The radius must be above 0 and at most 1, not {self.radius}.")
        if self.min_size < 1 or (self.max_size is not None and self.max_size < self.min_size):
            raise ExplainError(f"Sizes must obey 1 ≤ min_size ≤ max_size, not {self.min_size} and {self.max_size}.")
        if max(self.min_size, self.max_size or 0) > LARGEST_SIZE:
            raise ExplainError(f"A size can be at most {LARGEST_SIZE}.")
        if self.point is not None and self.group is not None:
            raise ExplainError("Give a point or a group, not both.")
        if self.group is not None:
            object.__setattr__(self, "group", [as_record(row) for row in as_frame(self.group).to_dict("records")])
        object.__setattr__(self, "point", None if self.point is None else as_record(self.point))
        object.__setattr__(self, "features", as_names(self.features))
        object.__setattr__(self, "limits", as_limits(self.limits))

    def to_dict(self) -> dict[str, Any]:
        """A sampler or generator that was given as an object appears by its name alone."""
        objects = {name: getattr(self, name) for name in ("sampler", "generator")}
        return vars(self) | {
            name: getattr(one, "__name__", type(one).__name__)
            for name, one in objects.items()
            if not isinstance(one, str | None)
        }
