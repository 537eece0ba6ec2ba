"""Readings of schema 0002 that no frozen home has: those of typed words, which a guess or a waiting question kept."""

from sqlalchemy import MetaData

from actions.dialogue.state import State
from actions.requests.request import Change, Condition, Request
from actions.store.database import open_database
from actions.store.repository import Store
from actions.store.tables import now
from bot.gateway import views
from explain_engine import Limit

STATE = {"access": "staff", "system": "loans", "case": "1", "scenario": {}, "explanations": []}
UNCLEAR = {"intent": "unclear"}


def mention(name, relation=None, value=None, stance=None):
    return {"features": name.split(), "relation": relation, "value": value, "stance": stance, "by_feature": {}}


def reading(*mentions, **more):
    plain = {"masked": "typed", "outcome": None, "cases": [], "choices": {}, "stance": None, "only": False}
    return plain | {"joined_by": "and", "mentions": list(mentions)} | more


BUTTONS = [
    (
        "what_if",
        reading(mention("debt", "times", 0.5)),
        {"features": ["debt"], "changes": [Change(feature="debt", times=0.5)]},
    ),
    ("what_if", reading(mention("debt", "less")), {"features": ["debt"], "directions": {"debt": Limit("down")}}),
    (
        "what_if",
        reading(mention("prize"), masked=""),
        {"features": ["prize"], "changes": [Change(feature="prize", set=False)]},
    ),
    ("what_if", reading(mention("housing", "not", "rented")), UNCLEAR),
    ("what_if", reading(mention("debt income", "is", 5)), UNCLEAR),
    (
        "limit_changes",
        reading(mention("debt", "at_least", 200), mention("debt", "at_most", 900)),
        {"features": ["debt"], "limits": {"debt": Limit(low=200, high=900)}},
    ),
    (
        "limit_changes",
        reading(mention("debt"), only=True),
        {"features": ["debt"], "limits": {"debt": None}, "variant": "only"},
    ),
    ("limit_changes", reading(mention("debt", "less", stance="fixed")), UNCLEAR),
    ("what_to_change", reading(mention("debt", stance="fixed")), {"limits": {"debt": Limit("never")}}),
    (
        "why",
        reading(cases=["7"], choices={"profile": "auditor", "count": 2}),
        {"cases": ["7"], "choices": {"count": 2}},
    ),
    (
        "ask_data",
        reading(mention("age", "above", 40), mention("debt"), outcome="rejected"),
        {
            "features": ["debt"],
            "outcome": "rejected",
            "group": [
                Condition(feature="age", operator=">", value=40),
                Condition(feature="@decision", operator="=", value="rejected"),
            ],
        },
    ),
]


def upgraded(database_url, *turns):
    first, old = open_database(database_url, "0002"), MetaData()
    old.reflect(first)
    same = {"conversation_id": "c", "system": "loans", "case_id": "1", "answered": True, "probed": False}
    empty = {"created_at": now(), "intent": "why", "reading": reading(), "messages": [], "state": STATE}
    with first.begin() as connection:
        connection.execute(old.tables["conversations"].insert().values(id="c", token_hash="", created_at=now()))
        rows = [same | empty | {"id": f"t{at}", "number": at} | turn for at, turn in enumerate(turns)]
        connection.execute(old.tables["turns"].insert(), rows)
    return Store(open_database(database_url))


def test_a_reading_becomes_its_request_or_is_asked_for_again(database_url):
    buttons = [{"label": "", "intent": intent, "reading": read} for intent, read, _ in BUTTONS]
    message = {"text": "", "buttons": buttons, "chart": None}
    turn = upgraded(database_url, {"messages": [message], "state": STATE | {"waiting": buttons[0]}}).last_turn("c")
    expected = [Request(**{"intent": intent} | fields) for intent, _, fields in BUTTONS]
    assert [button.request for button in views.buttons(turn)] == expected
    assert State(**turn.state).awaited.waiting == expected[0]


def test_every_turn_of_a_long_table_is_upgraded_and_erasure_finds_the_case_that_one_compared_with(database_url):
    store = upgraded(database_url, *[{}] * 1200, {"intent": "compare", "reading": reading(cases=["2"])})
    intents = [views.understood(turn)["requests"][0]["intent"] for turn in store.history("c")]
    assert intents == ["why"] * 1200 + ["compare"]
    assert store.erasure.of_case("loans", "2").conversations == ["c"]
