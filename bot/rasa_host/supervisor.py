"""Keeps one Rasa running as a child process."""

import asyncio
import json
import logging
import subprocess
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from bot.listening import inner_listener, url_of
from bot.rasa_host.child import RUNTIME, child_process, last_line
from bot.rasa_host.database import tracker_store_arguments
from bot.rasa_host.errors import SetupError
from bot.rasa_host.server import TURN_SECONDS, RasaServer
from bot.rasa_host.setup import Prepared, prepare
from bot.settings import Settings

START_SECONDS = 600
LONGEST_PAUSE_SECONDS = 30
FIRST_TRIES = 3

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Supervisor:
    prepared: Prepared
    url: str | None
    """Where Rasa is to listen. None for any free port on loopback."""
    database_url: str
    actions_url: str
    secret: str
    scratch: Path
    log: Path | None
    """None for this process's own output."""
    stuck_seconds: float = 60
    """Longer than Rasa waits for the database, during which it answers nobody."""

    async def run(self, rasa: RasaServer) -> None:
        """Runs Rasa until cancelled, again whenever it dies or stops answering, and keeps `rasa` pointed at it."""
        ever_answered, failures = False, 0
        while True:
            if await self._run_once(rasa):
                ever_answered, failures = True, 0
            failures += 1
            if not ever_answered and failures == FIRST_TRIES:
                cause = f" ({last_line(self.log)}). Its log is {self.log}" if self.log else ""
                raise SetupError(
                    f"Rasa failed to start {failures} times{cause}. "
                    f"To install it afresh, delete {self.prepared.model.parent}."
                )
            logger.warning("Rasa stopped, and will be started again")
            await asyncio.sleep(min(2 ** (failures - 1) / 2, LONGEST_PAUSE_SECONDS))

    async def _run_once(self, rasa: RasaServer) -> bool:
        """Runs Rasa until it dies or stops answering. Tells whether it ever answered."""
        # The child is handed a bound socket, so nothing can take the port while it loads.
        with inner_listener(self.url, "ASKWHY_RASA_URL") as bound:
            settings = {
                "socket": bound.fileno(),
                "database": tracker_store_arguments(self.database_url),
                "actions_url": f"{self.actions_url}/webhook",
                "secret": self.secret,
                "turn_seconds": TURN_SECONDS,
            }
            variables = self.prepared.variables(self.scratch) | {
                "ASKWHY_RASA_SETTINGS": json.dumps(settings),
                "TICKET_LOCK_LIFETIME": str(TURN_SECONDS),
            }
            command, folder = self.prepared.python(RUNTIME / "serve.py"), self.prepared.model
            with child_process(
                command, folder=folder, variables=variables, log=self.log, descriptors=[bound.fileno()]
            ) as child:
                rasa.url = url_of(bound)
                bound.close()
                try:
                    return await self._watch(child, rasa)
                finally:
                    rasa.url = ""

    async def _watch(self, child: subprocess.Popen[bytes], rasa: RasaServer) -> bool:
        answered, deadline = False, time.monotonic() + START_SECONDS
        while child.poll() is None and time.monotonic() < deadline:
            if await rasa.check():
                answered, deadline = True, time.monotonic() + self.stuck_seconds
            await rasa.pause()
        return answered


def supervisor_for(settings: Settings, actions_url: str, secret: str, progress: Callable[[str], None]) -> Supervisor:
    """Prepares Rasa, and makes its supervisor. Apart from the gateway, Rasa logs to the container's own output."""
    return Supervisor(
        prepared=prepare(settings.rasa_folder, progress, settings.encoder),
        url=settings.rasa_url,
        database_url=settings.database,
        actions_url=actions_url,
        secret=secret,
        scratch=settings.home / "scratch",
        log=None if settings.rasa_url else settings.home / "logs" / "rasa.log",
    )
