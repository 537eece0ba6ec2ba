"""Rasa as the gateway sees it: an address that takes turns, and may or may not be ready to."""

import asyncio
import json
import logging
from collections.abc import Sequence
from typing import Any

import httpx
import numpy as np
from cachetools import LRUCache

from actions.requests.reading import Parse
from bot.rasa_host.errors import DialogueUnavailable

SECRET_HEADER = "X-Askwhy-Secret"
TURN_SECONDS = 120
CHECK_SECONDS = 10
POLL_SECONDS = 0.1
PHRASES_KEPT, PHRASES_A_CALL = 20_000, 16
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
        self._embeddings: LRUCache[str, Any] = LRUCache(PHRASES_KEPT)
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

    async def parse(self, text: str, context: str, known: Sequence[str] = ()) -> Parse:
        """Has Rasa's pipeline parse a text, which reaches neither its tracker nor its log."""
        sent = {"text": text, "context": context, "known": known}
        return Parse.model_validate_json((await self._post("parse", sent)).content)

    async def embed(self, phrases: Sequence[str], *, keep: bool = True) -> Any:
        """A row of length 1 for each. A few are sent at a time, so that other people's turns get in between."""
        found = {one: self._embeddings.get(one) for one in phrases}
        new = [one for one, embedding in found.items() if embedding is None]
        for some in (new[at : at + PHRASES_A_CALL] for at in range(0, len(new), PHRASES_A_CALL)):
            found |= zip(some, np.array((await self._post("embed", some)).json(), np.float32), strict=True)
        self._embeddings.update(found if keep else {})
        return np.array([found[one] for one in phrases])

    async def send(self, sender: str, text: str, metadata: dict[str, Any]) -> None:
        """Returns only if the action that the message calls for has run."""
        await self._post("turns", {"sender": sender, "text": text, "metadata": metadata})

    async def _post(self, path: str, body: object) -> httpx.Response:
        if not self.ready:
            raise DialogueUnavailable("Rasa is not ready.")
        try:
            # Escaped to ASCII, since a message may hold half of a surrogate pair, which UTF-8 cannot.
            return (await self._client.post(f"{self.url}/{path}", content=json.dumps(body))).raise_for_status()
        except httpx.HTTPError as error:
            raise DialogueUnavailable(f"Rasa did not answer ({type(error).__name__}).") from error
