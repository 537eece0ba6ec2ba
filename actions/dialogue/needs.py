"""From a question in the chat to IBEX's requirements. The question comes first, and Table 1 supplies the rest."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from actions.dialogue.aims import missed_grade, target_of
from actions.dialogue.state import State
from actions.systems.describing.limits import advice_limits, setback_limits
from actions.systems.system import System
from explain_engine import (
    Change,
    Context,
    Counterfactuals,
    Explanation,
    Importance,
    Limit,
    Options,
    Requirements,
    combined,
)

Point = Mapping[str, Any]


def for_reasons(system: System, state: State, point: Point, grade: str | None = None) -> tuple[Context, Requirements]:
    """Among grades, the reasons are why the case missed `grade`, or else the next better one."""
    context = Context(state.wishes.profile, _unless_action(state.wishes.objective), "local", point)
    target = missed_grade(system, point, grade)
    if not state.lay:
        return context, _as_set(replace(_requirements(system, state, context), target=target), state)
    # Whatever a lay person's objective, the principal reasons are the same, taken against the one fixed background.
    trusting = _requirements(system, state, replace(context, objective="trust"))
    itemised: dict[str, Any] = {"simplicity": [2]} if system.price else {}
    return context, _as_set(
        replace(trusting, format="importance", generality=[3, 2, 1], target=target, **itemised), state
    )


def for_advice(system: System, state: State, point: Point) -> tuple[Context, Requirements]:
    limits = limits_for(system, state, point)
    free = [name for name in system.terms if limits[name].change != "never"] if system.terms else None
    context = Context(state.wishes.profile, "action", "local", point, free)
    requirements, target = _requirements(system, state, context), target_of(system, point, state.discussed.aim)
    return context, replace(requirements, format="counterfactual", actionability=True, target=target)


def for_overview(system: System, state: State) -> tuple[Context, Requirements]:
    context = Context(state.wishes.profile, _unless_action(state.wishes.objective), "global")
    requirements = _requirements(system, state, context)
    if state.is_theirs and state.subject.case and not system.textual:  # one detail's curve would tell them little
        requirements = replace(requirements, format="importance", simplicity=[2])
    return context, _as_set(requirements, state)


def ask(system: System, context: Context, requirements: Requirements) -> Explanation:
    return replace(system.explainer.explain(requirements), context=context)


def every_weight(system: System, point: Point | None, grade: str | None = None) -> Importance:
    """Weigh all the details against the same background and grade as the reasons, so that the answers agree."""
    options = Options(format="importance", point=point)
    if not system.textual:
        target = missed_grade(system, point, grade) if point else None
        options = replace(options, realism=3, parameters={} if target is None else {"target": target})
    importance = system.explainer.explain(options)
    assert isinstance(importance, Importance)
    return importance


def on_real_rows(system: System, state: State, explanation: Explanation) -> Explanation:
    """Make a ranking of the features the audit's, whatever realism Table 1 gives, unless the person has set one."""
    options, requirements = explanation.options, explanation.requirements
    is_a_ranking = explanation.format == "importance" and options.point is None
    if not is_a_ranking or options.realism == 3 or requirements is None or "realism" in state.wishes.requirements:
        return explanation
    real = system.explainer.explain(replace(requirements, format="importance", realism=3))
    return replace(real, context=explanation.context)


def first_advice(system: System, point: Point) -> tuple[Change, ...]:
    """The changes that a lay person with these values is offered first. Empty if there are none."""
    if not (system.textual or any(term.advisable for term in system.terms.values())):
        return ()
    found = ask(system, *for_advice(system, State(), point))
    return found.alternatives[0].changes if isinstance(found, Counterfactuals) and found.alternatives else ()


def limits_for(system: System, state: State, point: Point, own: Mapping[str, Limit] | None = None) -> dict[str, Limit]:
    """The description's limits, and the person's own. They go with every question, since any may turn into advice."""
    if system.terms and system.decide(point).favourable:
        return setback_limits(system.terms)
    own = state.in_force.limits if own is None else own
    return combined(
        advice_limits(system.description, system.terms, point), {name: _required(one) for name, one in own.items()}
    )


def _required(limit: Limit) -> Limit:
    """A person's bound holds even where the present value breaks it, unlike a description's range."""
    return replace(limit, low=None, high=None, at_least=limit.low, at_most=limit.high)


def _as_set(requirements: Requirements, state: State) -> Requirements:
    """With the grades that the person has set, which last until they are changed."""
    grades: dict[str, Any] = state.wishes.requirements
    return replace(requirements, **grades)


def _requirements(system: System, state: State, context: Context) -> Requirements:
    requirements = system.explainer.requirements(context)
    if state.wishes.numbers is not None:
        requirements = replace(requirements, nature=[state.wishes.numbers, not state.wishes.numbers])
    if isinstance(context.point, Mapping):
        requirements = replace(requirements, limits=limits_for(system, state, context.point))
    return requirements


def _unless_action(objective: str | None) -> str | None:
    return None if objective == "action" else objective
