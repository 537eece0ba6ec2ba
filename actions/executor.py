"""The handlers as Rasa actions. Each loads the turn's draft from the store, adds to it, and saves it."""

import asyncio
import logging
from collections.abc import Callable
from functools import partial
from typing import Any

from rasa_sdk import Tracker
from rasa_sdk.events import ActionExecutionRejected, ActiveLoop, FollowupAction, SlotSet
from rasa_sdk.executor import ActionExecutor

from actions.handlers import context, details, routing
from actions.handlers.routes import ROUTES
from actions.reading import Reading
from actions.replies.message import Message
from actions.replies.voice import Voice
from actions.state import State
from actions.store.repository import Store
from actions.store.tables import TurnRow
from actions.systems.catalogue import Catalogue
from actions.turn import Turn

Events = list[dict[str, Any]]
Step = Callable[[Turn, bool], Events]
"""Takes the turn, and whether an earlier action has dealt with its message."""

logger = logging.getLogger(__name__)


def action_executor(store: Store, catalogue: Catalogue) -> ActionExecutor:
    steps: dict[str, Step] = {
        **{f"action_{intent}": partial(_respond, intent) for intent in ROUTES},
        **{
            f"action_ask_{name}": partial(_plain, partial(context.ask_question, name=name))
            for name in context.QUESTIONS
        },
        f"validate_{context.FORM}": partial(_validate, context.FORM, context.take_answer),
        "action_finish_context": partial(_finish, routing.finish_context),
        "action_ask_details": partial(_plain, details.ask_detail),
        f"validate_{details.FORM}": partial(_validate, details.FORM, details.take_detail),
        "action_finish_details": partial(_finish, details.finish),
    }
    executor = ActionExecutor()
    for name, step in steps.items():
        executor.register_function(name, _action(step, store, catalogue))
    return executor


def _action(step: Step, store: Store, catalogue: Catalogue) -> Callable[..., Any]:
    async def run(dispatcher: Any, tracker: Tracker, domain: Any) -> Events:
        # Off the event loop, so that one slow explanation holds up nobody else.
        return await asyncio.to_thread(_run, step, tracker, store, catalogue)

    return run


def _run(step: Step, tracker: Tracker, store: Store, catalogue: Catalogue) -> Events:
    message = tracker.latest_message
    row = store.turn(message.get("metadata", {}).get("turn", ""))
    if row is None or row.answered:
        return []
    turn = _restored(row, message, store, catalogue)
    try:
        events = step(turn, row.intent is not None)
    except Exception:
        logger.exception("The action for %s failed", turn.intent)
        # Nothing of the half-made answer is kept, so the conversation goes on from where it was.
        voice = Voice()
        apology = Message(text=voice.text("talk.failed"), buttons=[voice.button("help"), voice.button("contest")])
        row.intent, row.messages = turn.intent, [apology.model_dump()]
        store.save_turn(row)
        return [ActiveLoop(None), SlotSet("requested_slot", None)]
    if not any(event["event"] == "action_execution_rejected" for event in events):
        row.intent, row.reading = turn.intent, row.reading if row.intent else turn.reading.model_dump(mode="json")
        row.messages = [message.model_dump(mode="json") for message in turn.messages]
        row.state, row.explanation_id = turn.state.model_dump(mode="json"), turn.explanation_id
        store.save_turn(row, *turn.made)
    # A form takes a slot event as the sign of an answer, so its own are sent even if they change nothing.
    return [
        event
        for event in events
        if event["event"] != "slot" or tracker.active_loop or tracker.get_slot(event["name"]) != event["value"]
    ]


def _restored(row: TurnRow, message: dict[str, Any], store: Store, catalogue: Catalogue) -> Turn:
    said = message["intent"]["name"]
    return Turn(
        id=row.id,
        text="" if message["metadata"].get("pressed") else row.text or "",
        intent=row.intent or (said if said in ROUTES else "unclear"),
        reading=Reading(**row.reading),
        state=State(**row.state),
        store=store,
        catalogue=catalogue,
        rivals=[(one["name"], one["confidence"]) for one in message.get("intent_ranking", [])],
        messages=[Message(**one) for one in row.messages],
        explanation_id=row.explanation_id,
    )


def _respond(intent: str, turn: Turn, _dealt_with: bool) -> Events:
    turn.intent = intent
    routing.respond(turn)
    return _settled(turn)


def _finish(handler: Callable[[Turn], None], turn: Turn, _dealt_with: bool) -> Events:
    handler(turn)
    return _settled(turn)


def _plain(handler: Callable[[Turn], None], turn: Turn, _dealt_with: bool) -> Events:
    handler(turn)
    return []


def _validate(form: str, take: Callable[[Turn], bool], turn: Turn, dealt_with: bool) -> Events:
    if dealt_with or take(turn):
        return _slots(turn, form)
    return [ActionExecutionRejected(form)]


def _settled(turn: Turn) -> Events:
    """Leave any form, since the person has asked something else, and start the one that the handler wants."""
    if turn.form == context.FORM and context.is_complete(turn):
        turn.form = None
        routing.finish_context(turn)
    events = [ActiveLoop(None), SlotSet("requested_slot", None), *_slots(turn, turn.form)]
    return [*events, FollowupAction(turn.form)] if turn.form else events


def _slots(turn: Turn, form: str | None) -> Events:
    """Our store is the authority, and Rasa's slots follow it. They hold ids, and none of a person's values."""
    slots = context.slots(turn) | {
        "details": None if form != details.FORM or details.missing(turn) else "complete",
        "explanation": turn.state.explanations[-1] if turn.state.explanations else None,
    }
    return [SlotSet(name, value) for name, value in slots.items()]
