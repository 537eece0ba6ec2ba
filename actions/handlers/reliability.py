"""How accurate the model is, and how faithful the last explanation."""

from actions.dialogue.turn import Turn
from actions.systems.population import SMALLEST_GROUP


def how_reliable(turn: Turn) -> None:
    truth = turn.system.truth.astype(str)
    if len(truth) < SMALLEST_GROUP:
        turn.say("reliability.unknown")
    else:
        decisions = turn.system.population.decisions[truth.index].astype(str)
        right = int((decisions == truth).sum())
        turn.say(
            "reliability.accuracy_alone" if turn.own_case_only else "reliability.accuracy",
            right=right,
            total=len(truth),
            guessed=int(truth.value_counts().max()),
        )
        if turn.system.bands and (error := turn.system.typical_error) is not None:
            turn.say("reliability.error", label=turn.system.bands.label, gap=turn.system.bands.show_gap(error))
    last = turn.last_explanation()
    if last is not None and not last.empty and turn.renderer.knows(f"reliability.{last.format}"):
        turn.say(f"reliability.{last.format}", quality=last.quality, local=last.options.point is not None)
    turn.offer(*(["why", "contest"] if turn.has_case else ["how_it_works", "help"]))
