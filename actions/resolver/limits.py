"""What a person says that they can and cannot change, as the engine's limits."""

from typing import Any

from actions.dialogue.situation import Situation
from actions.dialogue.values import changed_value
from actions.requests.reading import BOUNDS, Clause, Mention
from actions.requests.request import Question, Request
from actions.resolver.changes import OPERATORS, change_of, doubt_about, smallest_step
from actions.resolver.labels import CLEAR, Labelled
from actions.resolver.options import named_options
from actions.resolver.spans import Spans
from actions.systems.terms import Term
from explain_engine import Limit

FIXED = Limit("never")
ROUGHLY = 0.1
"""Someone who refuses "22 years" refuses the advised 263 months too."""


def limit_request(heard: Labelled, spans: Spans, situation: Situation) -> Request:
    clause, request = heard.clause, Request(intent="limit_changes", features=spans.features())
    if mentions := spans.own():
        request = with_limits(request, mentions, spans, situation)
    elif any(one.is_number and one.role == "own" for one in spans.mentions):
        return request  # a limit on something that the model does not know must not fall on what it does
    elif clause.stance == "free" and not (clause.options or heard.refuses_advice):
        request = _lifting(heard, situation)
    else:
        request = _refusing(heard, spans, situation)
    if request.question:
        return request
    lifts = request.variant == "lift_all" or any(
        request.limits.get(name, FIXED) is None for name in situation.state.limits
    )
    is_negated = "negated" in clause.cues and all(limit is None for limit in request.limits.values())
    is_unexpected = not situation.advice and bool(request.limits)
    if (lifts and is_negated) or ((lifts or is_unexpected) and heard.confidence < CLEAR):
        return request.asking(Question(kind="confirm", answers={"yes": request}))
    return request


def with_limits(request: Request, mentions: list[Mention], spans: Spans, situation: Situation) -> Request:
    limits: dict[str, Limit | None] = {}
    is_only = spans.clause.only and any(one.value is None or _is_a_choice(one, situation) for one in mentions)
    for mention in mentions:
        term = situation.terms[mention.features[0]]
        now = situation.point.get(term.name)
        if _is_background(mention, mentions) and not _is_done_without(mention, spans.clause, term, now):
            continue
        change = change_of(mention.model_copy(update={"negated": False}), term)
        value = changed_value(change, term, now) if change else None
        if (doubt := doubt_about(term, value, mention)) and doubt.kind == "impossible":
            return request.asking(doubt)
        is_doubted = "question" in spans.clause.cues and mention.stance is None and not term.numeric
        said = mention.model_copy(update={"stance": "fixed"}) if is_doubted else mention  # "where would I find one?"
        limit, earlier = _limit(said, term, now, value, situation, spans.clause.only), limits.get(term.name)
        if "lifting" in spans.clause.cues and _is_an_end_of(value, situation.state.limits.get(term.name)):
            limit = None  # "forget the limit of 40 months"
        if limit is not None and earlier is not None:  # "I can't change it, not below 8000" is the bound
            limit = earlier if limit == FIXED else limit if earlier == FIXED else earlier & limit
        limits[term.name] = earlier if limit is None else limit
        spans.use(mention)
    is_only = is_only and None in limits.values()
    return request.but(limits=limits, variant="only" if is_only else None)


def _is_an_end_of(value: Any, limit: Limit | None) -> bool:
    return limit is not None and value is not None and value in (limit.low, limit.high)


def _is_a_choice(mention: Mention, situation: Situation) -> bool:
    return not situation.terms[mention.features[0]].ordered


def _is_done_without(mention: Mention, clause: Clause, term: Term, now: Any) -> bool:
    """As the account in "at least 9000, and no checking account", said by someone who has none."""
    is_named = clause.masked.split()[mention.place : mention.place + 1] == ["@feature"]
    return is_named and mention.value == now and term.described.change != "never"


def _is_background(mention: Mention, mentions: list[Mention]) -> bool:
    """As the children in "I can't borrow less, I have three children"."""

    def is_plain(one: Mention) -> bool:
        return one.relation == "is" and one.stance is None and not one.negated

    return is_plain(mention) and any(not is_plain(one) and one.features != mention.features for one in mentions)


def _limit(mention: Mention, term: Term, now: Any, value: Any, situation: Situation, only: bool) -> Limit | None:
    """None if the feature is called free."""
    relation, stance = mention.relation, mention.stance or ("fixed" if mention.negated else None)
    if relation in ("more", "less") and stance != "free" and term.ordered and now is not None:
        # "I can't borrow less" is "at least what it is now".
        relation, value = "at_least" if relation == "less" else "at_most", now
    elif mention.value is None or (relation == "is" and mention.value == now):
        return None if stance == "free" or (only and stance is None) else FIXED
    if not term.numeric:
        return _on_levels(term, relation, now if mention.value is None else mention.value, now, stance == "fixed", only)
    if value is None:
        value = mention.value if relation == "not" else None
    if relation in BOUNDS:
        return Limit(low=value) if relation in ("at_least", "above") else Limit(high=value)
    if term.made_of and value is not None:  # "I can afford 150 a month"
        return Limit(low=value) if term.described.change == "up" else Limit(high=value)
    if value is None or now is None:
        return FIXED
    if mention.bound == "at_least":
        return Limit(high=value) if value < now else Limit(low=value)
    if stance == "fixed" or relation == "not":  # it is the first value that is too far
        near = [way[term.name] for way in situation.advice if term.name in way]
        near = [one for one in near if abs(one - value) <= ROUGHLY * abs(value - now) and mention.relation == "plus"]
        nearest = min([value, *near], key=lambda one: abs(one - now))
        value = nearest + smallest_step(term) if nearest < now else nearest - smallest_step(term)
        return Limit(low=value) if nearest < now else Limit(high=value)
    return Limit(low=value) if value < now else Limit(high=value)  # as far as they can go


def _on_levels(term: Term, relation: str | None, level: Any, now: Any, is_refused: bool, only: bool) -> Limit | None:
    if relation == "not":
        relation, is_refused = "is", True
    if relation != "is":
        allowed = term.matching_levels(OPERATORS.get(relation, "="), level)
        never = [other for other in term.levels if other not in allowed and other != now]
    elif term.ordered and now in term.levels:
        beyond = term.matching_levels(">" if term.levels.index(level) > term.levels.index(now) else "<", level)
        never = [level, *beyond] if is_refused else beyond
    elif is_refused or only:
        never = [level] if is_refused else [other for other in term.levels if other not in (level, now)]
    else:
        never = []
    if set(never) | {now} == set(term.levels):
        return FIXED
    return Limit(never=tuple(never)) if never else None


def _lifting(heard: Labelled, situation: Situation) -> Request:
    cues, limits = heard.clause.cues, list(situation.state.limits)
    hinted = [name for name in limits if name in heard.clause.hints]
    if limits and (hinted or (cues & {"that", "last"} and "everything" not in cues)):
        return Request(
            intent="limit_changes", features=hinted or limits[-1:], limits=dict.fromkeys(hinted or limits[-1:])
        )
    return Request(intent="limit_changes", variant="lift_all")


def _refusing(heard: Labelled, spans: Spans, situation: Situation) -> Request:
    """What "that" or "option 2" refers to. With no feature in it, the handler asks which is meant."""
    clause, state, advice = heard.clause, situation.state, situation.advice
    request = Request(intent="limit_changes")
    hinted = [name for name in clause.hints if any(name in way for way in advice)]
    if clause.options:
        ways = named_options(spans, situation)
        if isinstance(ways, Question):
            return request.asking(ways)
        names = [name for way in ways for name in way]
        if clause.stance == "free":
            return request.but(features=names, limits=dict.fromkeys(names), variant="only" if clause.only else None)
    elif hinted and "that" not in clause.cues:
        names = hinted[:1] if len(set(hinted)) == 1 else []
    elif "names_something" in clause.cues and not heard.refuses_advice and not clause.cues & {"that", "those"}:
        names = []
    elif state.topic in ("feature_effect", "what_if"):
        names = state.features
    else:
        names = [name for way in (advice if "those" in clause.cues else advice[:1]) for name in way]
    return request.but(features=list(dict.fromkeys(names)), limits=dict.fromkeys(names, FIXED))
