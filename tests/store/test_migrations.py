from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import MetaData

from actions.store.chats import Chats
from actions.store.database import open_database
from actions.store.repository import Store
from actions.store.tables import Base, now
from actions.store.tokens import hashed


def test_the_migrations_make_the_tables_that_the_code_declares(database_url):
    open_database(database_url)
    with open_database(database_url).connect() as connection:
        assert compare_metadata(MigrationContext.configure(connection), Base.metadata) == []


def test_postgres_is_another_name_for_postgresql(postgres):
    url = postgres.new_database()
    conversation, token = Store(open_database(url.replace("postgresql://", "postgres://"))).open_conversation()
    assert Store(open_database(url)).admits(conversation, token)


def test_a_database_from_the_first_migration_opens_with_its_conversation_whole(database_url):
    first, old = open_database(database_url, "0001"), MetaData()
    old.reflect(first)
    assert "chats" not in old.tables
    reply = [{"text": "Because of the amount.", "buttons": [], "chart": None}]
    turn = {"conversation_id": "c", "reading": {}, "state": {"case": "286"}, "answered": True, "probed": False}
    rows = [
        ("conversations", {"id": "c", "token_hash": hashed("token")}),
        ("turns", {"id": "t0", "number": 0, "text": None, "messages": [], **turn}),
        ("turns", {"id": "t1", "number": 1, "text": "why", "messages": reply, **turn}),
        (
            "reviews",
            {"id": "r", "turn_id": "t1", "reference": "R1", "dispute": "No", "corrections": {}, "announced": True},
        ),
    ]
    with first.begin() as connection:
        for table, row in rows:
            connection.execute(old.tables[table].insert().values(created_at=now(), **row))

    store = Store(open_database(database_url))
    assert store.admits("c", "token")
    told = [(turn.text, turn.messages, turn.state["subject"]["case"]) for turn in store.history("c")]
    assert told == [(None, [], "286"), ("why", reply, "286")]
    assert [review.dispute for review in store.reviews.open()] == ["No"]
    assert Chats(store.sessions, "telegram").due(1) == []
