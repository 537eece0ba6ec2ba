from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from sqlalchemy import event, select

from actions.store.chats import Chats, mark_for_delivery
from actions.store.database import open_database
from actions.store.erasure import ToErase
from actions.store.repository import Store
from actions.store.tables import ArrivalRow, ChatRow, now


@pytest.fixture
def store(database_url):
    return Store(open_database(database_url))


@pytest.fixture
def chats(store):
    return Chats(store.sessions, "pigeon")


def begin(store, chats, address):
    conversation, _ = store.open_conversation()
    chats.receive(address, f"opening {address}", "start", "")
    chats.begin(chats.next_arrival(address), conversation, [], settling=True)
    return chats.current(address)


def settled(chats):
    """The contents of all that waits in the loft."""
    contents = []
    while arrival := chats.next_arrival("loft"):
        contents.append(arrival.content)
        chats.settle(arrival)
    return contents


def test_what_arrives_many_times_at_once_is_stored_once(chats):
    with ThreadPoolExecutor(6) as threads:
        list(threads.map(lambda _: chats.receive("loft", "1", "text", "why"), range(6)))
    assert settled(chats) == ["why"]


@pytest.mark.parametrize(("late", "kept"), [((1, 5), (2, 1)), ((2, 0), (2, 1)), ((2, 2), (2, 2)), ((3, 0), (3, 0))])
def test_a_late_record_of_what_was_sent_never_sets_a_chat_back(store, chats, late, kept):
    chat = begin(store, chats, "loft")
    chats.mark_sent(chat, 2, 1)
    chats.mark_sent(chat, *late)
    stored = chats.current("loft")
    assert (stored.sent, stored.parts_sent) == kept


def test_a_chat_is_due_while_something_waits_or_is_owed(store, chats):
    chat = begin(store, chats, "loft")
    assert (chats.due(9), Chats(store.sessions, "owl").due(9)) == (["loft"], [])
    chats.mark_sent(chat, 0)
    assert chats.due(9) == []
    chats.receive("loft", "1", "text", "why")
    assert chats.due(9) == ["loft"]
    chats.settle(chats.next_arrival("loft"))
    assert chats.due(9) == []
    with store.sessions.begin() as session:
        session.execute(mark_for_delivery(chat.conversation_id, 1))
    assert chats.due(9) == ["loft"]
    chats.hold_back(*chats.behind("loft"))
    assert chats.due(9) == []


def test_a_key_is_forgotten_in_time_but_a_message_that_waits_is_not(chats):
    for key in ("settled", "waiting"):
        chats.receive("loft", key, "text", key)
    chats.settle(chats.next_arrival("loft"))
    for hours, content in ((-1, "too soon"), (1, "long after")):
        chats.forget_keys(now() + timedelta(hours=hours))
        chats.receive("loft", "settled", "text", content)
    assert settled(chats) == ["waiting", "long after"]


def test_erasure_takes_the_chat_and_what_waits_and_spares_others(store, chats):
    erased, _ = begin(store, chats, "loft"), begin(store, chats, "barn")
    chats.receive("loft", "1", "text", "why")
    store.erasure.erase(ToErase([erased.conversation_id]))
    with store.sessions() as session:
        assert session.scalars(select(ChatRow.address)).all() == ["barn"]
        assert set(session.execute(select(ArrivalRow.address, ArrivalRow.content))) == {(None, None)}


def test_finding_what_is_due_takes_no_more_steps_among_many_chats(tmp_path):
    engine, steps = open_database(f"sqlite:///{tmp_path}/askwhy.db"), []
    event.listen(engine, "checkout", lambda connection, *_: connection.set_progress_handler(lambda: steps.append(1), 1))
    store = Store(engine)
    chats = Chats(store.sessions, "pigeon")

    def steps_after_adding(addresses):
        for address in addresses:
            chats.mark_sent(begin(store, chats, str(address)), 0)
        chats.due(9)
        steps.clear()
        assert chats.due(9) == []
        return len(steps)

    assert 0 < steps_after_adding(range(2)) == steps_after_adding(range(2, 40))
