"""A condition on a feature, in words."""

from actions.replies.templates import listed
from actions.replies.voice import Voice
from explain_engine.conditions import Condition

COMPARISONS = {">": "over", ">=": "at_least", "<": "under", "<=": "at_most"}


def condition_text(condition: Condition, voice: Voice, between: str = ": ") -> str:
    """As in "loan amount: over 7,000 DM"."""
    name = condition.feature.name
    if voice.system.textual:
        return voice.text("words.has", word=voice.label(name), has=True in condition.value)
    missing = condition.missing and (voice.system.terms[name].may_be_missing or condition.value == ())
    if condition.operator == "in":
        values = _levels(condition, missing, voice)
    else:
        values = voice.text(f"phrases.{COMPARISONS[condition.operator]}", value=voice.shown(name, condition.value))
        values = listed([values, *[voice.shown(name, None)] * missing], "or")
    return f"{voice.label(name)}{between}{values}"


def _levels(condition: Condition, missing: bool, voice: Voice) -> str:
    term = voice.system.terms[condition.feature.name]
    inside = [voice.quoted(term.name, level) for level in [*condition.value, *[None] * missing]]
    others = [level for level in term.levels if level not in condition.value]
    outside = [voice.quoted(term.name, level) for level in [*others, *[None] * (term.may_be_missing and not missing)]]
    if 0 < len(outside) < len(inside) and (len(outside) < 3 or not term.ordered):
        return voice.text("phrases.anything_but", values=outside)
    if term.ordered and len(inside) > 2 and not missing:
        return voice.text("phrases.from_to", first=inside[0], last=inside[-1])
    return listed(inside, "or")
