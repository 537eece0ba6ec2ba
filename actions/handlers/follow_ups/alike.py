"""Why cases that look alike can end differently, for someone who knows of another's. It names no other case."""

from actions.dialogue.turn import Turn
from actions.handlers.follow_ups.strengths import main_reasons


def say_why_cases_differ(turn: Turn) -> None:
    system = turn.system
    verdict = system.decide(turn.point)
    turn.say(
        "compare.alike",
        count=len(system.terms),
        names=main_reasons(turn, favourable=verdict.favourable),
        favourable=verdict.favourable,
        lead=system.lead(verdict),
    )
