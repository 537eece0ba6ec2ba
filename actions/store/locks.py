"""One turn at a time in a conversation, across processes. A lock dies with its process, so a crash leaves none."""

import fcntl
import hashlib
import os
from contextlib import suppress
from threading import Lock

from sqlalchemy import Connection, Engine, func, select
from sqlalchemy.exc import DBAPIError


class Locks:
    """Named locks: PostgreSQL's advisory ones, or ranges of a file beside SQLite's.

    Both kinds belong to the process, which has to keep its own turns in order by other means.
    """

    def __init__(self, engine: Engine) -> None:
        self._engine, self._guard = engine, Lock()
        self._connection: Connection | None = None
        self._file = None
        if engine.dialect.name == "sqlite":
            self._file = os.open(f"{engine.url.database}-turns", os.O_RDWR | os.O_CREAT, 0o600)

    def take(self, name: str) -> bool:
        """Takes the lock, unless another process has it. It never waits, and tells whether it succeeded."""
        if self._file is None:
            with suppress(DBAPIError):  # the connection may date from before a restart of the database
                return self._call_postgresql("pg_try_advisory_lock", name)
            return self._call_postgresql("pg_try_advisory_lock", name)
        try:
            fcntl.lockf(self._file, fcntl.LOCK_EX | fcntl.LOCK_NB, 1, _lock_number(name))
        except (BlockingIOError, PermissionError):
            return False
        return True

    def release(self, name: str) -> None:
        if self._file is not None:
            fcntl.lockf(self._file, fcntl.LOCK_UN, 1, _lock_number(name))
        elif self._connection is not None:
            with suppress(DBAPIError):  # the lock has gone with the connection
                self._call_postgresql("pg_advisory_unlock", name)

    def _call_postgresql(self, function: str, name: str) -> bool:
        with self._guard:
            self._connection = self._connection or self._engine.connect().execution_options(
                isolation_level="AUTOCOMMIT"
            )
            try:
                return bool(self._connection.scalar(select(getattr(func, function)(_lock_number(name)))))
            except DBAPIError:
                broken, self._connection = self._connection, None
                broken.invalidate()
                raise


def _lock_number(name: str) -> int:
    return int.from_bytes(hashlib.sha256(name.encode()).digest()[:7])
