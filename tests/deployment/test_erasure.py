"""Erasing on PostgreSQL, while a turn of the conversation is under way."""

from tests.erasing import erase_during_a_turn


def test_an_erasure_waits_for_the_turn_and_leaves_no_trace(pair, fickle):
    assert erase_during_a_turn(pair.free, fickle, "fickle", pair.database_url) == []
