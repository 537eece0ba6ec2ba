"""Runs Rasa's actions. Each loads the turn's draft from the store, adds to it, and saves it."""

import asyncio
import logging
from collections.abc import Callable
from typing import Any

from rasa_sdk import Tracker
from rasa_sdk.executor import ActionExecutor

from actions.dialogue.services import Services
from actions.dialogue.state import State
from actions.dialogue.turn import NoWhatIfsLeft, Turn
from actions.replies.message import Message
from actions.replies.renderer import ReplyRenderer
from actions.requests.reading import Reading
from actions.routing.routes import ROUTES
from actions.server.steps import Events, Step, no_form, steps
from actions.server.threads import ActionThreads
from actions.store.database import OUTAGES
from actions.store.tables import TurnRow

OVER_QUOTA = "over_quota"
"""The intent of a draft that the gateway is to refuse."""

logger = logging.getLogger(__name__)


class Actions:
    def __init__(self, services: Services, on_failure: Callable[[str | None], None]) -> None:
        self._on_failure = on_failure
        self._services, self._threads = services, ActionThreads(services.answer_seconds)
        self.executor = ActionExecutor()
        for name, step in steps().items():
            self.executor.register_function(name, self._action(step))

    def _action(self, step: Step) -> Callable[..., Any]:
        async def run(dispatcher: Any, tracker: Tracker, domain: Any) -> Events:
            events = await self._run(step, tracker.latest_message)
            # A form takes a slot event as the sign of an answer, so it gets even those that change nothing.
            return [
                one
                for one in events
                if one["event"] != "slot" or tracker.active_loop or tracker.get_slot(one["name"]) != one["value"]
            ]

        return run

    async def _run(self, step: Step, message: dict[str, Any]) -> Events:
        store = self._services.store
        row = await asyncio.to_thread(store.turn, message.get("metadata", {}).get("turn", ""))
        if row is None or row.answered:
            return []
        turn = self._restored(row, message)
        try:
            events = await self._threads.run(row.system, lambda: step(turn))
        except NoWhatIfsLeft:
            await self._apologise(row, OVER_QUOTA, "access.no_probes", "")
            return no_form()
        except OUTAGES:
            raise  # the turn is then refused and can be sent again, where an apology would be its answer for good
        except Exception:
            logger.exception("An action failed", extra={"intent": turn.intent, "system": row.system})
            self._on_failure(row.system)
            await self._apologise(row, turn.intent, "talk.failed", turn.state.contact or self._services.contact)
            return no_form()
        if not any(event["event"] == "action_execution_rejected" for event in events):
            await asyncio.to_thread(store.save_draft, row.id, _changes(turn), *turn.rows_to_save)
        return events

    async def _apologise(self, row: TurnRow, intent: str, wording: str, contact: str) -> None:
        """Nothing of the half-made answer is kept, so the conversation goes on from where it was."""
        renderer = ReplyRenderer()
        message = Message(
            text=renderer.text(wording, contact=contact), buttons=[renderer.button("help"), renderer.button("contest")]
        )
        changes = {"intent": intent, "messages": [message.model_dump()], "probed": row.probed}
        await asyncio.to_thread(self._services.store.save_draft, row.id, changes)

    def _restored(self, row: TurnRow, message: dict[str, Any]) -> Turn:
        said = message["intent"]["name"]
        return Turn(
            id=row.id,
            conversation=row.conversation_id,
            text="" if message["metadata"].get("pressed") else row.text or "",
            intent=row.intent or (said if said in ROUTES else "unclear"),
            reading=Reading(**row.reading),
            state=State(**row.state),
            services=self._services,
            intent_ranking=[(one["name"], one["confidence"]) for one in message.get("intent_ranking", [])],
            is_handled=row.intent is not None,
            messages=[Message(**one) for one in row.messages],
            explanation_id=row.explanation_id,
            probed=row.probed,
        )


def _changes(turn: Turn) -> dict[str, Any]:
    changes = {
        "intent": turn.intent,
        "messages": [message.model_dump(mode="json") for message in turn.messages],
        "state": turn.state.model_dump(mode="json"),
        "system": turn.state.system,
        "case_id": turn.state.case,
        "explanation_id": turn.explanation_id,
        "probed": turn.probed,
    }
    return changes if turn.is_handled else changes | {"reading": turn.reading.model_dump(mode="json")}
