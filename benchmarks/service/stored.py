"""Whether a turn slows down as the database fills."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import Any

from benchmarks.service.calling import IDLE, Caller, interleaved, timed
from benchmarks.service.figures import Figure, times

CONVERSATIONS = 100_000
# By table, the columns that tie a row to its conversation, and what a copy has in their place.
COPIED = {
    "conversations": {"id": "fresh"},
    "turns": {"id": "fresh", "conversation_id": "fresh"},
    "explanations": {"id": "fresh", "turn_id": "fresh"},
    "events": {"id": "NULL", "sender_id": "fresh || '-0'"},
}


def with_a_full_database(full: Any, empty: Any) -> Iterator[Figure]:
    """Both servers are new. One is given copies of a conversation that was opened on a case and got its reasons."""
    Caller(full.url), Caller(empty.url)
    _multiply(full.home / "askwhy.db")

    def turn(caller: Caller) -> float:
        return timed(lambda: (caller.say(IDLE), caller.say("why?"))) / 2

    crowded, alone = interleaved(64, *(partial(turn, Caller(server.url)) for server in (full, empty)))
    yield times(f"A turn with {CONVERSATIONS:,} stored conversations / with none", crowded, alone)


def _multiply(database: Path) -> None:
    with closing(sqlite3.connect(database, isolation_level=None, timeout=60)) as connection:
        connection.execute(
            "CREATE TEMP TABLE copies AS WITH RECURSIVE counted(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM counted "
            f"WHERE n < {CONVERSATIONS}) SELECT lower(hex(randomblob(16))) AS fresh FROM counted"
        )
        for table, replaced in COPIED.items():
            columns = [replaced.get(row[1], f'"{row[1]}"') for row in connection.execute(f"PRAGMA table_info({table})")]
            connection.execute(f"INSERT INTO {table} SELECT {', '.join(columns)} FROM copies CROSS JOIN {table}")
            connection.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        if connection.execute("SELECT count(DISTINCT conversation_id) FROM turns").fetchone()[0] <= CONVERSATIONS:
            raise RuntimeError("The database was not filled.")
