"""From mentions to changes of features, and to the question back where a number is in doubt."""

from collections.abc import Mapping, Sequence
from typing import Any

from actions.dialogue.situation import Situation
from actions.dialogue.values import changed_value
from actions.requests.reading import Mention
from actions.requests.request import Change, Condition, Operator, Question
from actions.resolver.spans import Spans
from actions.systems.terms import Term

OPERATORS: dict[str | None, Operator] = {
    "is": "=",
    "not": "!=",
    "above": ">",
    "at_least": ">=",
    "below": "<",
    "at_most": "<=",
}
UNUSUAL, IMPOSSIBLE = 3, 10
"""So many times beyond a feature's range, a number is asked about, or refused as a slip."""


def change_of(mention: Mention, term: Term) -> Change | None:
    """None if the mention stands for no one value."""
    relation, value, name = mention.relation, mention.value, term.name
    if value is None or mention.negated or relation in ("more", "less"):
        return None
    if relation in ("plus", "times"):
        return Change(feature=name, add=value) if relation == "plus" else Change(feature=name, times=value)
    if not term.numeric:
        levels = term.matching_levels(OPERATORS.get(relation, "="), value)
        if not levels or (relation == "not" and len(levels) > 1):
            return None
        return Change(feature=name, set=levels[-1] if relation in ("below", "at_most") else levels[0])
    if relation in ("above", "below"):
        value += smallest_step(term) if relation == "above" else -smallest_step(term)
    return None if relation == "not" else Change(feature=name, set=value)


def condition_of(mention: Mention) -> Condition | None:
    if mention.value is None or mention.relation not in OPERATORS:
        return None
    operator = "!=" if mention.negated else OPERATORS[mention.relation]
    return Condition(feature=mention.features[0], operator=operator, value=mention.value)


def smallest_step(term: Term) -> float:
    return term.described.step or (1 if term.whole else 0.01)


def take_changes(
    spans: Spans, mentions: Sequence[Mention], situation: Situation, now: Mapping[str, Any]
) -> tuple[list[Change], Question | None]:
    """The changes that the mentions state. With a question, they must not be carried out before it is answered."""
    stated: dict[str, list[tuple[Mention, Change]]] = {}
    for mention in mentions:
        term = situation.terms[mention.features[0]]
        if change := change_of(mention, term):
            stated.setdefault(term.name, []).append((mention, change))
    changes, question = [], None
    for name, found in stated.items():
        term = situation.terms[name]
        # "It says 47 months, but it is 24" names the present value too.
        news = [(one, change) for one, change in found if change.set is None or change.set != now.get(name)] or found
        mention, change = news[-1]
        value = changed_value(change, term, now.get(name))
        if len({change for one, change in news if one.relation == "is"}) > 1:
            doubt: Question | None = Question(kind="which_value", feature=name, words=[one.words for one, _ in news])
        else:
            doubt = doubt_about(term, value, mention)
        question = question or doubt
        if doubt is None or doubt.kind == "unusual":
            changes.append(change)
            spans.pass_over(
                *(one for one, own in found if one.place == mention.place or _adds_nothing(own, change, now))
            )
        if doubt is None:
            spans.values |= {} if value is None else {name: value}
    spans.pass_over(*(one for one in spans.mentions if changes and _is_replaced(one, stated)))
    return changes, question


def _adds_nothing(stated: Change, taken: Change, now: Mapping[str, Any]) -> bool:
    """Whether it only repeats the change that is taken, or the present value."""
    return stated == taken or (stated.set is not None and stated.set == now.get(stated.feature))


def doubt_about(term: Term, value: Any, mention: Mention) -> Question | None:
    """A number of the wrong sign or of a wholly different size is more likely a slip than a question."""
    if term.span is None or not term.is_on_line(value) or term.described.date:
        return None
    low, high = (float(f"{end:.0e}") for end in term.span)
    largest = max(abs(low), abs(high), 1)
    asked = {"feature": term.name, "value": value, "words": [mention.words]}
    if value < 0 <= low or abs(value) > IMPOSSIBLE * largest:
        return Question.model_validate({"kind": "impossible", **asked})
    if abs(value) > UNUSUAL * largest or 0 < value < low / UNUSUAL:
        return Question.model_validate({"kind": "unusual", **asked})
    return None


def _is_replaced(mention: Mention, stated: Mapping[str, object]) -> bool:
    """As "5000" in "not 5000 but 300", and a feature's name beside its value."""
    is_of_one = len(mention.features) == 1 and mention.features[0] in stated
    return mention.role == "old" or (is_of_one and mention.role == "own" and mention.relation in ("not", None))
