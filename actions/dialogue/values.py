"""What a stated change or level comes to, for one feature."""

from collections.abc import Iterable, Mapping
from typing import Any

from actions.requests.request import Change
from actions.systems.terms import Term


def changed_value(change: Change, term: Term, now: Any) -> Any:
    value = change.applied_to(now if term.is_on_line(now) else None)
    if value is None or not term.numeric:
        return value
    return round(value) if term.whole else round(value, 10)


def changed_values(changes: Iterable[Change], terms: Mapping[str, Term], now: Mapping[str, Any]) -> dict[str, Any]:
    """Without those that are relative to a missing value."""
    values = {one.feature: changed_value(one, terms[one.feature], now.get(one.feature)) for one in changes}
    return {name: value for name, value in values.items() if value is not None}


def matching_levels(term: Term, operator: str, level: Any) -> list[Any]:
    """The levels that stand in that relation to one, in the description's order."""
    if level not in term.levels:
        return []
    at = term.levels.index(level)
    sides = {">": slice(at + 1, None), ">=": slice(at, None), "<": slice(at), "<=": slice(at + 1)}
    if operator == "!=":
        return [other for other in term.levels if other != level]
    return list(term.levels[sides[operator]]) if operator in sides and term.ordered else [level]
