"""The routes, when an erasure or a fault overtakes a request that was already let in."""

import pytest
from sqlalchemy import delete

from actions.store.tables import ConversationRow
from tests.routes import client_of
from tests.without_rasa import Askwhy


@pytest.fixture
def askwhy(tmp_path):
    return Askwhy(tmp_path)


@pytest.fixture
def client(askwhy):
    return client_of(askwhy, contact="help@example.org")


@pytest.fixture
def addresses(askwhy, client):
    """Of one conversation's readings. The client is given its token."""
    opened = client.post("/api/conversations").json()
    own, client.headers["Authorization"] = f"/api/conversations/{opened['id']}", f"Bearer {opened['token']}"
    offer = client.post(f"{own}/messages", json={"text": "download this conversation"}).json()
    offered = offer["messages"][0]["link"]["url"].removeprefix("http://askwhy.test").replace("#", "")
    return {"history": own, "case": f"{own}/case", "download": f"{own}/download", "offered": offered}


@pytest.mark.parametrize("reading", ["history", "case", "download", "offered"])
def test_a_reading_that_an_erasure_overtakes_is_not_found(askwhy, client, addresses, monkeypatch, reading):
    assert client.get(addresses[reading]).status_code == 200
    admits = askwhy.store.admits

    def admit_and_erase(*arguments):
        admitted = admits(*arguments)
        with askwhy.store.sessions.begin() as session:
            session.execute(delete(ConversationRow))
        return admitted

    monkeypatch.setattr(askwhy.store, "admits", admit_and_erase)
    response = client.get(addresses[reading])
    assert response.status_code == 404
    assert "erased" in response.text


def test_another_fault_is_no_erasure_and_a_person_gets_a_page_for_it(askwhy, client, addresses, monkeypatch):
    monkeypatch.setattr(askwhy.store, "history", lambda conversation: 1 / 0)
    for reading, media_type in (("history", "application/json"), ("offered", "text/html; charset=utf-8")):
        response = client.get(addresses[reading])
        assert (response.status_code, response.headers["Content-Type"]) == (500, media_type)
        assert "help@example.org" in response.text
