"""Rasa as the gateway sees it: an address that takes turns, and may or may not be ready to."""

import asyncio
import json
import logging
from typing import Any

import httpx

from bot.rasa_host.errors import DialogueUnavailable

SECRET_HEADER = "X-Askwhy-Secret"
TURN_SECONDS = 120
CHECK_SECONDS = 10
POLL_SECONDS = 0.1
STATUS_MEANINGS = {
    None: "Rasa does not answer",
    204: "Rasa is ready",
    401: "Rasa has another ASKWHY_RASA_SECRET than the gateway",
    503: "Rasa cannot reach the database or the actions",
}

logger = logging.getLogger(__name__)


class RasaServer:
    def __init__(self, secret: str, url: str = "") -> None:
        self.url = url
        """Empty while it is known that nothing listens."""
        self._status: int | None = None
        self._client = httpx.AsyncClient(
            headers={SECRET_HEADER: secret, "Content-Type": "application/json"},
            timeout=httpx.Timeout(TURN_SECONDS, connect=CHECK_SECONDS),
            limits=httpx.Limits(max_connections=None, max_keepalive_connections=20),
            trust_env=False,  # a proxy must not see the messages
        )

    @property
    def ready(self) -> bool:
        """Whether, at the last check, it had its model loaded and reached the database and the actions."""
        return bool(self.url) and self._status == 204

    async def check(self) -> bool:
        """Brings `ready` up to date. Tells whether Rasa answered at all."""
        try:
            status = (await self._client.get(f"{self.url}/healthz", timeout=CHECK_SECONDS)).status_code
        except httpx.HTTPError:
            status = None
        if status != self._status:
            meaning = STATUS_MEANINGS.get(status, "Something other than Rasa answers at ASKWHY_RASA_URL")
            logger.log(logging.INFO if status == 204 else logging.WARNING, meaning)
        self._status = status
        return status is not None

    async def pause(self) -> None:
        """Sleeps until the next check is due."""
        await asyncio.sleep(10 * POLL_SECONDS if self.ready else 2 * POLL_SECONDS)

    async def watch(self) -> None:
        """Checks again and again until cancelled, for a Rasa that something else keeps running."""
        while True:
            await self.check()
            await self.pause()

    async def send(self, sender: str, text: str, metadata: dict[str, Any]) -> None:
        """Has Rasa take a turn. It returns only if every action of the turn has run."""
        if not self.ready:
            raise DialogueUnavailable("Rasa is not ready.")
        # Escaped to ASCII, since a message may hold half of a surrogate pair, which UTF-8 cannot.
        body = json.dumps({"sender": sender, "text": text, "metadata": metadata})
        try:
            (await self._client.post(f"{self.url}/turns", content=body)).raise_for_status()
        except httpx.HTTPError as error:
            raise DialogueUnavailable(f"Rasa did not answer ({type(error).__name__}).") from error
