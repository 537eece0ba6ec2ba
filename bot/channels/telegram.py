"""Telegram: by webhook where Askwhy has a public address, and by polling where it has none."""

import asyncio
import hmac
import logging
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from functools import partial

from fastapi import APIRouter, Request, Response
from telegram import Bot, InlineKeyboardButton, InlineKeyboardMarkup, LinkPreviewOptions, Message, Update, error
from telegram.constants import ChatType, MessageLimit
from telegram.request import HTTPXRequest

from bot.channels.background import BackgroundTasks, with_retries
from bot.channels.channel import Arrival, Channel, Closed, Image, PlatformError, Receive, Rejected, Text, Throttled
from bot.channels.settings import TelegramSettings

WEBHOOK = "/channels/telegram"
UPDATES = (Update.MESSAGE, Update.EDITED_MESSAGE, Update.CALLBACK_QUERY)
POLL_SECONDS = 25
CALL_SECONDS = 20
OUTAGE_SECONDS = 2
HAS_WEBHOOK = (
    "The bot has a webhook, which another installation may be using, so it is not polled. "
    "Use another token, or set ASKWHY_TELEGRAM_DELETE_WEBHOOK=true to take the bot over."
)


class Telegram(Channel):
    name = "telegram"

    def __init__(self, settings: TelegramSettings) -> None:
        # It logs the body of an error page, in which a proxy may quote the address, and so the token.
        logging.getLogger("telegram").setLevel(logging.CRITICAL)
        token = settings.token.get_secret_value()
        self._requests = HTTPXRequest(read_timeout=CALL_SECONDS, pool_timeout=CALL_SECONDS)
        self._bot = Bot(
            token, f"{settings.api_url.rstrip('/')}/bot", request=self._requests, get_updates_request=self._requests
        )
        self._id = token.partition(":")[0]
        self._webhook = settings.public_url and settings.public_url.rstrip("/") + WEBHOOK
        self._secret = settings.secret.get_secret_value() if settings.secret else ""
        self._may_delete_webhook = settings.delete_webhook
        self._confirmations = BackgroundTasks()

    def routes(self, receive: Receive) -> APIRouter:
        async def webhook(request: Request) -> Response:
            given = request.headers.get("X-Telegram-Bot-Api-Secret-Token", "")
            if not hmac.compare_digest(given.encode(), self._secret.encode()):
                return Response(status_code=401)
            try:
                update = Update.de_json(await request.json(), self._bot)
            except (AttributeError, KeyError, RecursionError, TypeError, ValueError):
                return Response(status_code=422)
            return Response(status_code=200 if await self._receive_update(update, receive) else 503)

        router = APIRouter()
        if self._webhook:
            router.post(WEBHOOK)(webhook)
        return router

    async def connect(self, receive: Receive) -> None:
        # Nothing here is final, since the operator may yet mend the address or its certificate.
        with _translated_errors(final=False):
            if self._webhook:
                await self._bot.set_webhook(self._webhook, secret_token=self._secret, allowed_updates=UPDATES)
            else:
                await self._ensure_no_webhook()
                await self._poll(receive)

    def fits(self, text: str) -> bool:
        return len(text.encode("utf-16-le", "replace")) // 2 <= MessageLimit.MAX_TEXT_LENGTH

    async def send_text(self, address: str, text: Text) -> None:
        buttons = [InlineKeyboardButton(choice.label, callback_data=choice.data) for choice in text.choices]
        with _translated_errors():
            await self._bot.send_message(
                int(address),
                text.text,
                reply_markup=InlineKeyboardMarkup.from_column(buttons) if buttons else None,
                # To make a preview, Telegram would fetch the person's private notice.
                link_preview_options=LinkPreviewOptions(is_disabled=True),
            )

    async def send_image(self, address: str, image: Image) -> None:
        # A photo has no alternative text, so the caption tells a screen reader what it is.
        with _translated_errors():
            await self._bot.send_photo(int(address), image.png, image.title[: MessageLimit.CAPTION_LENGTH // 2])

    async def close(self) -> None:
        await self._confirmations.stop()
        await self._requests.shutdown()

    async def _ensure_no_webhook(self) -> None:
        """Deletes the bot's webhook if told to, or else raises if it has one. Telegram allows no polling beside it."""
        if self._may_delete_webhook:
            await self._bot.delete_webhook()
            self._may_delete_webhook = False  # one that is set later is somebody taking the bot back
        elif (await self._bot.get_webhook_info()).url:
            raise PlatformError(HAS_WEBHOOK)

    async def _poll(self, receive: Receive) -> None:
        """Fetches updates for ever. An offset acknowledges every update before it."""
        offset = None
        while True:
            updates = await self._bot.get_updates(offset, timeout=POLL_SECONDS, allowed_updates=UPDATES)
            failed = [update.update_id for update in updates if not await self._receive_update(update, receive)]
            # After a quiet week the ids start anew, perhaps lower, so an offset is not kept beyond its use.
            offset = failed[0] if failed else updates[-1].update_id + 1 if updates else None
            await asyncio.sleep(OUTAGE_SECONDS if failed else 0)

    async def _receive_update(self, update: Update, receive: Receive) -> bool:
        if query := update.callback_query:
            self._confirmations.start(
                query.id, lambda: with_retries(self.name, partial(self._confirm_press, query.id), attempts=3)
            )
        arrival = _arrival(update, key=f"{self._id} {update.update_id}")
        return arrival is None or await receive(arrival)

    async def _confirm_press(self, query: str) -> None:
        """Confirms a press. Until then the button shows that it is waiting."""
        with _translated_errors():
            await self._bot.answer_callback_query(query)


def _arrival(update: Update, key: str) -> Arrival | None:
    chat, message = update.effective_chat, update.message
    if chat is None:
        return None
    language = update.effective_user.language_code if update.effective_user else None
    arrived = partial(Arrival, str(chat.id), key, language=language)
    if chat.type != ChatType.PRIVATE:
        # As a group's administrator the bot hears everything, of which only commands are meant for it.
        return arrived("shared") if message and (message.text or "").startswith("/") else None
    if update.callback_query and update.callback_query.data:
        return arrived("button", update.callback_query.data)
    if update.edited_message and update.edited_message.text:
        return arrived("edit")
    if message and message.text:
        return arrived("text", _with_hidden_links(message))
    return arrived("attachment") if message and message.effective_attachment else None


def _with_hidden_links(message: Message) -> str:
    """The text, and the address of each link that is behind words, as one copied from an e-mail may be."""
    return " ".join([message.text or "", *(entity.url for entity in message.entities if entity.url)])


@contextmanager
def _translated_errors(*, final: bool = True) -> Iterator[None]:
    """Turns the library's errors, which may quote the token, into ours."""
    try:
        yield
    except error.RetryAfter as failure:
        pause = failure.retry_after
        raise Throttled(pause.total_seconds() if isinstance(pause, timedelta) else pause) from None
    except error.TelegramError as failure:
        kinds = {error.Forbidden: Closed, error.ChatMigrated: Closed, error.BadRequest: Rejected} if final else {}
        raise kinds.get(type(failure), PlatformError)(type(failure).__name__) from None
