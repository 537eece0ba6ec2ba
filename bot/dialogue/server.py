"""Keeps one Rasa running on loopback, and passes messages to it."""

import asyncio
import json
import logging
import socket
import subprocess
import uuid
from pathlib import Path
from typing import Any

import httpx

from bot.dialogue.child import last_line, tethered
from bot.dialogue.database import tracker_store_arguments
from bot.dialogue.errors import DialogueUnavailable, SetupError
from bot.dialogue.setup import Prepared

SECRET_HEADER = "X-Askwhy-Secret"
TURN_SECONDS = 120
START_SECONDS = 600
POLL_SECONDS = 0.1
LONGEST_PAUSE_SECONDS = 30
FIRST_TRIES = 3

logger = logging.getLogger(__name__)


class RasaServer:
    def __init__(self, *, home: Path, database_url: str, action_url: str, action_secret: str) -> None:
        self._log = home / "logs" / "rasa.log"
        self._settings = {
            "database": tracker_store_arguments(database_url),
            "action_url": action_url,
            "action_secret": action_secret,
            "turn_seconds": TURN_SECONDS,
        }
        self._client = httpx.AsyncClient(
            headers={SECRET_HEADER: action_secret},
            timeout=TURN_SECONDS,
            limits=httpx.Limits(max_keepalive_connections=0),  # so there is nothing to close, or to go stale
            trust_env=False,  # a proxy must not see the messages
        )
        self._url = ""
        self._answering: subprocess.Popen[bytes] | None = None

    @property
    def ready(self) -> bool:
        """Whether Rasa has answered a real turn, and is still alive."""
        return self._answering is not None and self._answering.poll() is None

    async def run(self, prepared: Prepared) -> None:
        """Runs Rasa until cancelled, and starts it again whenever it dies."""
        ever_ready, failures = False, 0
        while True:
            if await self._run_once(prepared):
                ever_ready, failures = True, 0
            failures += 1
            if not ever_ready and failures == FIRST_TRIES:
                raise SetupError(
                    f"Rasa failed to start {failures} times ({last_line(self._log)}). Its log is {self._log}. "
                    f"To install it afresh, delete {prepared.model.parent}."
                )
            logger.warning("Rasa stopped, and will be started again. Its log is %s", self._log)
            await asyncio.sleep(min(2 ** (failures - 1) / 2, LONGEST_PAUSE_SECONDS))

    async def responds(self, seconds: float) -> bool:
        """Whether it is ready, and not stuck."""
        try:
            return (
                self.ready and (await self._client.get(self._url.removesuffix("webhook"), timeout=seconds)).is_success
            )
        except httpx.HTTPError:
            return False

    async def send(self, sender: str, text: str, metadata: dict[str, Any]) -> list[dict[str, Any]]:
        """Rasa's replies to one message. There are none if an action or the database failed."""
        if not self.ready:
            raise DialogueUnavailable("Rasa is not running yet.")
        return await self._turn(sender, text, metadata)

    async def _run_once(self, prepared: Prepared) -> bool:
        """One life of the child. Tells whether it came to answer."""
        # The child is handed a bound socket, so nothing can take the port while it loads.
        with socket.create_server(("127.0.0.1", 0)) as listener:
            self._url = f"http://127.0.0.1:{listener.getsockname()[1]}/webhooks/rest/webhook"
            variables = prepared.variables() | {
                "ASKWHY_RASA_SETTINGS": json.dumps(self._settings | {"socket": listener.fileno()}),
                "TICKET_LOCK_LIFETIME": str(TURN_SECONDS),
            }
            with tethered(
                prepared.command("serve"),
                folder=prepared.model,
                variables=variables,
                log=self._log,
                descriptors=[listener.fileno()],
            ) as child:
                listener.close()
                if not await self._comes_to_answer(child):
                    return False
                self._answering = child
                while self.ready:
                    await asyncio.sleep(POLL_SECONDS)
                return True

    async def _comes_to_answer(self, child: subprocess.Popen[bytes]) -> bool:
        try:
            async with asyncio.timeout(START_SECONDS):
                while child.poll() is None:
                    try:
                        # An empty answer means that Rasa cannot hold a dialogue, which waiting does not mend.
                        return bool(await self._turn(f"ping-{uuid.uuid4().hex}", "/ping", {}))
                    except DialogueUnavailable:
                        await asyncio.sleep(POLL_SECONDS)
        except TimeoutError:
            logger.warning("Rasa did not answer within %d seconds of its start.", START_SECONDS)
        return False

    async def _turn(self, sender: str, text: str, metadata: dict[str, Any]) -> list[dict[str, Any]]:
        # Escaped to ASCII, since a message may hold half of a surrogate pair, which UTF-8 cannot.
        body = json.dumps({"sender": sender, "message": text, "metadata": metadata})
        try:
            response = await self._client.post(self._url, content=body, headers={"Content-Type": "application/json"})
            replies: list[dict[str, Any]] = response.raise_for_status().json()
        except httpx.HTTPError as error:
            raise DialogueUnavailable(f"Rasa did not answer ({type(error).__name__}).") from error
        return replies
