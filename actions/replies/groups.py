"""Groups, and the changes that are tried on them, in words."""

from collections.abc import Sequence

from actions.replies.renderer import ReplyRenderer
from actions.requests.request import DECISION, TRUTH, Change, Condition

RELATIONS = {"=": "is", "!=": "not", ">": "above", ">=": "at_least", "<": "below", "<=": "at_most"}
"""As the templates name them."""


def group_name(conditions: Sequence[Condition], either: bool, renderer: ReplyRenderer) -> str:
    outcomes = {
        one.feature: renderer.system.outcome(one.value) for one in conditions if one.feature in (DECISION, TRUTH)
    }
    told = [_condition(one, renderer) for one in conditions if one.feature not in outcomes and not one.always]
    besides = [_condition(one, renderer) for one in conditions if one.always]
    return renderer.text(
        "data.group",
        conditions=[f"({renderer.language.listed(told, 'or')})", *besides] if besides else told,
        joined_by="or" if either and not besides else "and",
        outcome=outcomes.get(DECISION),
        truth=outcomes.get(TRUTH),
    )


def changes_in_words(changes: Sequence[Change], renderer: ReplyRenderer) -> list[str]:
    return [_change(one, renderer) for one in changes]


def _condition(condition: Condition, renderer: ReplyRenderer) -> str:
    name, relation = condition.feature, RELATIONS[condition.operator]
    value = renderer.quoted(name, condition.value)
    return renderer.text("data.condition", label=renderer.label(name), relation=relation, value=value)


def _change(change: Change, renderer: ReplyRenderer) -> str:
    term, value = renderer.system.terms[change.feature], None
    if change.add is not None:
        value = term.show_amount(abs(change.add))
    elif change.set is not None:
        value = renderer.quoted(term.name, change.set)
    return renderer.text("data.change", label=term.label, value=value, add=change.add, times=change.times)
