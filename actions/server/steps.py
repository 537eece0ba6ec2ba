"""What each of Rasa's actions does to a turn, and the events that it gives back."""

from collections.abc import Callable
from functools import partial
from typing import Any

from rasa_sdk.events import ActionExecutionRejected, ActiveLoop, FollowupAction, SlotSet

from actions.dialogue.turn import Turn
from actions.routing import dispatch
from actions.routing.forms import FORMS, Handler
from actions.routing.routes import ROUTES

Events = list[dict[str, Any]]
Step = Callable[[Turn], Events]


def steps() -> dict[str, Step]:
    """By the name of the action."""
    named: dict[str, Step] = {f"action_{intent}": partial(_respond, intent) for intent in ROUTES}
    for name, form in FORMS.items():
        named |= {f"action_ask_{slot}": partial(_ask, ask) for slot, ask in form.questions.items()}
        named |= {f"validate_{name}": partial(_validate, name), f"action_finish_{name}": partial(_finish, name)}
    return named


def no_form() -> Events:
    return [ActiveLoop(None), SlotSet("requested_slot", None)]


def _respond(intent: str, turn: Turn) -> Events:
    turn.intent = intent
    # Rasa knows nothing of a form that began under an earlier sender, or before a crash. Our store does.
    if turn.state.form and FORMS[turn.state.form].take_answer(turn):
        turn.form = turn.state.form
    else:
        turn.state.form = None
        dispatch.respond(turn)
    return _settled(turn)


def _finish(form: str, turn: Turn) -> Events:
    turn.state.form = None
    FORMS[form].finish(turn)
    return _settled(turn)


def _ask(ask: Handler, turn: Turn) -> Events:
    ask(turn)
    return []


def _validate(form: str, turn: Turn) -> Events:
    if turn.is_handled or (turn.state.form == form and FORMS[form].take_answer(turn)):
        return _slots(turn)
    return [ActionExecutionRejected(form)]


def _settled(turn: Turn) -> Events:
    """Leave any form, since the person has asked something else, and start the one that the handler wants."""
    form = turn.state.form = turn.form
    turn.form = None
    if form and None not in FORMS[form].slots(turn).values():
        return _finish(form, turn)
    return [*no_form(), *_slots(turn), *([FollowupAction(form)] if form else [])]


def _slots(turn: Turn) -> Events:
    """Our store is the authority, and Rasa's slots follow it. They hold ids, and none of a person's values."""
    slots = {name: value for form in FORMS.values() for name, value in form.slots(turn).items()}
    slots["explanation"] = turn.state.explanations[-1] if turn.state.explanations else None
    return [SlotSet(name, value) for name, value in slots.items()]
