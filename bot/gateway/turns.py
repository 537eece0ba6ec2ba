"""One turn, from a draft through Rasa to an answer that is stored."""

import asyncio
import logging
import time
from dataclasses import dataclass
from typing import Any

from actions.requests.reading import Reading
from actions.server.executor import OVER_QUOTA
from actions.store.repository import Store
from actions.store.tables import TurnRow
from actions.store.tracker import rasa_sender
from bot.gateway.metrics import Metrics
from bot.gateway.refusals import TooMany
from bot.gateway.turn_limiter import TurnLimiter
from bot.rasa_host.errors import DialogueUnavailable
from bot.rasa_host.server import RasaServer

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class UserInput:
    words: str | None
    """For the history."""
    reading: Reading
    intent: str | None = None
    """Known beforehand if a button was pressed. Otherwise it is Rasa's to find."""


@dataclass(frozen=True)
class Turns:
    store: Store
    rasa: RasaServer
    limiter: TurnLimiter
    metrics: Metrics

    async def answer(
        self, conversation: str, number: int, state: dict[str, Any], user_input: UserInput, key: str | None
    ) -> TurnRow:
        """The actions write the reply into a draft, which counts only once it is marked as answered."""
        if not self.rasa.ready:
            raise DialogueUnavailable("Rasa is not running.")
        began, draft = time.perf_counter(), next_turn(conversation, number, state)
        draft.key, draft.text, draft.reading = key, user_input.words, user_input.reading.model_dump(mode="json")
        async with self.limiter.system_slot(state["system"] or ""):
            metadata = {
                "turn": await asyncio.to_thread(self.store.begin_turn, draft),
                "pressed": user_input.intent is not None,
            }
            await self.rasa.send(
                rasa_sender(conversation, number),
                f"/{user_input.intent}" if user_input.intent else user_input.reading.masked,
                metadata,
            )
        turn = await asyncio.to_thread(self._finish, draft.id)
        seconds = time.perf_counter() - began
        self.metrics.answered(turn, seconds)
        logger.info("Answered", extra={"intent": turn.intent, "system": turn.system, "seconds": round(seconds, 3)})
        return turn

    def _finish(self, draft: str) -> TurnRow:
        turn = self.store.turn(draft)
        if turn is not None and turn.intent == OVER_QUOTA:
            raise TooMany(turn.messages[0]["text"])
        # Even an action that fails leaves an apology, so an empty draft means that none was reached.
        is_whole = turn is not None and turn.messages
        answered = self.store.save_draft(draft, {"answered": True}) if is_whole else None
        if answered is None:
            raise DialogueUnavailable("Rasa did not complete the turn.")
        return answered


def next_turn(conversation: str, number: int, state: dict[str, Any]) -> TurnRow:
    return TurnRow(
        conversation_id=conversation,
        number=number,
        state=state,
        system=state["system"],
        case_id=state["case"],
        reading={},
    )
