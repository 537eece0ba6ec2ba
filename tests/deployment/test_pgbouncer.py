"""PgBouncer in session mode. The strict replica of `pair` goes through it in the other tests too."""

import os

import psycopg
import pytest

from actions.store.database import open_database
from actions.store.locks import Locks
from actions.store.tracker import rasa_sender
from tests.postgres import NO_PGBOUNCER, pgbouncer_program


@pytest.fixture(autouse=True)
def _needs_pgbouncer():
    if pgbouncer_program() is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(NO_PGBOUNCER)


def test_the_gateway_and_rasa_both_store_a_turn_through_it(pair, through):
    urls = {pair.strict.variables(service)["ASKWHY_DATABASE_URL"] for service in ("gateway", "rasa")}
    assert pair.free.variables()["ASKWHY_DATABASE_URL"] not in urls
    talk = through(pair.free.open("german_credit", "286"))
    talk.say("why was I rejected")
    assert "counted most against" in talk.text
    with psycopg.connect(pair.database_url) as connection:
        events = connection.execute("SELECT intent_name FROM events WHERE sender_id = %s", [rasa_sender(talk.id, 1)])
        assert ("why",) in events.fetchall()


def test_a_connection_keeps_its_settings_through_a_rollback(postgres, pooled):
    url = postgres.new_database()
    with psycopg.connect(url, autocommit=True) as connection:
        connection.execute(f"ALTER DATABASE {connection.info.dbname} SET timezone = 'Asia/Tokyo'")
    engine = open_database(pooled(url))
    engine.dispose()
    with engine.connect() as connection:
        connection.exec_driver_sql("SELECT 1")
        connection.rollback()
        shown = [connection.exec_driver_sql(f"SHOW {name}").scalar() for name in ("timezone", "tcp_keepalives_idle")]
    assert shown == ["UTC", "10"]


def test_a_lock_that_is_taken_through_it_shuts_others_out(postgres, pooled):
    url = pooled(postgres.new_database())
    one, other = Locks(open_database(url)), Locks(open_database(url))
    assert (one.take("turn"), other.take("turn")) == (True, False)
    one.release("turn")
    assert other.take("turn")
