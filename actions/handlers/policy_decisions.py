"""A decision that the model did not make is never explained by the model."""

import logging
from collections.abc import Mapping
from typing import Any

from actions.dialogue.state import Decided
from actions.dialogue.turn import Turn
from actions.replies.message import Message
from actions.replies.policies import policy_message
from actions.replies.renderer import ReplyRenderer
from actions.requests.request import REFINEMENTS
from actions.systems.errors import ModelChanged

ABOUT_THE_MODEL = ("how_it_works", "define", "show_case", "mistakes", "how_reliable", "show_requirements", "in_writing")
REFINING = (*REFINEMENTS, "go_back")

logger = logging.getLogger(__name__)


def answer_policy_decision(turn: Turn) -> bool:
    """Answers a question about such a decision with what was recorded. False if the request is another."""
    state = turn.state
    if turn.request.intent in ABOUT_THE_MODEL or (
        turn.request.intent in REFINING and state.discussed.topic == "how_it_works"
    ):
        return False
    if turn.request.is_about_many or (turn.request.intent == "compare" and turn.request.cases):
        return False
    decided = state.subject.decided
    if decided is None or decided.is_the_models(turn.system):
        return False
    say_recorded(turn, decided)
    return True


def say_policy(turn: Turn, point: Mapping[str, Any]) -> bool:
    """Tells the description's rule that decides these values. False if the model does."""
    message = policy_message(point, turn.renderer)
    turn.messages += [message] if message else []
    return message is not None


def say_recorded(turn: Turn, decided: Decided) -> None:
    wants_more = turn.request.intent not in ("open", "decision", "why", "set_context")
    turn.messages.append(recorded_message(turn.renderer, decided, wants_more=wants_more))
    turn.state.discussed.topic = None
    turn.offer("contest", "show_case", *(["in_writing"] if decided.reasons else []))


def recorded_message(renderer: ReplyRenderer, decided: Decided, *, wants_more: bool = False) -> Message:
    """Word a decision that the model did not make, or no longer makes."""
    system, outcome = renderer.system, renderer.system.outcome(decided.outcome)
    if decided.reasons:
        reasons = list(map(system.sentence, decided.reasons))
        return Message(text=renderer.text("access.policy", outcome=outcome, reasons=reasons, wants_more=wants_more))
    try:
        modelled = system.outcome(system.decide(decided.values).decision)
    except ModelChanged as error:
        logger.error("%s", error)
        return Message(text=renderer.text("access.model_changed", outcome=outcome))
    key = "access.differs_now" if decided.outcome == decided.modelled else "access.differs"
    return Message(text=renderer.text(key, outcome=outcome, modelled=modelled))


def say_if_versions_differ(turn: Turn) -> None:
    state = turn.state
    if state.subject.other_outcomes and state.subject.decided:
        earlier = list(map(turn.system.sentence, state.subject.other_outcomes))
        turn.say("case.versions_differ", earlier=earlier, now=turn.system.outcome(state.subject.decided.outcome))
