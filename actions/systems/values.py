"""A case's values as another system sends them, checked against the features."""

import math
from collections.abc import Mapping
from typing import Any

from actions.errors import Mendable
from actions.systems.system import System
from actions.systems.terms import Term


class BadValues(Mendable):
    pass


def read_values(system: System, sent: Mapping[str, Any]) -> dict[str, Any]:
    """One value for each feature, as the table spells it. The id, the target and ignored columns may be there too."""
    described = system.description
    columns = list(system.cases.columns)
    if strange := [name for name in sent if name not in (*columns, described.id, described.target, *described.ignore)]:
        raise BadValues(f"values: {strange[0]!r} is no column. There are: {', '.join(columns)}.")
    if lacking := [name for name in columns if name not in sent]:
        raise BadValues(f"values: {', '.join(lacking)} must be given. Use null for a missing value.")
    if system.textual:
        return {name: str(sent[name] or "") for name in columns}
    return {name: _value(term, sent[name]) for name, term in system.terms.items()}


def read_decision(system: System, sent: Any) -> Any:
    """The outcome that is named by its key or by its label."""
    known = {str(outcome): outcome for outcome in system.outcomes} | {
        system.outcome(one): one for one in system.outcomes
    }
    for name, outcome in known.items():
        if name.lower() == str(sent).strip().lower():
            return outcome
    raise BadValues(f"decision: {sent!r} is no outcome. There are: {', '.join(known)}.")


def _value(term: Term, sent: Any) -> Any:
    if sent is None and term.may_be_missing:
        return None
    if term.numeric and isinstance(sent, int | float) and math.isfinite(sent) and not (term.whole and sent % 1):
        return int(sent) if term.whole else float(sent)
    for level in term.levels:
        if str(level).lower() == str(sent).strip().lower():
            return level
    expected = ", ".join(map(str, term.levels)) or ("a whole number" if term.whole else "a number")
    raise BadValues(f"values.{term.name}: {sent!r} is not possible. Expected: {expected}.")
