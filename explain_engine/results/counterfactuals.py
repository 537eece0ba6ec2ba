"""With these changes, the model would have decided otherwise."""

from dataclasses import dataclass
from typing import Any

import pandas as pd

from explain_engine.features.feature import Floats, Mask
from explain_engine.features.values import in_words
from explain_engine.model.outcome import Outcome
from explain_engine.results.explanation import Explanation
from explain_engine.scopes.scope import Scope

ALREADY = "The point already gets the target."


@dataclass(frozen=True)
class Change:
    feature: str
    now: Any
    needed: Any
    """None for a word, which is to be removed."""

    def to_dict(self) -> dict[str, Any]:
        return dict(vars(self))

    def __str__(self) -> str:
        removed = self.now is True and self.needed is None
        return (
            f"remove “{self.feature}”" if removed else f"{self.feature}: {in_words(self.now)} → {in_words(self.needed)}"
        )


@dataclass(frozen=True)
class Alternative:
    changes: tuple[Change, ...]
    """The largest first."""
    robust: bool
    """The model still accepts it a step further in the same direction."""
    typical: bool
    """Its new values go with the point's others about as often as they do in the population."""
    distance: float

    def to_dict(self) -> dict[str, Any]:
        return dict(vars(self))


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Counterfactuals(Explanation):
    format = "counterfactual"

    alternatives: tuple[Alternative, ...]
    """The best first."""
    points: pd.DataFrame
    """The alternatives as whole rows, exactly as the model accepted them."""
    target: Outcome

    @property
    def size(self) -> int:
        return len(self.alternatives[0].changes) if self.alternatives else 0

    @property
    def features(self) -> list[str]:
        """Those of the best alternative."""
        return [change.feature for best in self.alternatives[:1] for change in best.changes]

    def holds(self, rows: Floats, scope: Scope) -> Mask:
        """Given the best alternative's new values, a row gets the target."""
        changed = rows.copy()
        for change in self.alternatives[0].changes:
            position = scope.schema.position(change.feature)
            changed[:, position] = scope.schema[position].code(change.needed)
        return self.target.met(scope.decide(changed))

    def _content(self) -> dict[str, Any]:
        return {"alternatives": self.alternatives, "target": self.target}

    def _lines(self) -> list[str]:
        lines = [f"{number}. " + "; ".join(map(str, one.changes)) for number, one in enumerate(self.alternatives, 1)]
        return [f"To get {self.target}:", *lines] if lines else ["No allowed change was found."]
