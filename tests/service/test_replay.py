"""Whatever the chat has stored can be computed again, and exported."""

import json
import sqlite3

import pytest

from actions.operations.replay import replayed
from bot.settings import Settings

METHODS = [
    "trepan",
    "beta",
    "goldeneye",
    "vin",
    "pdp",
    "ice",
    "qii",
    "anchors",
    "lime",
    "shapley",
    "lemna",
    "local gradient",
]
LAY = ["why", "simpler", "more detail", "another format", "more general", "what could I change", "I can't change that"]
LAY += [
    "more realistic",
    "did my savings matter",
    "what if I borrowed half",
    "why?",
    "how does it work",
    "top 2 reasons",
]


def assert_replays(server, talk, at_least):
    settings = Settings(home=server.home)
    catalogue, rows = settings.catalogue(), settings.store().explanations(talk.id)
    assert len(rows) >= at_least
    assert [replayed(row, catalogue) for row in rows] == [[]] * len(rows)


@pytest.mark.parametrize(("system", "case", "texts"), [("german_credit", "286", LAY), ("sms_spam", "2", LAY[:7])])
def test_every_kind_of_answer_replays(server, system, case, texts):
    talk = server.open(system, case)
    for text in texts:
        talk.say(text)
    assert_replays(server, talk, len(texts) - 2)


def test_every_method_is_open_to_an_expert_and_replays(server):
    talk = server.open("german_credit", "286")
    talk.say("I'm a data scientist")
    for method in METHODS:
        told = talk.say(f"use {method}")["explanation"]
        assert told["method"] == method.replace(" ", "_").replace("pdp", "partial_dependence"), talk.text
        assert "_" not in talk.text
    assert_replays(server, talk, len(METHODS))


def test_the_command_shows_a_difference_and_an_auditor_can_export(server):
    talk = server.open("german_credit", "286")
    told = talk.say("why was I rejected")["explanation"]
    exported = json.loads(server.run("export", talk.id).stdout)
    assert [turn["text"] for turn in exported["turns"]] == [None, "why was I rejected"]
    (stored,) = exported["explanations"]
    assert (stored["options"], stored["seed"], len(stored["versions"])) == (told["options"], 0, 4)
    assert server.run("replay", told["id"]).returncode == 0

    with sqlite3.connect(server.home / "askwhy.db") as database:
        database.execute("UPDATE explanations SET result = json_set(result, '$.size', 9) WHERE id = ?", [told["id"]])
    done = server.run("replay", told["id"])
    assert (done.returncode, done.stdout.split()[-3:]) == (1, ["size", "9", "3"])
