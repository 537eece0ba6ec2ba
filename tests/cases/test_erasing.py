"""Erasing one case, where staff have looked at several."""

import json

from sqlalchemy import select

from actions.store.tables import Base
from tests.cases.operator import REFUSED


def everything(store):
    with store.sessions() as session:
        return json.dumps([list(map(str, session.execute(select(one)))) for one in Base.metadata.tables.values()])


def test_an_open_request_on_another_case_stays_and_nothing_of_the_erased_one(operator):
    operator.post("A-1", REFUSED | {"pay": 1717.25})
    operator.post("B-2")
    staff = operator.talk("A-1", staff=True)
    staff.say("why", "why")
    staff.say("why was application B-2 rejected", "why")
    staff.say("compare with application a1", "compare")
    assert "1,717.25" in staff.chart["alt"]
    staff.say("I want a person", "contest")
    staff.press("Nothing to add")
    staff.press("Yes, send it")
    assert operator.run("erase", "--case", "A-1", "--yes").stdout == "Erased 1 conversation, 1 recorded case.\n"
    assert [one.case_id for one in operator.store.reviews.open()] == ["B-2"]
    assert ("717.25" in everything(operator.store), "A-1" in everything(operator.store)) == (False, False)
    staff.say("simpler", "simpler")
    assert "B-2 was rejected" in staff.text


def test_a_conversation_that_only_compared_with_the_case_goes_too(operator):
    operator.post("A-1", REFUSED | {"pay": 1717.25})
    operator.talk("H0001", staff=True).say("compare with application A-1", "compare")
    operator.run("erase", "--case", "A-1", "--yes")
    assert "717.25" not in everything(operator.store)
