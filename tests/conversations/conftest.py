"""Conversations with the running service, typed as people type them and labelled by real Rasa."""

import pytest

from bot.settings import Settings
from tests.home_loan import write_home_loan
from tests.running import Stored, Talk


class StoredTalk(Talk, Stored):
    pass


@pytest.fixture(scope="session")
def after(server, tmp_path_factory):
    """Opens a conversation, by default on application 286, and says each message in it."""
    added = server.run("add", write_home_loan(tmp_path_factory.mktemp("home_loan")), "--sample", 0)
    assert added.returncode == 0, added.stderr
    store = Settings(home=server.home, database_url=None).store()

    def hold(*messages, system="german_credit", case="286", **opening):
        talk = StoredTalk(server.url, opening or {"system": system, "case": case})
        talk.store = store
        for message in messages:
            talk.say(message)
        return talk

    return hold
