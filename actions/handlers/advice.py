"""What would turn the decision; and where nothing would, which limit is in the way."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from actions.dialogue import needs
from actions.dialogue.turn import Turn
from actions.handlers import aims
from actions.handlers.what_if import say_turning_point
from actions.replies.advice import change_text, is_a_step, worded_options
from actions.replies.limits import limit_text
from actions.replies.message import Message
from actions.requests.request import Request
from explain_engine import Counterfactuals, Limit

MOST_FEATURES = 3


def what_to_change(turn: Turn) -> None:
    """Features that the request names are tried alone first."""
    terms, named = turn.system.terms, turn.request.features
    if frozen := [name for name in named if not terms[name].advisable]:
        protected = any(terms[name].described.protected for name in frozen)
        turn.say("advice.not_advised", names=[turn.renderer.owned(name) for name in frozen], protected=protected)
        if not protected and frozen == named:
            say_turning_point(turn, turn.point, dict.fromkeys(frozen, Limit()))
            turn.offer("what_to_change", "why")
            return
    if free := [name for name in named if terms[name].advisable]:
        if not (alone := advice_within(turn, only=free)).empty:
            turn.show(alone)
            if is_a_step(alone, turn.renderer):
                say_way_to_the_best(turn, only=free)
            return
        is_aimless = turn.system.price and turn.state.discussed.aim is None
        turn.say("price.no_gain" if is_aimless else "advice.not_alone", names=list(map(turn.renderer.owned, free)))
    elif turn.request.variant == "others" and not (turn.request.limits or turn.messages) and _show_others(turn):
        return
    advise(turn)


def advise(turn: Turn, *, after_a_limit: bool = False) -> None:
    advice = advice_within(turn)
    if not advice.empty:
        last = turn.last_explanation() if after_a_limit else None
        turn.show(advice)
        if isinstance(last, Counterfactuals) and last.alternatives == advice.alternatives:
            first = worded_options(advice, turn.renderer)[0]
            text = turn.renderer.text("advice.as_before", **vars(first), others=len(advice.alternatives) - 1)
            turn.messages[-1] = Message(text=text, buttons=turn.messages[-1].buttons)
            return
        if is_a_step(advice, turn.renderer):
            say_way_to_the_best(turn)
        if earlier := [name for name in turn.state.in_force.limits if name not in turn.request.limits]:
            turn.add(
                "advice.within",
                limits=[limit_text(name, turn.state.in_force.limits[name], turn.renderer) for name in earlier],
            )
        return
    turn.record(advice)
    if (verdict := turn.system.decide(turn.point)).favourable:
        turn.say("advice.safe", outcome=turn.system.outcome(verdict.decision))
        turn.offer("why", "how_it_works")
    else:
        _say_what_is_in_the_way(turn)


def say_way_to_the_best(turn: Turn, only: Sequence[str] | None = None) -> None:
    """After a way to the next grade. People who name no grade often mean the best."""
    found = advice_within(turn, only, target=turn.system.favourable)
    changes = [change_text(one, turn.renderer) for way in found.alternatives[:1] for one in way.changes]
    turn.add("grades.further", changes=changes, names=list(map(turn.renderer.owned, only or ())))


def advice_within(
    turn: Turn, only: Sequence[str] | None = None, limits: Mapping[str, Limit] | None = None, target: object = None
) -> Counterfactuals:
    context, requirements = needs.for_advice(turn.system, turn.state, turn.point)
    if target is not None:
        requirements = replace(requirements, target=target)
    if only is not None:
        context, requirements = replace(context, actionable=only), replace(requirements, actionable=only)
    if limits is not None:
        requirements = replace(requirements, limits=limits, actionable=list(turn.system.terms))
    found = needs.ask(turn.system, context, requirements)
    assert isinstance(found, Counterfactuals)
    return found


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
    if (others := advice_within(turn, only=free)).empty:
        turn.say("advice.no_others")
        turn.offer("why", "contest")
    else:
        turn.show(others)
    return True


def _say_what_is_in_the_way(turn: Turn) -> None:
    own, renderer, point = turn.state.in_force.limits, turn.renderer, turn.point

    def opens(limits: Mapping[str, Limit]) -> bool:
        return not advice_within(turn, limits=limits).empty

    def without(limits: Mapping[str, Limit], key: str) -> dict[str, Limit]:
        return {other: limit for other, limit in limits.items() if other != key}

    if own and opens(needs.limits_for(turn.system, turn.state, point, own={})):
        blamed = [
            name for name in own if opens(needs.limits_for(turn.system, turn.state, point, own=without(own, name)))
        ]
        kept = [limit_text(name, own[name], renderer) for name in blamed or own]
        turn.say("advice.one_limit" if blamed else "advice.all_limits", limits=kept, favoured=aims.goal(turn))
        lifts = [renderer.button(_lifting(name), "can_change", name=renderer.label(name)) for name in blamed[:3]]
        turn.offer(*lifts, renderer.button(Request(intent="limit_changes", variant="lift_all"), "lift_all"), "contest")
        return
    if _shows_the_next_best(turn):
        return
    limits = needs.limits_for(turn.system, turn.state, point)
    rule = next((rule for rule in turn.system.description.rules if opens(without(limits, rule.expression))), None)
    if rule is not None:
        turn.say("advice.own_rule", label=rule.label, change=rule.change, favoured=aims.goal(turn))
    else:
        turn.say(
            "advice.out_of_reach",
            free=[renderer.owned(name) for name, term in turn.system.terms.items() if term.advisable],
            favoured=aims.goal(turn),
        )
    turn.offer("contest", "why")


def _shows_the_next_best(turn: Turn) -> bool:
    """Where the aim is out of reach, say so and give the advice that there is without it. False if there is none."""
    system, discussed, aim = turn.system, turn.state.discussed, turn.state.discussed.aim
    if aim is None:
        return False
    discussed.aim = None
    found = advice_within(turn)
    if found.empty:
        discussed.aim = aim
    elif price := system.price:
        figures = [system.decide(point).decision for point in system.points(found.points)]
        nearest = min(figures) if price.lower_is_better else max(figures)
        turn.say("price.short_of", aim=price.show(float(aim)), nearest=price.show(nearest))
    else:
        turn.say("grades.short_of", aim=system.outcome(aim))
    if not found.empty:
        turn.show(found)
    return not found.empty


def _lifting(name: str) -> Request:
    return Request(intent="limit_changes", features=[name], limits={name: None})
