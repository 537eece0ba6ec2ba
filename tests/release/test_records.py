"""What each release stored is read and replayed, but for the case "erasure", which another test erases."""

import json
import sqlite3
from contextlib import closing

import httpx
import pytest

from actions.operations.replay import checked
from bot.settings import Settings
from tests.release.home import REFUSED, SCHEMAS, frozen_rows, lost, restored
from tests.running import askwhy

FORMATS = {"importance", "rule", "rule_set", "tree", "dependence", "counterfactual", "gradient", "interactions"}


def test_every_conversation_reads_as_it_did(home):
    with httpx.Client() as client:
        for name in sorted(home.shown["conversations"].keys() - {"revoked", "erasure"}):
            talk, said = home.resume(name), home.shown["conversations"][name]["messages"]
            untimed = [{key: value for key, value in message.items() if key != "at"} for message in said]
            for path, then in (("/download", said), ("", untimed)):
                now = client.get(talk.url + path, headers=talk.headers).raise_for_status().json()["messages"]
                assert lost(then, now[: len(then)], name) == []


def test_the_export_is_what_it_was(home):
    then = home.shown["export"]
    now = json.loads(home.run("export", then["id"]))
    assert lost(then, now | {part: now[part][: len(then[part])] for part in ("turns", "explanations")}) == []


def explanations(schema):
    return [row for table, row in frozen_rows(schema) if table == "explanations" and row["case_id"] != "erasure"]


def test_the_claims_of_every_explanation_hold_on_its_stored_model(home):
    settings = Settings(home=home.server.home, database_url=home.server.settings["database_url"])
    store, catalogue, rows = settings.store(), settings.catalogue(), explanations(home.schema)
    assert {row["result"]["format"] for row in rows} == FORMATS
    claims = [claim for row in rows for claim in checked(store.explanation_row(row["id"]), catalogue)]
    assert len(claims) > len(rows) and [claim.says for claim in claims if not claim.holds] == []


def test_a_stored_explanation_is_refined(home):
    talk, stored = home.resume("refined"), home.shown["export"]["explanations"][-1]
    refined = talk.press_old("More detail")["explanation"]
    assert (refined["parent"], refined["format"]) == (stored["id"], "importance")
    assert refined["size"] > stored["size"]


@pytest.mark.parametrize("schema", SCHEMAS)
@pytest.mark.parametrize(
    ("needed", "status", "verdict"),
    [(3700, 0, "The same"), (3800, 0, "Its claims hold"), (3600, 1, "A claim does not")],
)
def test_replay_checks_the_advice_of_an_earlier_edition_that_is_not_todays(schema, needed, status, verdict, tmp_path):
    row = next(row for row in explanations(schema) if row["result"]["format"] == "counterfactual")
    url = restored(tmp_path)
    with closing(sqlite3.connect(url.removeprefix("sqlite:///"))) as database, database:
        change = (
            "UPDATE explanations SET result = json_set(result, '$.alternatives[0].changes[0].needed', ?) WHERE id = ?"
        )
        database.execute(change, [needed, row["id"]])
    done = askwhy(tmp_path, "replay", row["id"], database_url=url)
    assert (done.returncode, done.stdout[: len(verdict)]) == (status, verdict), done.stderr
    assert ("checked on its stored model" in done.stdout) == (needed != 3700)


def test_the_notice_has_the_decision_its_reasons_and_the_contact(home):
    page = httpx.get(home.server.url + home.shown["notice"]).raise_for_status().text
    assert [
        words for words in ("rejected", "2,400", "little", "3,700", "reviews@example.org") if words not in page
    ] == []


def test_links_open_what_they_opened(home):
    links = home.shown["links"]
    assert "rejected" in home.server.open(link=links["notice"]).text
    staff = home.server.open(link=links["staff"])
    assert staff.say("why was application 1 rejected")["explanation"]["options"]["point"] == REFUSED


def test_a_revoked_link_stays_closed_with_its_conversation(home):
    opening = {"link": home.shown["links"]["revoked"]}
    assert httpx.post(f"{home.server.url}/api/conversations", json=opening).status_code == 404
    assert home.resume("revoked").post(text="why").status_code == 404


def test_the_private_systems_stay_private(homes):
    listed = homes["0002"].request("GET", "/api/systems").json()["systems"]
    assert {one["name"] for one in listed} == {"loans", "spam", "advances", "inbox"}
