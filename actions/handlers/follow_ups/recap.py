"""The conversation summed up: the decision, its reasons, the ways to a better one, and any request that was sent."""

from collections.abc import Sequence
from typing import Any

from actions.dialogue.needs import first_advice
from actions.dialogue.turn import Turn
from actions.handlers.follow_ups.strengths import main_reasons
from actions.handlers.follow_ups.ways import Way, advised, way_to, worded
from actions.handlers.limits import FIXED
from actions.requests.request import Request
from actions.systems.asking.nearby import is_better

MOST_TRIED = 2


def recap(turn: Turn) -> None:
    """With the choice "brief" there is only one way: their own, if they have found one."""
    system, point = turn.system, turn.point
    _say_reasons(turn)
    ways, tried = advised(turn), _tried(turn)
    if not (tried or ways or turn.state.in_force.limits or system.decide(point).favourable):
        ways = [Way(None, list(changes)) for changes in [first_advice(system, point)] if changes]
    if "brief" in turn.request.choices:
        ways, tried = ([], tried[:1]) if tried else (ways[:1], [])
    say_ways(turn, ways, [one for one in tried if one.needed not in [way.needed for way in ways]])
    if turn.state.person.under_review:
        turn.follow_with(Request(intent="review_status"))


def say_ways(turn: Turn, ways: list[Way], tried: Sequence[Way] = ()) -> None:
    def told(way: Way) -> dict[str, Any]:
        outcome = turn.system.outcome(turn.system.decide(turn.point | way.needed).decision)
        return {"number": way.number, "changes": worded(turn, way), "outcome": outcome}

    if ways or tried:
        turn.add("about_advice.recap", options=list(map(told, ways)), tried=list(map(told, tried)))
    turn.offer("about_advice" if ways[1:] else "what_to_change", "in_writing", "contest")


def _tried(turn: Turn) -> list[Way]:
    """Their what-ifs that did better, the latest first. One on a protected feature is no plan."""
    system, in_force, point = turn.system, turn.state.in_force, turn.point
    found: list[dict[str, Any]] = []
    for scenario in (in_force.scenario, *(step.scenario or {} for step in reversed(in_force.steps))):
        plan = {name: one for name, one in scenario.items() if name in point and one != point[name]}
        is_open = all(
            not system.terms[name].described.protected and in_force.limits.get(name) != FIXED for name in plan
        )
        if plan and is_open and plan not in found and is_better(system, point | plan, point):
            found.append(plan)
        if len(found) == MOST_TRIED:
            break
    return [way_to(turn, None, plan) for plan in found]


def _say_reasons(turn: Turn) -> None:
    with turn.on_version(None):
        system, renderer, point = turn.system, turn.renderer, turn.point
        verdict = system.decide(point)
        turn.say(
            "about_advice.summary",
            outcome=system.outcome(verdict.decision),
            real=renderer.is_record(point),
            names=[] if verdict.policy else main_reasons(turn, favourable=verdict.favourable),
            favourable=verdict.favourable,
        )
