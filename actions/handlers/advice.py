"""What would turn the decision; and where nothing would, which limit is in the way."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from actions.dialogue import needs
from actions.dialogue.mentions import has_words
from actions.dialogue.turn import Turn
from actions.handlers.what_if import say_turning_point
from actions.replies.limits import limit_text
from actions.requests.reading import Mention, Reading
from explain_engine import Explanation, Limit
from explain_engine.results.counterfactuals import Counterfactuals


def what_to_change(turn: Turn) -> None:
    """Features that the message names are tried alone first."""
    terms, named = turn.system.terms, [name for name in turn.features if name not in _called_fixed(turn)]
    if frozen := [name for name in named if not terms[name].advisable]:
        protected = any(terms[name].described.protected for name in frozen)
        turn.say("advice.not_advised", names=[turn.renderer.owned(name) for name in frozen], protected=protected)
        if not protected and frozen == named:
            say_turning_point(turn, turn.point, dict.fromkeys(frozen, Limit()))
            turn.offer("what_to_change", "why")
            return
    if free := [name for name in named if terms[name].advisable]:
        if not (alone := _advice(turn, only=free)).empty:
            turn.show(alone)
            return
        turn.say("advice.not_alone", names=[turn.renderer.owned(name) for name in free])
    elif has_words(turn, "other", "others", "else", "another", "alternative", "alternatives") and _show_others(turn):
        return
    advise(turn)


def advise(turn: Turn, *, after_a_limit: bool = False) -> None:
    advice = _advice(turn)
    if not advice.empty:
        last = turn.last_explanation() if after_a_limit else None
        if (
            isinstance(last, Counterfactuals)
            and isinstance(advice, Counterfactuals)
            and last.alternatives == advice.alternatives
        ):
            turn.say("advice.as_before")
        turn.show(advice)
        return
    turn.record(advice)
    if turn.system.decide(turn.point).favourable:
        turn.say("advice.safe")
        turn.offer("why", "how_it_works")
    else:
        _say_what_is_in_the_way(turn)


def _advice(turn: Turn, only: Sequence[str] | None = None, limits: Mapping[str, Limit] | None = None) -> Explanation:
    context, requirements = needs.for_advice(turn.system, turn.state, turn.point)
    if only is not None:
        context, requirements = replace(context, actionable=only), replace(requirements, actionable=only)
    if limits is not None:
        requirements = replace(requirements, limits=limits, actionable=list(turn.system.terms))
    return needs.ask(turn.system, context, requirements)


def _show_others(turn: Turn) -> bool:
    """Ways that do without what the last advice leaned on most."""
    last = turn.last_explanation()
    if not isinstance(last, Counterfactuals) or last.empty:
        return False
    shown = [{change.feature for change in one.changes} for one in last.alternatives]
    free = list(last.options.features or turn.system.terms)
    for features in shown:
        if features <= set(free):
            free.remove(max(sorted(features), key=lambda name: sum(name in other for other in shown)))
    if (others := _advice(turn, only=free)).empty:
        turn.say("advice.no_others")
        turn.offer("why", "contest")
    else:
        turn.show(others)
    return True


def _say_what_is_in_the_way(turn: Turn) -> None:
    own, renderer, point = turn.state.limits, turn.renderer, turn.point

    def opens(limits: Mapping[str, Limit]) -> bool:
        return not _advice(turn, limits=limits).empty

    def without(limits: Mapping[str, Limit], key: str) -> dict[str, Limit]:
        return {other: limit for other, limit in limits.items() if other != key}

    if own and opens(needs.limits_for(turn.system, turn.state, point, own={})):
        blamed = [
            name for name in own if opens(needs.limits_for(turn.system, turn.state, point, own=without(own, name)))
        ]
        kept = [limit_text(name, own[name], renderer) for name in blamed or own]
        turn.say("advice.one_limit" if blamed else "advice.all_limits", limits=kept)
        lifts = [
            renderer.button("limit_changes", "can_change", _freeing(name), name=renderer.label(name))
            for name in blamed[:3]
        ]
        turn.offer(
            *lifts, renderer.button("limit_changes", "lift_all", Reading(stance="free", masked="all")), "contest"
        )
        return
    limits = needs.limits_for(turn.system, turn.state, point)
    rule = next((rule for rule in turn.system.description.rules if opens(without(limits, rule.expression))), None)
    if rule is not None:
        turn.say("advice.own_rule", label=rule.label, change=rule.change)
    else:
        turn.say(
            "advice.out_of_reach",
            free=[renderer.owned(name) for name, term in turn.system.terms.items() if term.advisable],
        )
    turn.offer("contest", "why")


def _freeing(name: str) -> Reading:
    return Reading(mentions=[Mention(features=[name], stance="free")])


def _called_fixed(turn: Turn) -> set[str]:
    return {name for one in turn.reading.mentions if one.stance == "fixed" for name in one.features}
