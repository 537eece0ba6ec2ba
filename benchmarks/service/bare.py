"""Stock Rasa with a toy bot, started by its own commands, with its SQL tracker store and its action server."""

import json
import shutil
import socket
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path
from subprocess import Popen
from uuid import uuid4

from benchmarks.service.calling import IDLE, Line
from bot.rasa_host.build_cache import BuildCache
from bot.rasa_host.child import child_process, last_line
from bot.rasa_host.setup import Prepared
from tests.postgres import free_port
from tests.running import PATIENCE, ROOT, until

BOT = Path(__file__).with_name("bare_bot")
CANNED = "hello"
"""Answered from the domain, without an action."""


class BareRasa:
    def __init__(self, prepared: Prepared, scratch: Path) -> None:
        self._python, self._scratch = prepared.environment / "bin" / "python", scratch
        self._variables = prepared.variables(scratch) | {"SANIC_HOST": "127.0.0.1", "PYTHONPATH": ""}
        sources = [path.read_bytes() for path in sorted(BOT.rglob("*.*")) if path.suffix in (".yml", ".py")]
        cache = BuildCache(ROOT / ".cache" / "bare-rasa", print)
        self._folder = cache.get("model", (prepared.environment.name, sources), "model.tar.gz", self._train)

    @contextmanager
    def running(self) -> Iterator[None]:
        """Entered once it has answered a message."""
        port, actions = free_port(), free_port()
        endpoints = {
            "action_endpoint": {"url": f"http://127.0.0.1:{actions}/webhook"},
            "tracker_store": {"type": "SQL", "dialect": "sqlite", "db": str(self._scratch / "trackers.db")},
        }
        (file := self._scratch / "endpoints.yml").write_text(json.dumps(endpoints))
        (channels := self._scratch / "credentials.yml").write_text("rest:\n")
        serving = f"rasa run --model model.tar.gz --interface 127.0.0.1 --port {port}".split()
        self._url = f"http://127.0.0.1:{port}"
        with (
            self._module(self._folder, "rasa_sdk", "--actions", "bare_actions", "--port", str(actions)),
            self._module(self._folder, *serving, "--endpoints", file, "--credentials", channels),
        ):
            until(lambda: self._answers(port), PATIENCE)
            yield

    def say(self, text: str = IDLE, sender: str | None = None) -> None:
        """Without a sender, it is the first turn of a new one."""
        if not self._line.post("/webhooks/rest/webhook", {"sender": sender or uuid4().hex, "message": text}):
            raise ConnectionError("The bare bot gave no reply.")

    def reconnect(self) -> None:
        """Rasa closes a connection after five idle seconds."""
        self._line = Line(self._url)

    def _answers(self, port: int) -> bool:
        with suppress(ConnectionError), socket.create_connection(("127.0.0.1", port)):
            self.reconnect()
            self.say()
            return True
        return False

    def _train(self, folder: Path) -> None:
        shutil.copytree(BOT, folder, dirs_exist_ok=True)
        with self._module(folder, "rasa", "train", "--out", ".", "--fixed-model-name", "model") as training:
            if training.wait():
                raise RuntimeError(f"The bare bot could not be trained: {last_line(self._scratch / 'log')}")

    def _module(self, folder: Path, *arguments: str | Path) -> AbstractContextManager[Popen[bytes]]:
        command = [self._python, "-m", *arguments]
        return child_process(command, folder=folder, variables=self._variables, log=self._scratch / "log")
