"""Runs Rasa's actions. Each loads the turn's draft from the store, carries out one request, and saves it."""

import asyncio
import logging
from collections.abc import Callable
from typing import Any

from rasa_sdk import Tracker
from rasa_sdk.executor import ActionExecutor

from actions.dialogue import drafts
from actions.dialogue.services import Services
from actions.dialogue.turn import NoWhatIfsLeft, Turn
from actions.replies.message import Message
from actions.replies.renderer import ReplyRenderer
from actions.routing.dispatch import carry_out
from actions.routing.routes import ROUTES, Route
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
        for name, route in ROUTES.items():
            self.executor.register_function(name, self._action(route))

    def _action(self, route: Route) -> Callable[..., Any]:
        async def run(dispatcher: Any, tracker: Tracker, domain: Any) -> list[dict[str, Any]]:
            await self.run(route, tracker.latest_message.get("metadata", {}).get("turn", ""))
            return []

        return run

    async def run(self, route: Route, draft: str) -> None:
        store = self._services.store
        row = await asyncio.to_thread(store.turn, draft)
        if row is None or row.answered or not row.progress["agenda"]:
            return
        turn = drafts.next_of(row, self._services)
        try:
            await self._threads.run(row.system, lambda: carry_out(turn, route))
        except NoWhatIfsLeft:
            # With nothing answered yet, the message is refused whole.
            await self._apologise(row, turn, "access.no_probes", **{} if row.messages else {"intent": OVER_QUOTA})
        except OUTAGES:
            raise  # the turn is then refused and can be sent again, where an apology would be its answer for good
        except Exception:
            logger.exception("An action failed", extra={"intent": turn.request.intent, "system": row.system})
            self._on_failure(row.system)
            await self._apologise(row, turn, "talk.failed")
        else:
            await asyncio.to_thread(store.save_draft, row.id, drafts.columns_after(turn, row), *turn.rows_to_save)

    async def _apologise(self, row: TurnRow, turn: Turn, wording: str, **columns: str) -> None:
        """Ends the turn. Nothing of the half-made answer is kept, so the conversation goes on from where it was."""
        renderer = ReplyRenderer(spoken=turn.state.person.language)
        text = renderer.text(wording, contact=turn.state.subject.contact or self._services.contact)
        message = Message(text=text, buttons=[renderer.button("help"), renderer.button("contest")])
        changes = {
            "progress": row.progress | {"agenda": [], "done": row.progress["done"] + 1},
            "messages": [*row.messages, message.model_dump(mode="json")],
            "probed": row.probed,
        }
        await asyncio.to_thread(self._services.store.save_draft, row.id, changes | columns)
