"""Slack: the Events API for direct messages, and interactive buttons."""

import asyncio
import json
import logging
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from typing import Any
from urllib.parse import parse_qs
from xml.sax.saxutils import escape, unescape

from aiohttp import ClientError
from fastapi import APIRouter, Request, Response
from fastapi.responses import PlainTextResponse
from slack_sdk.errors import SlackApiError, SlackClientError, SlackRequestError
from slack_sdk.signature import SignatureVerifier
from slack_sdk.web.async_client import AsyncWebClient
from slack_sdk.web.async_slack_response import AsyncSlackResponse

from bot.channels.channel import Arrival, Channel, Closed, Image, PlatformError, Receive, Rejected, Text, Throttled
from bot.channels.parts import shortened
from bot.channels.settings import SlackSettings

ROUTE = "/channels/slack"
ACKNOWLEDGE_SECONDS = 2.5
SHARING_PAUSES = (0.2, 0.4, 0.8, 1.6, 3, 4)
"""The seconds before each look at whether an upload is in its chat yet."""
UNCHECKED_SHARING_SECONDS = 3
LONGEST_SECTION, LONGEST_LABEL, LONGEST_TITLE, LONGEST_ALT = 3000, 75, 200, 1000
BUTTONS_A_BLOCK = 5
"""Slack takes 25, but folds all after the fifth into a menu."""
CLOSED = {"channel_not_found", "is_archived", "not_in_channel", "messages_tab_disabled"}
TEMPORARY = {
    *("fatal_error", "internal_error", "request_timeout", "service_unavailable", "team_added_to_org"),
    *("account_inactive", "invalid_auth", "not_authed", "token_expired", "token_revoked"),
}
"""Slack's own faults, and a token that the operator will renew."""
BRACKETED = re.compile(r"<([^<>|]*)(?:\|([^<>]*))?>")

logger = logging.getLogger(__name__)


class Slack(Channel):
    name = "slack"

    def __init__(self, settings: SlackSettings) -> None:
        address = f"{settings.api_url.rstrip('/')}/"
        self._client = AsyncWebClient(settings.token.get_secret_value(), address, retry_handlers=[])
        self._verifier = SignatureVerifier(settings.signing_secret.get_secret_value())

    def routes(self, receive: Receive) -> APIRouter:
        router = APIRouter()

        @router.post(ROUTE)
        async def event_or_press(request: Request) -> Response:
            body = await request.body()
            if not self._verifier.is_valid_request(body, request.headers):
                return Response(status_code=401)
            try:
                is_form = body.startswith(b"payload=")
                sent = json.loads(parse_qs(body.decode())["payload"][0] if is_form else body)
                if sent["type"] == "url_verification":
                    return PlainTextResponse(sent["challenge"])
                arrival = _press(sent) if is_form else _event(sent)
            except (AttributeError, LookupError, RecursionError, TypeError, ValueError):
                return Response(status_code=422)
            try:
                is_stored = arrival is None or await asyncio.wait_for(receive(arrival), ACKNOWLEDGE_SECONDS)
            except TimeoutError:
                is_stored = False
            return Response(status_code=200 if is_stored else 503)

        return router

    def fits(self, text: str) -> bool:
        return _within(LONGEST_SECTION, text)

    async def send_text(self, address: str, text: Text) -> None:
        with _translated_errors():
            await self._client.chat_postMessage(
                channel=address,
                text=escape(text.text),
                blocks=list(_blocks(text)),
                mrkdwn=False,
                # To make a preview, Slack would fetch the person's private notice.
                unfurl_links=False,
                unfurl_media=False,
            )

    async def send_image(self, address: str, image: Image) -> None:
        title, alt = _cut(image.title, LONGEST_TITLE), _cut(image.alt, LONGEST_ALT)
        with _translated_errors():
            try:
                uploaded = await self._client.files_upload_v2(
                    channel=address, file=image.png, filename="chart.png", title=title, alt_txt=alt
                )
            except (SlackRequestError, ClientError, TimeoutError) as failure:
                # Files go to another host, which a firewall may bar for good. The answer must not wait on that.
                raise Rejected(type(failure).__name__) from None
        await self._wait_until_shared(uploaded["files"][0]["id"])

    async def language_of(self, address: str) -> str | None:
        try:
            with _translated_errors():
                found = await self._client.conversations_info(channel=address, include_locale=True)
        except PlatformError as error:  # such as an app that was installed without the scope im:read
            logger.warning("A person's language is not known", extra={"channel": self.name, "cause": str(error)})
            return None
        return str(found["channel"].get("locale", ""))

    async def _wait_until_shared(self, file: str) -> None:
        """Waits for an upload to appear in its chat. Slack shares it later, so the next message would overtake it.

        It never raises, since the image would then be sent again.
        """
        try:
            for pause in SHARING_PAUSES:
                await asyncio.sleep(pause)
                with _translated_errors():
                    if (await self._client.files_info(file=file))["file"].get("shares"):
                        return
        except PlatformError as error:
            logger.warning("An upload could not be checked", extra={"channel": self.name, "cause": str(error)})
            await asyncio.sleep(UNCHECKED_SHARING_SECONDS)


def _event(sent: Mapping[str, Any]) -> Arrival | None:
    event = sent["event"] if sent["type"] == "event_callback" else {}
    if event.get("type") not in ("message", "app_mention"):
        return None
    message, subtype = event.get("message", event), event.get("subtype")
    # A file that the bot has shared may come without a bot's id.
    own = {one["user_id"] for one in sent.get("authorizations", ()) if one.get("is_bot")}
    if message.get("bot_id") or message.get("user") in own:
        return None
    arrived = partial(Arrival, str(event["channel"]), str(sent["event_id"]))
    if event["type"] == "app_mention":
        return None if _is_direct(event["channel"]) else arrived("shared")
    if event.get("channel_type") != "im":
        return None
    if subtype == "message_changed":
        # Slack itself changes a message when it adds a link's preview.
        return arrived("edit") if message.get("text") != event.get("previous_message", message).get("text") else None
    if subtype not in (None, "file_share", "thread_broadcast", "me_message"):
        return None
    return arrived("text", _as_typed(message["text"])) if message.get("text") else arrived("attachment")


def _press(sent: Mapping[str, Any]) -> Arrival | None:
    if sent["type"] != "block_actions" or not _is_direct(address := sent["channel"]["id"]):
        return None
    action = sent["actions"][0]
    return Arrival(address, f"{address} {action['action_ts']}", "button", str(action["value"]))


def _is_direct(address: str) -> bool:
    return address.startswith("D")


def _as_typed(text: str) -> str:
    """The text as it was typed. Slack brackets whatever looks like an address, and escapes the rest."""

    def unbracketed(found: re.Match[str]) -> str:
        target, label = found[1], found[2] or ""
        is_automatic = label and (target.endswith(label) or not target.startswith("http"))
        return label if is_automatic else f"{label} {target}".strip()

    return unescape(BRACKETED.sub(unbracketed, text))


def _blocks(text: Text) -> Iterator[dict[str, Any]]:
    """The message as blocks. Plain text has no live links, so a link gets a block of its own."""
    if words := text.text.removesuffix(text.link.url).strip() if text.link else text.text:
        yield {"type": "section", "text": _plain(escape(words)), "expand": True}  # or Slack folds a long one
    if text.link:
        link = f"<{escape(text.link.url)}|{escape(text.link.label)}>"
        yield {"type": "section", "text": {"type": "mrkdwn", "text": link, "verbatim": True}}
    buttons = [
        {"type": "button", "text": _plain(_cut(one.label, LONGEST_LABEL)), "action_id": one.data, "value": one.data}
        for one in text.choices
    ]
    for first in range(0, len(buttons), BUTTONS_A_BLOCK):
        yield {"type": "actions", "elements": buttons[first : first + BUTTONS_A_BLOCK]}


def _plain(escaped: str) -> dict[str, Any]:
    return {"type": "plain_text", "text": escaped, "emoji": False}


def _within(most: int, text: str) -> bool:
    return len(escape(text)) <= most


def _cut(text: str, most: int) -> str:
    return escape(shortened(text, partial(_within, most)))


@contextmanager
def _translated_errors() -> Iterator[None]:
    try:
        yield
    except SlackApiError as failure:
        raise _platform_error(failure.response) from None
    except (SlackClientError, ClientError, TimeoutError) as failure:
        raise PlatformError(type(failure).__name__) from None


def _platform_error(response: object) -> PlatformError:
    if not isinstance(response, AsyncSlackResponse):
        return PlatformError("not JSON")
    if response.status_code == 429:
        return Throttled(float(response.headers.get("Retry-After", 1)))
    code = response.data.get("error") if isinstance(response.data, dict) else None
    if response.status_code >= 500 or not code or code in TEMPORARY:
        return PlatformError(code or f"status {response.status_code}")
    return Closed(code) if code in CLOSED else Rejected(code)
