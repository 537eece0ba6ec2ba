"""Turns what has arrived from a chat into a turn of its conversation."""

import asyncio
import logging

from actions.languages.folders import ENGLISH, preferred
from actions.replies.templates import render
from actions.store.chats import Chats
from actions.store.tables import ArrivalRow, ChatRow
from actions.store.tokens import Digest
from bot.channels.channel import Channel
from bot.channels.parts import button_of
from bot.gateway.conversations import Conversations
from bot.gateway.refusals import NotFound, Refusal, Unavailable

logger = logging.getLogger(__name__)


class ArrivalHandler:
    def __init__(self, conversations: Conversations, chats: Chats, channel: Channel) -> None:
        self._conversations, self._chats, self._channel = conversations, chats, channel

    async def answer(self, arrival: ArrivalRow) -> str | None:
        """Makes a turn of the arrival, or else returns what to tell the person. It is safe to repeat after a crash."""
        try:
            return await self._answer(arrival)
        except Refusal as refusal:
            return refusal.told(await self._language(arrival))
        except Exception:
            # Tried again and again, a message that always fails would shut its chat.
            logger.exception("A message could not be answered", extra={"channel": arrival.channel})
            return Unavailable(self._conversations.services.contact).told(arrival.language or ENGLISH)

    async def _answer(self, arrival: ArrivalRow) -> str | None:
        content = arrival.content or ""
        if arrival.kind in ("link", "start"):
            await self._open(arrival, Digest(content) if arrival.kind == "link" else None)
            return None
        if arrival.kind not in ("text", "button"):
            return render(f"channels.{arrival.kind}", await self._language(arrival))
        chat = await asyncio.to_thread(self._chats.current, arrival.address or "")
        if arrival.kind == "text" and chat is None:
            await self._open(arrival, None)
            return await self._answer(arrival)
        button = button_of(content, chat.id) if chat and arrival.kind == "button" else None
        if chat is None or (arrival.kind == "button" and button is None):
            return render("channels.old_button", await self._language(arrival))
        return await self._take_turn(chat, arrival, button)

    async def _take_turn(self, chat: ChatRow, arrival: ArrivalRow, button: str | None) -> str | None:
        conversations, conversation = self._conversations, chat.conversation_id
        try:
            await conversations.admit(conversation)
            if button is None:
                await conversations.say(conversation, arrival.content or "", arrival.key)
            else:
                await conversations.press(conversation, button, arrival.key)
        except NotFound as refusal:
            language = await self._language(arrival)
            return render("channels.closed", language, refusal=refusal.told(language))
        return None

    async def _open(self, arrival: ArrivalRow, link: Digest | None) -> None:
        self._conversations.quotas.opening(f"{arrival.channel} {arrival.address}")
        accepted = arrival.language or await self._channel.language_of(arrival.address or "")
        conversation = (await self._conversations.open(link=link, accepted=accepted))["id"]
        # A reviewer's answer goes to all of a person's conversations, and should reach this chat once.
        same = await asyncio.to_thread(self._conversations.services.store.reviews.same_person, conversation)
        await asyncio.to_thread(self._chats.begin, arrival, conversation, same, settling=arrival.kind != "text")

    async def _language(self, arrival: ArrivalRow) -> str:
        """That of the chat's conversation, or without one the platform's."""
        store = self._conversations.services.store
        last = await asyncio.to_thread(store.last_turn, arrival.conversation_id) if arrival.conversation_id else None
        if last is not None:
            return str(last.state["person"]["language"])
        return preferred(arrival.language, self._conversations.services.languages) or ENGLISH
