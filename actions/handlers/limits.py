"""What a person can and cannot change. Limits add up over a conversation, until they are lifted."""

from dataclasses import replace
from typing import Any

from actions.dialogue.mentions import has_words, matching_levels, stated_value
from actions.dialogue.turn import Turn
from actions.handlers.advice import advise, what_to_change
from actions.replies.limits import limit_text
from actions.requests.reading import Mention, Reading
from actions.systems.terms import Term
from explain_engine import Limit

FIXED = Limit("never")


def limit_changes(turn: Turn) -> None:
    mentions = [one for one in turn.reading.mentions if len(one.features) == 1]
    if mentions:
        _apply(turn, mentions)
    elif turn.reading.stance == "free":
        _lift(turn)
    elif that := _last_advised(turn):
        _apply(turn, [Mention(features=[name], stance="fixed") for name in that])
    else:
        turn.say("advice.which")
        fixed = {name: Reading(mentions=[Mention(features=[name], stance="fixed")]) for name in _still_free(turn)}
        turn.offer(
            *(
                turn.renderer.button("limit_changes", "choice", fixed[name], name=turn.renderer.label(name))
                for name in fixed
            )
        )
        return
    advise(turn, after_a_limit=True)


def what_to_change_within(turn: Turn) -> None:
    """As in "what could I change, apart from my job?"."""
    if fixed := [one for one in turn.reading.mentions if len(one.features) == 1 and one.stance == "fixed"]:
        _apply(turn, fixed)
    what_to_change(turn)


def keep_only(turn: Turn, names: list[str]) -> None:
    limits = turn.state.limits
    for name, term in turn.system.terms.items():
        if term.advisable and name not in names:
            limits[name] = FIXED
        elif limits.get(name) == FIXED:
            del limits[name]


def _apply(turn: Turn, mentions: list[Mention]) -> None:
    limits, terms, renderer, point = turn.state.limits, turn.system.terms, turn.renderer, turn.point
    kept: list[str] = []
    lifted: list[str] = []
    free: list[str] = []
    frozen: list[str] = []
    for mention in mentions:
        name = mention.features[0]
        limit = _limit(mention, terms[name], point[name], turn.reading.only)
        if limit is not None:
            earlier = limits.get(name, Limit())
            # A new bound takes the place of the old one on its side, and of "not at all".
            earlier = Limit() if earlier == FIXED else earlier
            bounds = {side: getattr(limit, side) for side in ("low", "high") if getattr(limit, side) is not None}
            limits[name] = FIXED if limit == FIXED else replace(earlier & limit, **bounds)
            kept.append(name)
        elif not terms[name].advisable:
            frozen.append(name)
        else:
            (lifted if limits.pop(name, None) else free).append(name)
    if turn.reading.only and (lifted or free):
        keep_only(turn, [*lifted, *free, *(name for name in kept if limits[name] != FIXED)])
        turn.say("advice.only", names=[renderer.owned(name) for name in [*lifted, *free]])
        lifted, free = [], []
    if kept or lifted or free:
        turn.say(
            "advice.noted",
            fixed=[renderer.owned(name) for name in dict.fromkeys(kept) if limits[name] == FIXED],
            kept=[limit_text(name, limits[name], renderer) for name in dict.fromkeys(kept) if limits[name] != FIXED],
            lifted=[renderer.owned(name) for name in lifted],
            free=[renderer.owned(name) for name in free],
        )
    if frozen:
        protected = any(terms[name].described.protected for name in frozen)
        turn.say("advice.not_advised", names=[renderer.owned(name) for name in frozen], protected=protected)


def _limit(mention: Mention, term: Term, now: Any, only: bool) -> Limit | None:
    """None if the feature is called free."""
    relation, stance = mention.relation, mention.stance
    if relation in ("more", "less") and stance != "free" and term.ordered and now is not None:
        # "I can't borrow less" is "at least what it is now".
        mention = Mention(
            features=mention.features, relation="at_least" if relation == "less" else "at_most", value=now
        )
    elif mention.value is None or mention.value == now:
        return None if stance == "free" or (only and stance is None) else FIXED
    if not term.numeric:
        return _level_limit(mention, term, now)
    value = stated_value(mention, term, now)
    if value is None or now is None:
        return FIXED
    if mention.relation in ("at_least", "above", "at_most", "below"):
        return Limit(low=value) if mention.relation in ("at_least", "above") else Limit(high=value)
    # A plain value is as far as they can go, or with "can't" the first that is too far.
    short = (term.described.step or 1) * (stance == "fixed")
    return Limit(low=value + short) if value < now else Limit(high=value - short)


def _level_limit(mention: Mention, term: Term, now: Any) -> Limit:
    named = matching_levels(term, mention.relation, mention.value)
    if mention.stance == "fixed" and mention.relation in ("is", None):
        never = named
    else:
        never = [level for level in term.levels if level not in named and level != now]
    return Limit(never=tuple(never)) if set(never) | {now} != set(term.levels) else FIXED


def _lift(turn: Turn) -> None:
    limits = turn.state.limits
    if limits and has_words(turn, "that", "it") and not has_words(turn, "everything", "limits"):
        turn.say("advice.noted", lifted=[turn.renderer.owned(limits.popitem()[0])], fixed=[], kept=[], free=[])
    else:
        limits.clear()
        turn.say("advice.all_lifted")


def _last_advised(turn: Turn) -> list[str]:
    """What "that" refers to: the advice just given, or the feature just discussed."""
    if turn.state.topic in ("feature_effect", "what_if"):
        return turn.state.features
    last = turn.last_explanation()
    if last is None or last.format != "counterfactual":
        return []
    if has_words(turn, "any", "none", "those", "these", "them", "neither", "either"):
        return list(
            dict.fromkeys(change["feature"] for one in last.to_dict()["alternatives"] for change in one["changes"])
        )
    return last.features


def _still_free(turn: Turn) -> list[str]:
    return [name for name, term in turn.system.terms.items() if term.advisable and turn.state.limits.get(name) != FIXED]
