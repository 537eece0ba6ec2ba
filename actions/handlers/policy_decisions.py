"""A decision that the model did not make is never explained by the model."""

from actions.dialogue.state import Decided
from actions.dialogue.turn import Turn
from actions.requests.request import REFINEMENTS

ABOUT_THE_MODEL = ("how_it_works", "define", "show_case", "ask_data", "how_reliable", "show_requirements", "in_writing")
REFINING = (*REFINEMENTS, "go_back")


def answer_policy_decision(turn: Turn) -> bool:
    """Answers a question about such a decision with what was recorded. False if the request is another."""
    state = turn.state
    if turn.request.intent in ABOUT_THE_MODEL or (turn.request.intent in REFINING and state.topic == "how_it_works"):
        return False
    decided = state.decided
    if decided is None or decided.is_the_models(turn.system):
        return False
    say_recorded(turn, decided)
    return True


def say_recorded(turn: Turn, decided: Decided) -> None:
    turn.say(
        "access.policy" if decided.reasons else "access.differs",
        outcome=turn.system.outcome(decided.decision),
        modelled=turn.system.outcome(turn.system.decide(decided.values).decision),
        reasons=decided.reasons,
        wants_more=turn.request.intent not in ("open", "decision", "why", "set_context"),
    )
    turn.state.topic = None
    turn.offer("contest", "show_case", *(["in_writing"] if decided.reasons else []))
