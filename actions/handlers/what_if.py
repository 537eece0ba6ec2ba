"""The outcome with other values. The scenario lies over the case, which never changes."""

from collections.abc import Mapping
from dataclasses import replace
from statistics import mode
from typing import Any

from actions.dialogue.turn import Turn
from actions.dialogue.values import changed_values
from actions.handlers.prices import effects
from actions.handlers.supposing import SUPPOSED
from actions.replies.advice import change_text, changes_chart
from actions.requests import request as asked
from actions.requests.request import Request
from actions.systems.asking.decider import Verdict
from actions.systems.asking.nearby import is_better
from actions.systems.describing.terms import Term
from actions.systems.system import System
from explain_engine import Change, Counterfactuals, Limit, Options


def what_if(turn: Turn) -> None:
    state, request, terms = turn.state, turn.request, turn.system.terms
    if request.variant == "each":
        _say_each_alone(turn)
        return
    if not (request.changes or request.directions):
        turn.say("what_if.which", example=_example(turn))
        turn.offer("show_case", "what_to_change")
        return
    earlier, before = state.in_force.scenario, _built_on(turn)
    start, is_on_top = turn.point | before, _is_on_top(turn, before)
    if len({one.feature for one in request.changes}) < len(request.changes):
        _say_each_value(turn, start)
        return
    exact = changed_values(request.changes, terms, start)
    vague = {change.feature: Limit() for change in request.changes if change.feature not in exact}
    for name, direction in request.directions.items():
        if len(terms[name].levels) == 2 and direction == Limit():
            exact[name] = next(level for level in terms[name].levels if level != start[name])
        else:
            vague[name] = direction
    # A turning point is sought from the real value. A price has none, so its steps go on from the one that was tried.
    sought = {} if turn.system.price else vague
    state.in_force.scenario = {name: value for name, value in (before | exact).items() if name not in sought}
    state.discussed.tried_in |= dict.fromkeys(exact, request.choices.get("said", ""))
    if exact and (not vague or any(value != turn.point[name] for name, value in exact.items())):
        say_outcome(turn, carried=[name for name in state.in_force.scenario if name not in exact], is_on_top=is_on_top)
    if vague:
        state.in_force.scenario |= say_turning_point(turn, turn.point | state.in_force.scenario, vague)
    state.in_force.scenario = {
        name: value for name, value in state.in_force.scenario.items() if value != turn.point[name]
    }
    if dropped := [name for name in earlier if name not in (*before, *exact, *vague)]:
        turn.add("what_if.dropped", names=[turn.renderer.owned(name) for name in dropped])
    offer_next(turn, exact)


def _say_each_alone(turn: Turn) -> None:
    tried = [
        (change_text(one, turn.renderer), _result(turn.system, turn.point | {one.feature: one.needed}))
        for one in _changes(turn, turn.point | turn.state.in_force.scenario)
    ]
    turn.say("what_if.each", tried=tried, stated=bool(turn.state.in_force.details))
    offer_next(turn, {})


def _say_each_value(turn: Turn, start: Mapping[str, Any]) -> None:
    """Of a detail that is given several. None of them is put in force, since none is chosen."""
    changes, terms = turn.request.changes, turn.system.terms
    name = mode(one.feature for one in changes)
    given = {**start, **changed_values(changes, terms, start), name: turn.point[name]}
    points = [given | changed_values([one], terms, start) for one in changes if one.feature == name]
    tried = [
        ([change_text(one, turn.renderer) for one in _changes(turn, own)], _result(turn.system, own)) for own in points
    ]
    turn.say("what_if.values", tried=tried, now=_result(turn.system, turn.point))
    offer_next(turn, {})


def nearest_turn(turn: Turn, start: Mapping[str, Any], directions: Mapping[str, Limit]) -> tuple[Change, ...]:
    """The smallest move of these features that turns the decision. Empty if none does."""
    limits = {
        name: replace(limit, step=term.step, never=(*limit.never, *term.never_advised))
        for name, limit in directions.items()
        for term in [turn.system.terms[name]]
    }
    options = Options(
        format="counterfactual", point=start, features=list(limits), limits=limits, parameters={"count": 1}
    )
    found = turn.system.explainer.explain(options)
    assert isinstance(found, Counterfactuals)
    return found.alternatives[0].changes if found.alternatives else ()


def say_turning_point(turn: Turn, start: Mapping[str, Any], directions: Mapping[str, Limit]) -> dict[str, Any]:
    """Says how far the features must move from `start` for the decision to turn. Returns their values there."""
    system, renderer = turn.system, turn.renderer
    if system.price:
        effects.say_steps(turn, start, directions)
        return {}
    changes = nearest_turn(turn, start, directions)
    needed = {change.feature: change.needed for change in changes}
    turn.say(
        "what_if.turning_point" if changes else "what_if.no_turn",
        chart=changes_chart([changes], renderer.text("what_if.turning_title"), renderer) if changes else None,
        changes=[change_text(change, renderer) for change in changes],
        moves=[
            renderer.text("what_if.move", name=renderer.owned(name), change=limit.change)
            for name, limit in directions.items()
        ],
        given=[change_text(change, renderer) for change in _changes(turn, start)],
        outcome=system.outcome(system.decide(start).decision),
        turned=system.outcome(system.decide({**start, **needed}).decision),
        protected=any(system.terms[name].described.protected for name in needed),
    )
    return needed


def say_outcome(turn: Turn, carried: list[str], *, is_on_top: bool = True) -> None:
    """Says the outcome under the scenario, of which the features `carried` come from earlier what-ifs.

    People seldom say whether they mean those as well, so they are told either way, and the likelier one first.
    """
    system, renderer, scenario = turn.system, turn.renderer, turn.state.in_force.scenario
    changes, real = _changes(turn, turn.point | scenario), system.decide(turn.point)
    if not changes:
        stated = [(renderer.owned(name), renderer.quoted(name, value)) for name, value in scenario.items()]
        turn.say("what_if.same", stated=stated, outcome=system.outcome(real.decision))
        return
    carried = [one.feature for one in changes if one.feature in carried]
    latest = {one.feature: one.needed for one in changes if one.feature not in carried}
    leads_alone = bool(carried and latest) and not is_on_top
    changes = _changes(turn, turn.point | latest) if leads_alone else changes
    imagined = system.decide(turn.point | (latest if leads_alone else scenario))
    notes = {
        "carried": list(map(renderer.owned, carried)),
        "alone": _result(system, turn.point | latest) if carried and latest and is_on_top else None,
        "together": _result(system, turn.point | scenario) if leads_alone else None,
        "as_it_is": [renderer.owned(name) for name, one in scenario.items() if one == turn.point[name]],
        "unheard": [
            renderer.owned(one.feature) for one in changes if _unheard_of(system.terms[one.feature], one.needed)
        ],
        "protected": any(system.terms[change.feature].described.protected for change in changes),
    }
    if system.price:
        effects.say_what_if(turn, changes, notes)
        return
    turn.say(
        "what_if.outcome",
        chart=changes_chart([changes], renderer.text("what_if.title"), renderer, renderer.text("what_if.tried")),
        changes=[change_text(change, renderer) for change in changes],
        outcome=system.outcome(imagined.decision),
        turned=imagined.decision != real.decision,
        rule=imagined.policy and imagined.policy.reason,
        before=real.chances.get(system.favourable),
        after=imagined.chances.get(system.favourable),
        prediction=_predictions(system, real, imagined),
        numbers=renderer.tells_chances,
        **notes,
    )


def offer_next(turn: Turn, latest: Mapping[str, Any]) -> None:
    renderer, scenario = turn.renderer, turn.state.in_force.scenario
    steps = [renderer.button(Request(intent="why", variant="scenario"), "why_then")] if scenario else []
    if latest and scenario.keys() - latest.keys():
        changes = [asked.Change(feature=name, set=value) for name, value in latest.items()]
        alone = Request(intent="what_if", variant="alone", changes=changes, features=list(latest))
        steps.append(renderer.button(alone, "only_this"))
    if scenario:
        steps.append(renderer.button(Request(intent="go_back", variant="last_what_if"), "undo"))
    if scenario and turn.description.apply_url and is_better(turn.system, turn.point | scenario, turn.point):
        steps.append(renderer.button("reapply", "apply", number=None))
    turn.offer(*steps, "what_to_change")


def _built_on(turn: Turn) -> dict[str, Any]:
    """The earlier changes that stay. "Instead" takes the place of the last what-if, and "alone" of them all."""
    state, variant = turn.state, turn.request.variant
    if variant == "instead":
        before_the_last = next(
            (step.scenario for step in reversed(state.in_force.steps) if step.scenario is not None), {}
        )
        return {name: value for name, value in state.in_force.scenario.items() if before_the_last.get(name) == value}
    # Nobody plans to change their sex or their age, so a what-if on one is asked for its own sake.
    is_a_plan = {
        name: not turn.system.terms[name].described.protected or not state.is_theirs for name in state.in_force.scenario
    }
    return {name: one for name, one in state.in_force.scenario.items() if variant != "alone" and is_a_plan[name]}


def _is_on_top(turn: Turn, before: dict[str, Any]) -> bool:
    """Straight after a what-if, the next one goes on from it, unless that has done the job and this is another way."""
    request, decide = turn.request, turn.system.decide
    has_turned = decide(turn.point | before).favourable != decide(turn.point).favourable
    goes_on = turn.state.discussed.topic == "what_if" and (not has_turned or bool(before.keys() & request.features))
    return goes_on or SUPPOSED in request.choices


def _result(system: System, point: Mapping[str, Any]) -> str:
    decision = system.decide(point).decision
    return system.price.show(decision) if system.price else system.outcome(decision)


def _predictions(system: System, real: Verdict, imagined: Verdict) -> dict[str, str] | None:
    if system.bands is None or real.value is None or imagined.value is None:
        return None
    before, after = system.bands.show(real.value, imagined.value)
    return {"label": system.bands.label, "before": before, "after": after}


def _changes(turn: Turn, imagined: Mapping[str, Any]) -> list[Change]:
    return [Change(name, now, imagined[name]) for name, now in turn.point.items() if imagined[name] != now]


def _unheard_of(term: Term, value: Any) -> bool:
    return term.span is not None and term.is_on_line(value) and not term.span[0] <= value <= term.span[1]


def _example(turn: Turn) -> tuple[str, str]:
    term = max(turn.system.terms.values(), key=lambda term: (term.advisable, term.numeric))
    return term.label, turn.renderer.text("what_if.example", numeric=term.numeric)
