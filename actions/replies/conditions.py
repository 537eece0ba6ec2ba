"""A condition on a feature, in words."""

import math

from actions.replies.renderer import ReplyRenderer
from explain_engine import Condition

COMPARISONS = {">": "over", ">=": "at_least", "<": "under", "<=": "at_most"}


def condition_text(condition: Condition, renderer: ReplyRenderer, between: str = ": ") -> str:
    """Word a condition, as in "loan amount: over 7,000 DM"."""
    name = condition.feature.name
    if renderer.system.textual:
        return renderer.text("words.has", word=renderer.label(name), has=True in condition.value)
    missing = condition.missing and (renderer.system.terms[name].may_be_missing or condition.value == ())
    term = renderer.system.terms[name]
    if term.numeric and condition.operator == "in":
        values = renderer.language.listed(
            [renderer.quoted(name, one) for one in (*condition.value, *([None] if missing else []))], "or"
        )
    elif condition.value == -math.inf:
        others = [code for code in term.described.codes if code not in condition.special]
        failing = [renderer.quoted(name, one) for one in (*others, *([] if condition.missing else [None]))]
        values = renderer.text("phrases.anything_but", values=failing) if others else renderer.text("phrases.given")
    elif condition.operator == "in":
        values = _levels(condition, missing, renderer)
    else:
        values = renderer.text(
            f"phrases.{COMPARISONS[condition.operator]}",
            value=term.show(condition.value, exact=True),
            date=term.described.date,
        )
        values = renderer.language.listed(
            [values, *(renderer.quoted(name, one) for one in (*condition.special, *([None] if missing else [])))], "or"
        )
    return f"{renderer.label(name)}{between}{values}"


def _levels(condition: Condition, missing: bool, renderer: ReplyRenderer) -> str:
    term = renderer.system.terms[condition.feature.name]
    inside = [renderer.quoted(term.name, level) for level in condition.value]
    outside = [renderer.quoted(term.name, level) for level in term.levels if level not in condition.value]
    if missing:
        inside.append(renderer.quoted(term.name, None))
    elif term.may_be_missing:
        outside.append(renderer.quoted(term.name, None))
    if 0 < len(outside) < len(inside) and (len(outside) < 3 or not term.ordered):
        return renderer.text("phrases.anything_but", values=outside)
    if term.ordered and len(inside) > 2 and not missing:
        return renderer.text("phrases.from_to", first=inside[0], last=inside[-1])
    return renderer.language.listed(inside, "or")
