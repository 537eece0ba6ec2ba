"""Why this point, and not that one."""

from dataclasses import dataclass
from typing import Any

from explain_engine.results.importance import Importance


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Contrast(Importance):
    """The gap between the two points' scores, shared among the features in which they differ."""

    other_decision: Any

    def _content(self) -> dict[str, Any]:
        return {**super()._content(), "other_decision": self.other_decision}
