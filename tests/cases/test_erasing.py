"""Erasing one case: from the conversations of staff, from the stored tables, and what its person is told."""

import json

import pandas as pd
import pytest
from sqlalchemy import select

from actions.store.tables import Base
from actions.systems.errors import UnknownCase
from actions.systems.versions.history import added_at
from tests.cases.operator import REFUSED, Operator
from tests.routes import client_of
from tests.running import fetch


def everything(store):
    with store.sessions() as session:
        return json.dumps(
            [[str(tuple(row)) for row in session.execute(select(one))] for one in Base.metadata.tables.values()]
        )


def test_an_open_request_on_another_case_stays_and_nothing_of_the_erased_one(operator):
    operator.post("A-1", REFUSED | {"pay": 1717.25})
    operator.post("B-2")
    staff = operator.talk("A-1", staff=True)
    staff.say("why")
    staff.say("why was application B-2 rejected")
    staff.say("compare with application a1")
    assert "1,717.25" in staff.chart["alt"]
    staff.say("I want a person")
    staff.press("Nothing to add")
    staff.press("Yes, send it")
    assert operator.run("erase", "--case", "A-1", "--yes").stdout == "Erased 1 conversation, 1 recorded case.\n"
    assert [one.case_id for one in operator.store.reviews.open()] == ["B-2"]
    assert ("717.25" in everything(operator.store), "A-1" in everything(operator.store)) == (False, False)
    staff.say("simpler")
    assert "B-2 was rejected" in staff.text


def test_a_conversation_that_only_compared_with_the_case_goes_too(operator):
    operator.post("A-1", REFUSED | {"pay": 1717.25})
    operator.talk("H0001", staff=True).say("compare with application A-1")
    operator.run("erase", "--case", "A-1", "--yes")
    assert "717.25" not in everything(operator.store)


def test_a_conversation_that_listed_the_row_goes_and_one_that_listed_others_stays(operator):
    listing, other = operator.talk(staff=True), operator.talk(staff=True)
    listing.say("list the applications with pay under 3000")
    other.say("list the applications with pay over 3000")
    case, kept = listing.chart["rows"][0][0], other.chart["rows"][0][0]
    operator.run("erase", "--case", case, "--yes")
    assert (case in everything(operator.store), kept in everything(operator.store)) == (False, True)


def test_a_row_of_the_table_loses_its_id_in_every_version_and_other_cases_replay(tmp_path):
    operator = Operator(tmp_path).add(example="h0005").add(4000, example="h0005")
    versions = [operator.home / "systems" / "loans" / key for key in operator.systems.versions("loans")]
    added, other = list(map(added_at, versions)), operator.talk("H0006", version="current")
    explanation = other.say("why")["explanation"]["id"]
    (killed := operator.home / "systems" / "loans" / ".adding-1").mkdir()

    assert operator.run("erase", "--case", "h-0005", "--yes").stdout.startswith("Erased its id in 2 stored tables.")
    for command in ("explain", "link"):
        for version in ([], ["--version", versions[1].name]):
            assert "There is no application" in operator.run(command, "loans", "H0005", *version).stderr
    tables = [pd.read_parquet(file).to_csv() for file in operator.home.rglob("*.parquet")]
    stored = " ".join([*tables, *(file.read_text() for file in operator.home.rglob("*.json"))]).upper()
    assert ("H0005" in stored, "H0006" in stored, killed.exists()) == (False, True, False)
    assert list(map(added_at, versions)) == added
    assert operator.run("replay", explanation).exit_code == 0
    assert "Nothing is stored" in operator.run("erase", "--case", "H0005", "--yes").stderr

    running = operator.systems.get("loans")  # this catalogue had the system in memory, as a server's has
    assert operator.systems.description("loans").example is None
    for typed in ("H0005", running.cases.index[4]):
        with pytest.raises(UnknownCase):
            operator.link(typed)


def test_a_public_system_lists_its_cases_without_the_erased_one(tmp_path):
    operator = Operator(tmp_path).add()
    operator.file.write_text(f"public = true\n{operator.file.read_text()}")
    operator.run("add", operator.file, "--sample", 0)
    client = client_of(operator.askwhy)

    def listed():
        return [one["id"] for one in client.get("/api/systems/loans/cases").json()["cases"]]

    first, *others = listed()
    operator.run("erase", "--case", first, "--yes")
    assert set(listed()) == set(others)


@pytest.mark.parametrize("what", ["case", "conversation"])
def test_whoever_holds_an_address_of_what_was_erased_is_told_that_it_is_done(operator, what):
    operator.post("A-1")
    client, link = client_of(operator.askwhy), {"link": operator.link("A-1")}
    opened = client.post("/api/conversations", json=link).json()
    own, offers = f"/api/conversations/{opened['id']}", []
    for text in ("can I have this in writing", "download this conversation"):
        reply = client.post(
            f"{own}/messages", json={"text": text}, headers={"Authorization": f"Bearer {opened['token']}"}
        )
        offers.append(reply.json()["messages"][0]["link"]["url"])
    assert [fetch(address, client).status_code for address in offers] == [200, 200]

    operator.run("erase", f"--{what}", {"case": "A-1", "conversation": opened["id"]}[what], "--yes")
    told = {"case": "Your case and its conversations have been erased", "conversation": "conversation has been erased"}
    for address in (f"{own}#{opened['token']}", *offers):
        response = fetch(address, client)
        assert (response.status_code, told[what] in response.text) == (404, True)
    again = client.post("/api/conversations", json=link)
    assert (again.status_code, told["case"] in again.text) == {"case": (404, True), "conversation": (200, False)}[what]
