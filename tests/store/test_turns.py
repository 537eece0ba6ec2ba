"""Drafts, keys, locks, upgrades and backups, on both databases."""

import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import UTC, datetime

import pytest
from sqlalchemy import MetaData, make_url, text
from sqlalchemy.exc import IntegrityError

from actions.errors import UserFacingError
from actions.store.database import OUTAGES, open_database
from actions.store.repository import Store
from actions.store.tables import NoticeRow, TurnRow
from actions.store.tokens import hashed
from tests.postgres import programs, running_postgres
from tests.running import ROOT, until

HOLDER = """
import sys
from actions.store.database import open_database
from actions.store.locks import Locks
locks = Locks(open_database(sys.argv[1]))
print(locks.take("held"), locks.take("released"), locks.release("released"), flush=True)
sys.stdin.read()
"""


@pytest.fixture
def store(database_url):
    return Store(open_database(database_url))


def draft(store, conversation, number, words="why", key=None):
    return store.begin_turn(
        TurnRow(conversation_id=conversation, number=number, key=key, text=words, progress={}, state={})
    )


def answer(store, conversation, number, words="why", key=None):
    return store.save_draft(draft(store, conversation, number, words, key), {"answered": True})


def test_a_draft_counts_for_nothing_until_it_is_answered(store):
    conversation, _ = store.open_conversation()
    turn = draft(store, conversation, 0, key="a")
    assert (store.history(conversation), store.last_turn(conversation, key="a")) == ([], None)
    store.save_draft(turn, {"answered": True})
    assert [one.id for one in store.history(conversation)] == [store.last_turn(conversation, key="a").id] == [turn]


def test_a_retry_replaces_the_draft_of_a_crash_with_all_that_it_made(store):
    conversation, _ = store.open_conversation()
    crashed = draft(store, conversation, 0, "first try", key="a")
    store.save_draft(crashed, {"intent": "why"}, NoticeRow(turn_id=crashed, token_hash=hashed("early"), content={}))
    answer(store, conversation, 0, "second try", key="a")
    late = NoticeRow(turn_id=crashed, token_hash=hashed("late"), content={})
    assert store.save_draft(crashed, {"answered": True}, late) is None
    assert [turn.text for turn in store.history(conversation)] == ["second try"]
    assert (store.notice("early"), store.notice("late")) == (None, None)


def test_an_answered_turn_is_never_changed_or_doubled_even_without_the_lock(store):
    conversation, _ = store.open_conversation()
    answered = answer(store, conversation, 0, key="a")
    assert store.save_draft(answered.id, {"text": "changed"}) is None
    for number, key in ((0, "b"), (1, "a")):
        with pytest.raises(IntegrityError):
            draft(store, conversation, number, key=key)
    assert [turn.text for turn in store.history(conversation)] == ["why"]


def test_a_lock_keeps_out_another_process_and_dies_with_its_own(store, database_url):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", HOLDER, database_url], cwd=ROOT, **pipes) as holder:
        assert holder.stdout.readline() == "True True None\n"
        assert (store.locks.take("held"), store.locks.take("released")) == (False, True)
        holder.kill()
    assert until(lambda: store.locks.take("held"))


def test_the_store_and_its_locks_outlive_a_crash_of_postgresql(postgres):
    with running_postgres() as own:
        store = Store(open_database(own.new_database()))
        conversation, _ = store.open_conversation()
        answer(store, conversation, 0)
        assert store.locks.take("before")
        own.kill()
        with pytest.raises(OUTAGES):
            store.check()
        own.start()
        assert store.locks.take("after")
        assert [turn.text for turn in store.history(conversation)] == ["why"]


def test_replicas_may_start_at_once_on_an_empty_database(database_url):
    opening = [sys.executable, "-c", "import sys, actions.store.database as d; d.open_database(sys.argv[1])"]
    with ThreadPoolExecutor(3) as threads:
        starts = [threads.submit(subprocess.run, [*opening, database_url], cwd=ROOT) for _ in range(3)]
    assert [start.result().returncode for start in starts] == [0, 0, 0]


def test_a_database_from_the_first_migration_opens_with_its_conversations(database_url):
    first, tables, moment = open_database(database_url, "0001"), MetaData(), datetime(2026, 1, 1, tzinfo=UTC)
    tables.reflect(first)
    turn = {"number": 0, "text": "why", "reading": {}, "messages": [], "state": {}, "answered": True, "probed": False}
    with first.begin() as connection:
        for table, row in (
            ("conversations", {"token_hash": hashed("token")}),
            ("turns", turn | {"conversation_id": "a"}),
        ):
            connection.execute(tables.tables[table].insert().values(id="a", created_at=moment, **row))
    store = Store(open_database(database_url))
    assert store.admits("a", "token")
    answer(store, "a", 1, "simpler")
    assert [turn.text for turn in store.history("a")] == ["why", "simpler"]


def test_a_database_from_a_later_release_is_refused(database_url):
    with open_database(database_url).begin() as connection:
        connection.execute(text("UPDATE alembic_version SET version_num = 'later'"))
    with pytest.raises(UserFacingError, match="newer Askwhy"):
        open_database(database_url)


def test_a_backup_taken_while_running_restores(request, store, database_url, tmp_path):
    conversation, token = store.open_conversation()
    answer(store, conversation, 0)
    if database_url.startswith("sqlite"):
        restored = f"sqlite:///{tmp_path}/backup.db"
        with closing(sqlite3.connect(make_url(database_url).database)) as connection:
            connection.execute("VACUUM INTO ?", [str(tmp_path / "backup.db")])
    else:
        restored = request.getfixturevalue("postgres").new_database()
        dump = subprocess.check_output([programs() / "pg_dump", "--format=custom", database_url])
        subprocess.run([programs() / "pg_restore", "--single-transaction", "-d", restored], input=dump, check=True)
    copy = Store(open_database(restored))
    answer(copy, conversation, 1, "simpler")
    assert (copy.admits(conversation, token), len(copy.history(conversation))) == (True, 2)
