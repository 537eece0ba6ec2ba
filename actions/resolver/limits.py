"""What a person says that they can and cannot change, as the engine's limits."""

from collections.abc import Sequence
from typing import Any

from actions.dialogue.situation import Situation
from actions.dialogue.values import changed_value
from actions.requests.reading import Act, Mention
from actions.requests.request import Question, Request
from actions.resolver.changes import change_of, doubt_about, named_options, smallest_step
from actions.systems.describing.terms import Term
from explain_engine import Limit

FIXED = Limit("never")
FLOORS, CEILINGS = ("min", "ge", "gt", "no_less"), ("max", "le", "lt", "no_more")
LIMITING = (*FLOORS, *CEILINGS, "max_plus", "max_minus", "keep", "refuse")


def limit_request(act: Act, situation: Situation) -> Request:
    request = Request(intent="limit_changes", features=act.features)
    # Beside a limit, a detail that is only named is its reason: "I can't borrow less, I have three children".
    mentions = [one for one in act.grounded if one.role != "name"] or act.grounded
    # And so is one that no advice would change.
    changeable = [one for one in mentions if (term := situation.terms[one.feature or ""]).advisable or term.made_of]
    if mentions := changeable or mentions:
        request = with_limits(request, mentions, situation)
    if act.options or not (act.mentions or act.loose):
        refused = _refused(act, situation)
        if isinstance(refused, Question):
            return request.asking(refused)
        is_chosen = "only" in act.tags and not act.mentions
        limits = dict.fromkeys(refused, None if is_chosen else FIXED) | request.limits
        request = request.but(features=list(limits), limits=limits)
    return request.but(variant="only") if "only" in act.tags and None in request.limits.values() else request


def lift_request(act: Act, situation: Situation) -> Request:
    """Lifts the limits that are named, or else all of them or the last."""
    request, limits = Request(intent="limit_changes"), situation.state.in_force.limits
    ends = {end: name for name, limit in limits.items() for end in (limit.low, limit.high) if end is not None}
    names = [ends.get(one.value) or one.feature for one in act.mentions]
    names += [one.feature for mention in act.mentions for one in mention.rivals if one.feature in limits]
    if not any(names) and ("all" in act.tags or not (limits or act.mentions)):
        return request.but(variant="lift_all")
    lifted = [name for name in names if name] if act.mentions else list(limits)[-1:]
    return request.but(features=lifted, limits=dict.fromkeys(lifted))


def with_limits(request: Request, mentions: Sequence[Mention], situation: Situation) -> Request:
    limits: dict[str, Limit | None] = {}
    for mention in mentions:
        term = situation.terms[mention.feature or ""]
        now, change = situation.point.get(term.name), change_of(mention, term)
        value = changed_value(change, term, now) if change else mention.value
        if (doubt := doubt_about(term, value, mention)) and doubt.kind == "impossible":
            return request.asking(doubt)
        limit, earlier = _limit(mention.role, term, now, value), limits.get(term.name)
        if limit is not None and earlier is not None:  # "I can't change it, not below 8000" is the bound
            limit = earlier if limit == FIXED else limit if earlier == FIXED else earlier & limit
        limits[term.name] = earlier if limit is None else limit
        is_alone = sum(one.feature == term.name for one in mentions) == 1
        if mention.role == "refuse" and term.numeric and limit not in (None, FIXED) and is_alone:
            request = request.but(choices={"how_far": term.name})
    return request.but(limits=limits)


def _limit(role: str, term: Term, now: Any, value: Any) -> Limit | None:
    """None if the feature is called free."""
    if role in ("free", "more", "less") and (value is None or not term.numeric):
        return None
    if role in ("no_less", "no_more") and term.ordered:
        value = now
    if value is None or (value == now and role not in (*FLOORS, *CEILINGS)):
        return FIXED
    if not term.numeric:
        return _on_levels(role, term, now, value)
    if role in FLOORS or role in CEILINGS:
        return Limit(low=value) if role in FLOORS else Limit(high=value)
    is_a_floor = term.described.change == "up" if now is None else value < now
    if role == "refuse" and term.described.change == ("up" if is_a_floor else "down"):
        return FIXED  # no advice goes that way, so it is the size of the step that they turn down
    if role == "refuse":  # it is the first value that is too far
        value += smallest_step(term) if is_a_floor else -smallest_step(term)
    return Limit(low=value) if is_a_floor else Limit(high=value)


def _on_levels(role: str, term: Term, now: Any, level: Any) -> Limit | None:
    if role == "keep" or level not in term.levels:
        return FIXED
    never = [level] if role in ("refuse", "unset", "name") else []
    if term.ordered and (role in FLOORS or role in CEILINGS):
        never = term.matching_levels("<" if role in FLOORS else ">", level)
    elif term.ordered and now in term.levels:
        never += term.matching_levels(">" if term.levels.index(level) > term.levels.index(now) else "<", level)
    never = [one for one in never if one != now]
    return FIXED if {*never, now} == set(term.levels) else Limit(never=tuple(never)) if never else None


def _refused(act: Act, situation: Situation) -> list[str] | Question:
    """What "that" or "option 2" refers to. With none, the handler asks which is meant."""
    state, advice = situation.state, situation.advice
    if not act.options and state.discussed.topic in ("feature_effect", "what_if"):
        return list(act.spoken_of)
    ways = named_options(act, situation) if act.options else advice if "all" in act.tags else advice[:1]
    return ways if isinstance(ways, Question) else list(dict.fromkeys(name for way in ways for name in way))
