"""Erasing on SQLite, while a turn of the conversation is under way."""

from tests.erasing import erase_during_a_turn
from tests.fickle import Fickle


def test_an_erasure_waits_for_the_turn_and_leaves_no_trace(server, tmp_path):
    fickle = Fickle(tmp_path / "model").add_to(server, "erased_loans")
    assert erase_during_a_turn(server, fickle, "erased_loans", f"sqlite:///{server.home}/askwhy.db") == []
