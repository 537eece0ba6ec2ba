"""The two ways to run Askwhy, and how each of their parts is brought down.

Leaving a fault's block does what a restart policy would, and nothing more.
"""

import signal
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

import psutil

from tests.compose import Replica
from tests.postgres import running_postgres
from tests.running import Server


class OnSqlite:
    """`askwhy serve`, which keeps its own Rasa running."""

    def __init__(self, server: Any) -> None:
        self.server = server

    @contextmanager
    def without_rasa(self) -> Iterator[None]:
        _kill_rasa_under(self.server.process.pid)
        yield

    @contextmanager
    def without_gateway(self) -> Iterator[None]:
        self.server.stop(signal.SIGKILL)
        yield
        self.server.start()

    @contextmanager
    def without_database(self) -> Iterator[None]:
        """SQLite has no process to kill, but for those that write to it. So it is locked against them."""
        with closing(sqlite3.connect(self.server.home / "askwhy.db", timeout=60, isolation_level=None)) as connection:
            connection.execute("BEGIN EXCLUSIVE")
            yield


class OnPostgres(OnSqlite):
    """The services of docker-compose.yml."""

    def __init__(self, server: Any, postgres: Any) -> None:
        super().__init__(server)
        self._postgres = postgres

    @contextmanager
    def without_rasa(self) -> Iterator[None]:
        _kill_rasa_under(self.server.rasa.pid)
        self.server.rasa.kill()
        self.server.rasa.wait()
        yield
        self.server.start_rasa()

    @contextmanager
    def without_database(self) -> Iterator[None]:
        self._postgres.kill()
        yield
        self._postgres.start()


@contextmanager
def deployed(database: str, home: Path, **settings: Any) -> Iterator[OnSqlite]:
    if database == "sqlite":
        server = Server(home, **settings)
        try:
            yield OnSqlite(server.start())
        finally:
            server.stop()
    else:
        with running_postgres() as postgres:
            replica = Replica(home, postgres.new_database(), **settings).start_rasa()
            try:
                yield OnPostgres(replica.start(), postgres)
            finally:
                replica.down()


def _kill_rasa_under(parent: int) -> None:
    (tether,) = (child for child in psutil.Process(parent).children() if child.children())
    tether.children()[0].kill()
