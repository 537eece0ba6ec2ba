"""How accurate the model is, and how faithful the last explanation."""

from actions.analysis.accuracy import Accuracy, accuracy_of, answers
from actions.analysis.groups import members
from actions.dialogue.turn import Turn
from actions.handlers.groups.errors import scores_chart
from actions.handlers.groups.subject import tells_numbers
from actions.handlers.prices.figure import say_error
from actions.systems.cases.population import SMALLEST_GROUP


def how_reliable(turn: Turn) -> None:
    if turn.system.price:
        say_error(turn)
    elif len(turn.system.truth) < SMALLEST_GROUP:
        turn.say("reliability.unknown")
    else:
        found = accuracy_of(turn.system, answers(turn.system, members(turn.system, [])))
        turn.say(
            "reliability.accuracy_alone" if turn.own_case_only else "reliability.accuracy",
            right=found.right,
            total=found.rows,
            guessed=found.guessed,
            numbers=tells_numbers(turn),
        )
        if turn.state.person.access == "case":
            _say_kinds_of_mistake(turn, found)
        if turn.state.person.access == "staff" or not (turn.state.lay or turn.own_case_only):
            turn.messages[-1].chart = scores_chart(turn, found)
        if turn.system.bands and (error := turn.system.typical_error) is not None:
            turn.say("reliability.error", label=turn.system.bands.label, gap=turn.system.bands.show_gap(error))
    last = turn.last_explanation() if turn.state.discussed.showing or not turn.state.lay else None
    if last is not None and not last.empty and turn.renderer.knows(f"reliability.{last.format}"):
        turn.say(f"reliability.{last.format}", quality=last.quality, local=last.options.point is not None)
    turn.offer(*(["why", "contest"] if turn.has_case else ["how_it_works", "help"]))


def _say_kinds_of_mistake(turn: Turn, found: Accuracy) -> None:
    """What a refused person wants to know is how often a refusal is undeserved."""
    good = next(one for one in found.outcomes if one.outcome == str(turn.system.favourable))
    if min(good.true, found.rows - good.true) >= SMALLEST_GROUP:
        missed, granted = 1 - good.both / good.true, (good.said - good.both) / (found.rows - good.true)
        turn.add("reliability.kinds", missed=missed, granted=granted, numbers=tells_numbers(turn))
