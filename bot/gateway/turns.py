"""One turn, from a draft through Rasa to an answer that is stored."""

import asyncio
import json
import logging
import time
from dataclasses import dataclass
from typing import Any

from actions.dialogue.drafts import Progress, slots_of
from actions.dialogue.situation import Situation
from actions.dialogue.state import State
from actions.languages.folders import ENGLISH
from actions.requests.reading import Reading
from actions.requests.request import Resolution
from actions.resolver.misses import miss_in
from actions.resolver.resolve import resolve
from actions.server.executor import OVER_QUOTA
from actions.store.repository import Store
from actions.store.tables import TurnRow
from actions.store.tracker import rasa_sender
from bot.gateway.metrics import Metrics
from bot.gateway.refusals import TooMany
from bot.gateway.turn_limiter import TurnLimiter
from bot.multilingual.labeller import Labeller
from bot.rasa_host.errors import DialogueUnavailable
from bot.rasa_host.server import RasaServer

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class UserInput:
    words: str | None
    """For the history."""
    resolution: Resolution | None = None
    """Known beforehand if a button was pressed."""
    read: tuple[Reading, Situation] | None = None
    """Otherwise this is for Rasa to label, and for the resolver."""


@dataclass(frozen=True)
class Turns:
    store: Store
    rasa: RasaServer
    limiter: TurnLimiter
    metrics: Metrics
    multilingual: Labeller

    async def answer(
        self, conversation: str, number: int, state: dict[str, Any], user_input: UserInput, key: str | None
    ) -> TurnRow:
        """Has Rasa carry out each request. The reply goes into a draft, which counts once it is marked as answered."""
        if not self.rasa.ready:
            raise DialogueUnavailable("Rasa is not running.")
        began, turn = time.perf_counter(), next_turn(conversation, number, state)
        if user_input.read and _is_for_the_multilingual_model(*user_input.read):
            await self.multilingual.ready()
        async with self.limiter.system_slot(state["system"] or ""):
            resolution = await self._resolved(user_input)
            progress = Progress(resolution=resolution, agenda=resolution.requests)
            turn.key, turn.text, turn.intent = key, user_input.words, resolution.requests[0].intent
            turn.not_understood = miss_in(user_input.read[0], resolution) if user_input.read else None
            turn.reading = progress.model_dump(mode="json")
            await asyncio.to_thread(self.store.begin_turn, turn)
            while not turn.answered:
                intent, slots = turn.reading["agenda"][0]["intent"], slots_of(State(**turn.state))
                await self.rasa.send(
                    rasa_sender(conversation, number), f"/{intent}{json.dumps(slots)}", {"turn": turn.id}
                )
                turn = await asyncio.to_thread(self._after_an_action, turn)
        if turn.state["language"] != ENGLISH:
            self.multilingual.start()  # while the person reads, and before they type
        seconds = time.perf_counter() - began
        self.metrics.answered(turn, seconds)
        logger.info("Answered", extra={"intent": turn.intent, "system": turn.system, "seconds": round(seconds, 3)})
        return turn

    async def _resolved(self, user_input: UserInput) -> Resolution:
        if user_input.read is None:
            assert user_input.resolution is not None
            return user_input.resolution
        reading, situation = user_input.read
        questions = [answer.questions for answer in situation.answers]
        labels = await self.rasa.label(reading.clauses, questions if reading.language == ENGLISH else [])
        if _is_for_the_multilingual_model(reading, situation):
            labels = await asyncio.to_thread(self.multilingual.label, reading, labels, questions)
        return resolve(reading, labels, situation)

    def _after_an_action(self, before: TurnRow) -> TurnRow:
        """The draft as the action has left it; answered, if no request is left."""
        turn = self.store.turn(before.id)
        if turn is not None and turn.intent == OVER_QUOTA:
            raise TooMany(turn.messages[0]["text"])
        # Even an action that fails leaves an apology, so a draft that has not moved means that none was reached.
        if turn is not None and turn.reading["done"] > before.reading["done"]:
            turn = turn if turn.reading["agenda"] else self.store.save_draft(turn.id, {"answered": True})
            if turn is not None:
                return turn
        raise DialogueUnavailable("Rasa did not complete the turn.")


def _is_for_the_multilingual_model(reading: Reading, situation: Situation) -> bool:
    """Only a language that is on offer is worth its download. Words of self-harm never wait for it."""
    on_offer = {situation.state.language, *situation.state.languages} - {ENGLISH}
    return reading.language in on_offer and "self_harm" not in reading.whole.cues


def next_turn(conversation: str, number: int, state: dict[str, Any]) -> TurnRow:
    return TurnRow(
        conversation_id=conversation,
        number=number,
        state=state,
        system=state["system"],
        case_id=state["case"],
        reading={},
    )
