"""A disk without room, as a limit on the size of files: the system itself refuses the writes."""

import json
import resource
import subprocess
import sys
from pathlib import Path

import pytest
from sqlalchemy import func, select

from actions.store.database import open_database
from actions.store.repository import Store
from actions.store.tables import Base, TurnRow
from tests.cases.operator import Operator
from tests.commands import run_command
from tests.running import COMMAND, environment

SECRET = "a secret of Zebedee"
HEALTH = """
import json, resource, sys, time
from unittest.mock import AsyncMock
from fastapi import FastAPI
from fastapi.testclient import TestClient
from bot.gateway.health_routes import REUSE_SECONDS, health_routes
from bot.settings import Settings

app, unlimited = FastAPI(), resource.getrlimit(resource.RLIMIT_FSIZE)[1]
app.include_router(health_routes(Settings().store(), AsyncMock()))
log = Settings().home / "askwhy.db-wal"
for room in (None, 10_000, None):
    resource.setrlimit(resource.RLIMIT_FSIZE, (log.stat().st_size + room if room else unlimited, unlimited))
    response = TestClient(app).get("/healthz")
    print(json.dumps([response.status_code, response.json().get("detail")]))
    time.sleep(REUSE_SECONDS)
"""


def run(home, command, largest_file=None):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (largest_file, largest_file))

    # Under the limit, Python would leave bytecode files that are cut short.
    variables = environment(home) | {"PYTHONDONTWRITEBYTECODE": "1"}
    return subprocess.run(
        command, env=variables, capture_output=True, text=True, preexec_fn=limit if largest_file else None
    )


def stored(home):
    """Every byte of the database's files. Closing one of them here would drop this process's locks on it."""
    return subprocess.run(["cat", *home.glob("askwhy.db*")], capture_output=True).stdout


@pytest.fixture
def store(tmp_path):
    return Store(open_database(f"sqlite:///{tmp_path}/askwhy.db"))


@pytest.fixture
def erase(store):
    """The command that erases one small conversation, beside another of a megabyte."""
    for words in ("x" * 2**20, SECRET):
        conversation, _ = store.open_conversation()
        store.begin_turn(TurnRow(conversation_id=conversation, number=0, text=words, progress={}, state={}))
    store.erasure.purge_files()
    return [*COMMAND, "erase", "--conversation", conversation, "--yes"]


def test_health_is_down_while_there_is_no_room_for_a_turn(tmp_path):
    done = run(tmp_path, [sys.executable, "-c", HEALTH])
    answers = [json.loads(line) for line in done.stdout.splitlines()]
    assert answers == [[200, None], [503, "Not answering: database."], [200, None]], done.stderr


def test_the_check_leaves_no_row(database_url):
    store = Store(open_database(database_url))
    store.check()
    with store.sessions() as session:
        assert {session.scalar(select(func.count()).select_from(one)) for one in Base.metadata.sorted_tables} == {0}


def test_an_erasure_without_room_says_so(tmp_path, erase):
    done = run(tmp_path, erase, largest_file=1000)
    assert (done.returncode, done.stdout, "Traceback" in done.stderr) == (1, "", False)
    assert "The database failed" in done.stderr and "disk has room" in done.stderr
    assert str(tmp_path / "askwhy.db") in done.stderr


def test_an_erasure_without_room_to_rewrite_the_files_says_so_and_the_next_finishes_it(tmp_path, erase):
    done = run(tmp_path, erase, largest_file=2**18)
    assert (done.returncode, done.stdout, "Traceback" in done.stderr) == (1, "", False)
    assert "may linger" in done.stderr and SECRET.encode() in stored(tmp_path)
    run(tmp_path, erase)
    assert SECRET.encode() not in stored(tmp_path)


def test_each_command_names_the_path_that_has_no_room_and_leaves_no_part_of_a_file(tmp_path):
    operator = Operator(tmp_path).add()
    operator.table[:4].to_csv(tmp_path / "today.csv", index=False)
    operator.table.drop(columns="id").to_csv(tmp_path / "plain.csv", index=False)
    operator.file.write_text(f"about = 'Another version'\n{operator.file.read_text()}")
    notices = ["notices", "loans", "today.csv", "--workers", "1", "--out", "out"]
    for arguments, largest_file, told in [
        (["add", "loans.toml", "--sample", "0"], 600, "systems/loans cannot be written: File too large"),
        (["describe", "plain.csv", "--model", "scoring:score", "--out", "new.toml"], 600, "new.toml cannot be written"),
        (["audit", "loans", "--sample", "0", "--workers", "1", "--out", "audit"], 600, "audit cannot be written"),
        (notices, 600, "out/.progress cannot be written"),
    ]:
        done = run_command(arguments, environment(operator.home), cwd=tmp_path, largest_file=largest_file)
        assert (done.returncode, told in done.stderr, "Traceback" in done.stderr) == (1, True, False), done.stderr
    assert not (tmp_path / "new.toml").exists()
    assert len(operator.systems.versions("loans")) == 1
    assert run_command(notices, environment(operator.home), cwd=tmp_path).returncode == 0


def test_output_to_a_full_disk_is_an_error_that_says_so(tmp_path):
    with Path("/dev/full").open("w") as full:
        done = subprocess.run(
            [*COMMAND, "keys", "list"], env=environment(tmp_path), stdout=full, stderr=subprocess.PIPE
        )
    assert (done.returncode, done.stderr[:10], b"No space left on device" in done.stderr) == (1, b"The output", True)
