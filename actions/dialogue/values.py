"""What a stated change or level comes to, for one feature."""

from collections.abc import Iterable, Mapping
from typing import Any

from actions.requests.request import Change
from actions.systems.describing.terms import Term


def changed_value(change: Change, term: Term, now: Any) -> Any:
    value = change.applied_to(now if term.is_on_line(now) else None)
    if value is None or not term.numeric:
        return value
    return round(value) if term.whole else round(value, 10)


def changed_values(changes: Iterable[Change], terms: Mapping[str, Term], now: Mapping[str, Any]) -> dict[str, Any]:
    """Without those that are relative to a missing value."""
    values = {one.feature: changed_value(one, terms[one.feature], now.get(one.feature)) for one in changes}
    return {name: value for name, value in values.items() if value is not None}
