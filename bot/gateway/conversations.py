"""A conversation, on any channel: opened, continued one turn at a time, and read back."""

import asyncio
import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any
from weakref import WeakValueDictionary

from actions.reading import Reading
from actions.state import State
from actions.store.repository import Store
from actions.store.tables import TurnRow
from actions.systems.catalogue import Catalogue
from bot.dialogue.errors import DialogueUnavailable
from bot.dialogue.server import RasaServer
from bot.gateway import views
from bot.gateway.readers import Readers
from bot.gateway.refusals import BadInput, NotAdmitted, NotFound, TooLong, Unavailable
from bot.understanding.reader import LONGEST_MESSAGE

BUTTON_ID = re.compile(r"([0-9]{1,9})-([0-9]{1,3})")


@dataclass(frozen=True)
class Said:
    words: str | None
    """For the history."""
    reading: Reading
    intent: str | None = None
    """Known beforehand if a button was pressed. Otherwise it is Rasa's to find."""


class Conversations:
    def __init__(self, store: Store, catalogue: Catalogue, readers: Readers, rasa: RasaServer) -> None:
        self._store, self._catalogue, self._readers, self._rasa = store, catalogue, readers, rasa
        self._locks: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    async def check(self) -> None:
        """Raises unless a message would be answered."""
        if not self._rasa.ready:
            raise Unavailable
        await asyncio.to_thread(self._store.check)

    async def open(self, system: str | None, case: str | None) -> dict[str, Any]:
        state = await asyncio.to_thread(self._first_state, system, case)
        await self.check()
        conversation, token = await asyncio.to_thread(self._store.open_conversation)
        turn = await self._answer(conversation, 0, state.model_dump(mode="json"), Said(None, Reading(), "open"), None)
        return {"id": conversation, "token": token, "messages": views.messages(turn)}

    async def admit(self, conversation: str, token: str | None) -> None:
        if not token:
            raise NotAdmitted("This needs the conversation's token, in the header “Authorization: Bearer TOKEN”.")
        if not await asyncio.to_thread(self._store.admits, conversation, token):
            raise NotFound("There is no conversation with that id and that token.")

    async def say(self, conversation: str, text: str, key: str | None = None) -> dict[str, Any]:
        if not text.strip():
            raise BadInput("The message is empty. Please type a question.")
        if len(text) > LONGEST_MESSAGE:
            raise TooLong(f"That message is too long. Please keep it to {LONGEST_MESSAGE:,} characters.")
        return await self._go_on(
            conversation, key, lambda last: Said(text, self._readers.read(text, last.state["system"]))
        )

    async def press(self, conversation: str, button: str, key: str | None = None) -> dict[str, Any]:
        return await self._go_on(conversation, key, lambda last: self._pressed(last, button))

    async def history(self, conversation: str) -> dict[str, Any]:
        turns = await asyncio.to_thread(self._store.history, conversation)
        about = {name: turns[-1].state[name] for name in ("system", "case")}
        return {"id": conversation, **about, "messages": views.history(turns)}

    def _first_state(self, system: str | None, case: str | None) -> State:
        if system is None:
            if case is not None:
                raise BadInput("A case needs its system: please give “system” too.")
            return State()
        found = self._catalogue.public(system)
        return State(system=system, case=None if case is None else found.case(case))

    def _pressed(self, last: TurnRow, button: str) -> Said:
        parts = BUTTON_ID.fullmatch(button)
        offering = self._store.last_turn(last.conversation_id, number=int(parts[1])) if parts else None
        if parts is None or offering is None or int(parts[2]) >= len(views.buttons(offering)):
            raise BadInput("This conversation has no such button. Please choose another, or type your question.")
        if offering.state["system"] not in (None, last.state["system"]):
            raise BadInput("That button was about another system. Please choose another, or type your question.")
        pressed = views.buttons(offering)[int(parts[2])]
        return Said(pressed.label, pressed.reading, pressed.intent)

    async def _go_on(self, conversation: str, key: str | None, hear: Callable[[TurnRow], Said]) -> dict[str, Any]:
        async with self._locks.setdefault(conversation, asyncio.Lock()):
            turn = await asyncio.to_thread(self._store.last_turn, conversation, key=key) if key else None
            if turn is None:
                last = await asyncio.to_thread(self._store.last_turn, conversation)
                assert last is not None  # the token is only given out once the opening turn is answered
                turn = await self._answer(
                    conversation, last.number + 1, last.state, await asyncio.to_thread(hear, last), key
                )
        shown = await asyncio.to_thread(self._store.explanation, turn.explanation_id) if turn.explanation_id else None
        return {"understood": views.understood(turn), "messages": views.messages(turn), "explanation": shown}

    async def _answer(
        self, conversation: str, number: int, state: dict[str, Any], said: Said, key: str | None
    ) -> TurnRow:
        """The actions write the reply into a draft of the turn, which counts only once it is marked as answered."""
        if not self._rasa.ready:
            raise Unavailable
        reading = said.reading.model_dump(mode="json")
        draft = TurnRow(
            conversation_id=conversation, number=number, key=key, text=said.words, reading=reading, state=state
        )
        metadata = {"turn": await asyncio.to_thread(self._store.begin_turn, draft), "pressed": said.intent is not None}
        try:
            await self._rasa.send(conversation, f"/{said.intent}" if said.intent else said.reading.masked, metadata)
        except DialogueUnavailable as error:
            raise Unavailable from error
        turn = await asyncio.to_thread(self._store.turn, draft.id)
        if turn is None or not turn.messages:
            raise Unavailable  # even an action that fails leaves an apology, so none was reached
        turn.answered = True
        await asyncio.to_thread(self._store.save_turn, turn)
        return turn
