"""How far a case is from the other outcome: "how close was I?" and "how much would you have lent me?"."""

from actions.dialogue import needs
from actions.dialogue.turn import Turn
from actions.handlers import advice
from actions.handlers.prices.figure import figure
from actions.handlers.what_if import nearest_turn
from actions.replies.advice import change_text, changes_chart
from explain_engine import Change, Limit


def margin(turn: Turn) -> None:
    """The distance is told as the nearest change that turns the decision, whatever the person's own limits."""
    system, renderer, point = turn.system, turn.renderer, turn.point
    if system.price:
        figure(turn)
        return
    turn.state.discussed.aim = turn.request.choices.get("aim")
    verdict = system.decide(point)
    found = advice.advice_within(turn, limits=needs.limits_for(system, turn.state, point, own={}))
    turn.record(found)
    ways = [one.changes for one in found.alternatives]
    # A number says how far, where a level only says what.
    measured = next((way for way in ways if all(_is_a_number(turn, one) for one in way)), None)
    shown = [*ways[:1], *([measured] if measured and measured is not ways[0] else [])]
    turn.say(
        "margins.margin",
        ways=[[change_text(change, renderer) for change in way] for way in shown],
        gaps=[_gap(turn, change) for change in measured or ()],
        outcome=system.outcome(verdict.decision),
        favourable=verdict.favourable,
        turned=system.outcome(found.target.label),
        real=renderer.is_record(point),
    )
    if (rival := system.runner_up(verdict)) not in (None, found.target.label):
        turn.add("grades.nearer", rival=system.outcome(rival), aim=system.outcome(found.target.label))
    turn.offer("what_to_change", "why", "contest")


def turning_point(turn: Turn) -> None:
    """The value of each named feature at which the decision turns, with all else as it is."""
    system, renderer, point = turn.system, turn.renderer, turn.point
    verdict, unturned = system.decide(point), False
    for name in turn.request.features[: advice.MOST_FEATURES]:
        term = system.terms[name]
        wanted = term.described.change if term.described.change in ("up", "down") else None
        direction = Limit(wanted or "any")
        if wanted and verdict.favourable:
            direction = Limit("up" if wanted == "down" else "down")
        changes = nearest_turn(turn, point, {name: direction})
        unturned |= not changes
        turned = system.decide(point | {one.feature: one.needed for one in changes})
        end = (term.described.range or (None, None))[direction.change == "up"] if wanted else None
        turn.say(
            "margins.turning_point" if changes else "margins.no_turn",
            chart=changes_chart([changes], renderer.text("what_if.turning_title"), renderer) if changes else None,
            name=renderer.owned(name),
            label=term.label,
            now=renderer.quoted(name, point[name]),
            value=renderer.quoted(name, changes[0].needed) if changes else None,
            gap=_gap(turn, changes[0]) if changes and _is_a_number(turn, changes[0]) else None,
            end=None if end is None else term.show(end),
            direction=direction.change,
            outcome=system.outcome(verdict.decision),
            turned=system.outcome(turned.decision),
            protected=term.described.protected,
            favourable=verdict.favourable,
        )
        if changes and system.grades and term.advisable and not (verdict.favourable or turned.favourable):
            advice.say_way_to_the_best(turn, only=[name])
    turn.offer("what_to_change", "why") if turn.request.features else margin(turn)
    if unturned and not verdict.favourable:
        advice.advise(turn)


def _is_a_number(turn: Turn, change: Change) -> bool:
    return turn.system.terms[change.feature].is_on_line(change.now)


def _gap(turn: Turn, change: Change) -> str:
    size = turn.system.terms[change.feature].show_amount(round(abs(change.needed - change.now), 10))
    return turn.renderer.text("margins.gap", size=size, more=change.needed > change.now)
