"""The operator's knock-out rules, which stand before the model."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from actions.systems.describing.description import Description
from actions.systems.describing.terms import Term
from actions.systems.errors import unknown
from actions.systems.models.inputs import Inputs
from actions.systems.spelling import KnownSpellings
from explain_engine import BadExpression, Expression

NONE = -1
QUOTED = re.compile(r"""'([^']*)'|"([^"]*)"|`[^`]*`""")


class Policies:
    def __init__(self, description: Description, inputs: Inputs) -> None:
        self._described, self._features, self._inputs = description.policies, description.features, inputs
        self._conditions = [Expression(one.when) for one in description.policies]

    def __len__(self) -> int:
        return len(self._conditions)

    def first(self, features: pd.DataFrame) -> NDArray[np.intp]:
        """For each row, the position of the first policy that holds, or NONE."""
        found = np.full(len(features), NONE)
        columns = self._inputs.columns(features, spelt=False) if self._conditions else {}
        for at, condition in reversed(list(enumerate(self._conditions))):
            operands = {name: self._operand(name, columns[name], self._described[at].when) for name in condition.names}
            found[np.broadcast_to(condition(operands) == 1, len(features))] = at
        return found

    def applied(self, features: pd.DataFrame, decisions: NDArray[Any], classes: NDArray[Any]) -> NDArray[Any]:
        if not self._conditions:
            return decisions
        names, first = list(map(str, classes.tolist())), self.first(features)
        outcomes = classes[[names.index(one.outcome) for one in self._described]]
        return np.where(first == NONE, decisions, outcomes[first])

    def _operand(self, name: str, column: pd.Series, condition: str) -> pd.Series:
        """Codes count as numbers. A special one meets no comparison, unless the condition itself names it."""
        described = self._features.get(name)
        if column.dtype.kind == "O" and not Expression(condition).has_text:
            return pd.to_numeric(column.astype(object))
        if described and described.levels and all(re.fullmatch(r"-?[\d.]+", one) for one in described.levels):
            return column.astype(float)
        unnamed = [code for code in (described.codes if described else ()) if not _has_number(condition, code)]
        return column.mask(column.isin(unnamed)) if unnamed else column


def with_classes(description: Description) -> Description:
    """Name each policy's outcome by its class, where the description has its label."""
    keys = {one.label: key for key, one in description.outcomes.items() if one.label} | {
        key: key for key in description.outcomes
    }
    spell = KnownSpellings(keys)
    policies = [
        one.model_copy(update={"outcome": keys.get(spell(one.outcome) or "", one.outcome)})
        for one in description.policies
    ]
    return description.model_copy(update={"policies": policies})


def policy_faults(
    description: Description, terms: Mapping[str, Term], inputs: Inputs, features: pd.DataFrame
) -> Iterator[str]:
    for at, policy in enumerate(description.policies):
        yield from unknown(f"policies.{at}.outcome", [policy.outcome], description.outcomes, "outcome")
        levels = [str(level) for name in Expression(policy.when).names if name in terms for level in terms[name].levels]
        quoted = filter(None, map("".join, QUOTED.findall(policy.when)))
        yield from unknown(f"policies.{at}.when", quoted, levels, "level of the columns that it names")
        try:
            Policies(description.model_copy(update={"policies": [policy]}), inputs).first(features)
        except (BadExpression, ValueError):
            yield f"policies.{at}.when: it compares a level with a number. Write the level in quotation marks."


def _has_number(condition: str, code: float) -> bool:
    return code in map(float, re.findall(r"(?<![\w.])-?\d+(?:\.\d+)?", condition))
