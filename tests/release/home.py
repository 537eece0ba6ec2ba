"""The home that the release wrote, restored from `frozen/` and served by today's Askwhy."""

import gzip
import json
import shutil
import sqlite3
import tomllib
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from itertools import count
from pathlib import Path
from pkgutil import resolve_name

import httpx
import psycopg
from sqlalchemy import DateTime, MetaData, create_engine
from typer.testing import CliRunner

from tests.channels.slack_stand_in import SlackStandIn
from tests.channels.telegram_stand_in import TelegramStandIn
from tests.postgres import free_port
from tests.running import ROOT, Server, Talk, new_home, until

FROZEN = Path(__file__).with_name("frozen")
SOURCES = Path(__file__).with_name("sources")
REFUSED = {"income": 2400, "debt": 800, "savings": "little", "age": 30}
"""The case of every frozen conversation on loans."""
UNUSED_IDS = 880_000_001
"""Telegram never gives an update's id twice, and the frozen home remembers those that it has had."""


def frozen(name):
    return json.loads((FROZEN / f"{name}.json").read_text(encoding="utf-8"))


def frozen_rows():
    """Pairs of a table's name and a row, each after the rows that it refers to."""
    with gzip.open(FROZEN / "rows.jsonl.gz") as file:
        return [json.loads(line) for line in file]


def command_line():
    """The `askwhy` command, wherever it lives."""
    return resolve_name(tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["scripts"]["askwhy"])


def lost(then, now, place=""):
    """The places where `now` lacks or changes something of `then`. A key that was added is no loss."""
    if isinstance(then, dict) and isinstance(now, dict):
        gone = [f"{place}/{key} is gone" for key in then if key not in now]
        return gone + [one for key in then if key in now for one in lost(then[key], now[key], f"{place}/{key}")]
    if isinstance(then, list) and isinstance(now, list) and len(then) == len(now):
        return [one for at, pair in enumerate(zip(then, now, strict=True)) for one in lost(*pair, f"{place}/{at}")]
    return [] if then == now else [f"{place} was {then!r}, and is {now!r}"]


@contextmanager
def reopened(folder, postgres_url=None):
    shutil.copytree(FROZEN / "systems", new_home(folder) / "systems")
    _insert_rows(_create_tables(folder, postgres_url))
    with TelegramStandIn().running() as telegram, SlackStandIn().running() as slack:
        telegram.ids, port = count(UNUSED_IDS), free_port()
        own = {"port": port, "public_url": f"http://127.0.0.1:{port}", "database_url": postgres_url or ""}
        server = Server(folder, demos=False, **own, **telegram.settings, **slack.settings).launch()
        try:
            slack.request_url = f"{server.wait().url}/channels/slack"
            until(lambda: telegram.webhook)
            yield Home(server, telegram, slack)
        finally:
            server.stop()


class Home:
    def __init__(self, server, telegram, slack):
        self.server, self.telegram, self.slack, self.shown = server, telegram, slack, frozen("shown")

    def resume(self, name):
        return ResumedTalk(self.server.url, self.shown["conversations"][name])

    def request(self, method, path, body=None, key="all"):
        headers = {"Authorization": f"Bearer {self.shown['keys'][key]}"}
        return httpx.request(method, self.server.url + path, json=body, headers=headers, timeout=120)

    def run(self, *arguments):
        """In this process, since a new one for each command would take seconds to start."""
        done = CliRunner().invoke(command_line(), list(map(str, arguments)), env=self.server.variables())
        assert done.exit_code == 0, done.output or repr(done.exception)
        return done.stdout


class ResumedTalk(Talk):
    """A conversation whose client still has its token, and the buttons that the release gave it."""

    def __init__(self, url, saved):
        self.id, self.token, self.transcript = saved["id"], saved["token"], []
        self.url, self.headers = f"{url}/api/conversations/{self.id}", {"Authorization": f"Bearer {self.token}"}
        self.old_buttons = {one["label"]: one["id"] for message in saved["messages"] for one in message["buttons"]}

    def press_old(self, label):
        return self._heard(self.post(button=self.old_buttons[label]))


def _create_tables(folder, postgres_url):
    """As the release made them, and not as today's migrations say that it did. Returns SQLAlchemy's URL."""
    if postgres_url:
        with psycopg.connect(postgres_url) as connection:
            connection.execute((FROZEN / "postgresql.sql").read_text())
        return postgres_url.replace("postgresql:", "postgresql+psycopg:")
    with closing(sqlite3.connect(folder / "askwhy.db")) as connection:
        connection.executescript((FROZEN / "sqlite.sql").read_text())
    return f"sqlite:///{folder / 'askwhy.db'}"


def _insert_rows(url):
    engine, tables = create_engine(url), MetaData()
    with engine.begin() as connection:
        tables.reflect(connection)
        for name, row in frozen_rows():
            table = tables.tables[name]
            for column in table.columns:
                if isinstance(column.type, DateTime) and row[column.name]:
                    row[column.name] = datetime.fromisoformat(row[column.name]).replace(tzinfo=UTC)
            if name == "links":  # each has as long to run as when it was made
                row["expires_at"] += datetime.now(UTC) - row["created_at"]
            if name == "events":  # numbered by the database, so that Rasa can add to them
                del row["id"]
            connection.execute(table.insert(), row)
    engine.dispose()
