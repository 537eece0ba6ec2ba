"""The homes that the releases wrote, restored from `frozen/` and served by today's Askwhy.

One server holds them all, as for an operator who has used each release in turn.
"""

import gzip
import json
import shutil
import sqlite3
import tomllib
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from itertools import count, groupby
from operator import itemgetter
from pathlib import Path
from pkgutil import resolve_name

import httpx
import psycopg
from sqlalchemy import DateTime, MetaData, create_engine
from typer.testing import CliRunner

from actions.store.database import open_database
from tests.channels.slack_stand_in import SlackStandIn
from tests.channels.telegram_stand_in import TelegramStandIn
from tests.postgres import free_port
from tests.running import ROOT, Server, Talk, new_home, until

FROZEN = Path(__file__).with_name("frozen")
SOURCES = Path(__file__).with_name("sources")
SCHEMAS = ("0002", "0006")
"""Of each release's database, the oldest first. They name the folders in `frozen/`."""
REFUSED = {"income": 2400, "debt": 800, "savings": "little", "age": 30}
"""The case of every frozen conversation on loans."""
USED_IDS, UNUSED_IDS = 770_000_001, 880_000_001
"""Telegram never gives an update's id twice, and the frozen homes remember those that they have had."""


def frozen(name):
    return json.loads((FROZEN / f"{name}.json").read_text(encoding="utf-8"))


def frozen_rows(schema):
    """Pairs of a table's name and a row, each after the rows that it refers to."""
    with gzip.open(FROZEN / schema / "rows.jsonl.gz") as file:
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
def reopened(folder, postgres=None):
    """Yields each release's `Home` by its schema."""
    url = restored(new_home(folder), postgres)
    with TelegramStandIn().running() as telegram, SlackStandIn().running() as slack:
        telegram.ids, port = count(UNUSED_IDS), free_port()
        own = {"port": port, "public_url": f"http://127.0.0.1:{port}", "database_url": url}
        server = Server(folder, demos=False, **own, **telegram.settings, **slack.settings).launch()
        try:
            slack.request_url = f"{server.wait().url}/channels/slack"
            until(lambda: telegram.webhook)
            yield {schema: Home(schema, server, telegram, slack) for schema in SCHEMAS}
        finally:
            server.stop()


class Home:
    def __init__(self, schema, server, telegram, slack):
        self.schema, self.shown = schema, frozen(f"{schema}/shown")
        self.server, self.telegram, self.slack = server, telegram, slack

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
        steps = [one for message in saved["messages"] for one in message["buttons"]]
        self.old_buttons = {one["label"]: one["id"] for one in (*steps, *saved.get("in_force", []))}

    def press_old(self, label):
        return self._heard(self.post(button=self.old_buttons[label]))


def restored(folder, postgres=None):
    """Returns the URL of the last release's database, with its own rows and the upgraded ones of those before."""
    _restore_systems(folder / "systems")
    url = None
    for schema in SCHEMAS:
        upgraded = _rows_of(open_database(url, schema)) if url else []
        url = _create_tables(folder, schema, postgres)
        _insert_rows(url, schema, upgraded)
    return url


def _restore_systems(folder):
    index = {}
    for schema in SCHEMAS:
        shutil.copytree(FROZEN / schema / "systems", folder, dirs_exist_ok=True)
        index |= frozen(f"{schema}/systems/index")
    (folder / "index.json").write_text(json.dumps(index))


def _create_tables(folder, schema, postgres):
    """As the release made them, and not as today's migrations say that it did. Returns the database's URL."""
    if postgres:
        with psycopg.connect(url := postgres.new_database()) as connection:
            connection.execute((FROZEN / schema / "postgresql.sql").read_text())
        return url
    with closing(sqlite3.connect(folder / f"{schema}.db")) as connection:
        connection.executescript((FROZEN / schema / "sqlite.sql").read_text())
    return f"sqlite:///{folder / schema}.db"


def _rows_of(engine):
    tables = MetaData()
    with engine.connect() as connection:
        tables.reflect(connection)
        own = [table for table in tables.sorted_tables if table.name != "alembic_version"]
        ordered = {table.name: table.select().order_by(table.c.get("created_at", table.c.get("id"))) for table in own}
        rows = [(name, dict(row)) for name, query in ordered.items() for row in connection.execute(query).mappings()]
    engine.dispose()
    return rows


def _insert_rows(url, schema, upgraded):
    engine, tables = create_engine(url.replace("postgresql:", "postgresql+psycopg:")), MetaData()
    with engine.begin() as connection:
        tables.reflect(connection)
        own = [(name, _as_written(tables.tables[name], row)) for name, row in frozen_rows(schema)]
        for name, rows in groupby([*upgraded, *own], key=itemgetter(0)):
            # Events are numbered by the database, so that Rasa can add to them.
            kept = [{key: row[key] for key in row if (name, key) != ("events", "id")} for _, row in rows]
            connection.execute(tables.tables[name].insert(), kept)
    engine.dispose()


def _as_written(table, row):
    for column in table.columns:
        if isinstance(column.type, DateTime) and row[column.name]:
            row[column.name] = datetime.fromisoformat(row[column.name]).replace(tzinfo=UTC)
    if table.name == "links":  # each has as long to run as when it was made
        row["expires_at"] += datetime.now(UTC) - row["created_at"]
    return row
