"""People and operators go on with what they began on the release of schema 0006."""

import csv
import json
import shutil

import httpx
import pytest

from tests.channels.stand_in import Person
from tests.release.home import FROZEN, REFUSED, frozen, lost
from tests.release.replies import advised, explained, request_for, ways

OWN = FROZEN / "0006"


@pytest.fixture
def home(homes):
    return homes["0006"]


def test_each_limit_and_what_if_in_force_is_removed_by_its_own_button(home):
    talk, listed = home.resume("in_force"), home.shown["conversations"]["in_force"]["in_force"]
    assert httpx.get(talk.url, headers=talk.headers).json()["in_force"] == listed
    savings, debt, income, less_debt = listed
    talk.press_old(less_debt["label"])
    assert explained(talk.press_old("Why would that be?")) == (REFUSED | {"income": 3000}, "rejected")
    talk.press_old(income["label"])
    assert advised(talk.press_old(savings["label"])) == ways("income", "savings")
    assert len(talk.in_force) == 1
    assert advised(talk.press_old(debt["label"])) == ways("income", "debt", "savings")


def test_a_step_from_before_is_undone(home):
    talk = home.resume("undone")
    talk.press_old("Undo this change")
    assert explained(talk.press_old("Why would that be?")) == (REFUSED | {"income": 3000}, "rejected")
    assert advised(talk.press_old("What could I change?")) == ways("income")


def test_the_old_buttons_of_advice_try_an_option_and_refuse_another(home):
    talk = home.resume("advice")
    talk.press_old("Try option 1")
    assert explained(talk.press("Why would that be?")) == (REFUSED | ways("income"), "approved")
    assert advised(talk.press_old("I can't change my debt")) == ways("income", "savings")


def test_the_name_of_a_feature_answers_the_question_back(home):
    talk = home.resume("ambiguous")
    talk.say("debt")
    assert explained(talk.press("Why would that be?")) == (REFUSED | {"debt": 1200}, "rejected")


def test_yes_accepts_the_value_that_was_asked_about(home):
    talk = home.resume("unusual")
    talk.say("yes")
    assert explained(talk.press("Why would that be?")) == (REFUSED | {"income": 25000}, "approved")


def test_the_context_form_answers_the_question_that_waited(home):
    talk = home.resume("waiting")
    talk.press_old("Use application 1")
    assert explained(talk.press("Why would that be?")) == (REFUSED | {"income": 3900}, "approved")


def test_an_old_button_keeps_its_group(home):
    talk = home.resume("group")
    talk.press_old("What counts for them?")
    assert talk.requests[0]["group"] == [{"feature": "age", "is": ">", "value": 40}]


def test_a_german_conversation_stays_german_with_its_limit(home):
    talk = home.resume("german")
    reply = talk.press_old("„Einkommen“ kann ich nicht ändern")
    assert reply["language"] == "de" and reply["explanation"]["features"] == ["debt"]
    assert "Schulden" in talk.text and "150" in talk.text and len(talk.in_force) == 2
    page = httpx.get(home.server.url + home.shown["german_notice"]).raise_for_status().text
    assert "abgelehnt" in page and "Einkommen" in page
    assert "abgelehnt" in home.server.open(link=home.shown["links"]["german"]).text


def test_the_review_form_goes_on_from_the_confirmation(home):
    talk = home.resume("confirmation")
    assert talk.press_old("Yes, send it")["under_review"]
    request = request_for(home, "closed", "confirmation")
    assert request["corrections"] == {"income": 3900} and request["reference"] in talk.text


def test_the_requests_keep_their_evidence_and_the_urgent_one_comes_first(home):
    for case in ("urgent", "answered"):
        then = home.shown["reviews"][case]
        assert lost(then, home.request("GET", f"/api/reviews/{then['reference']}").json()) == []
    first = json.loads(home.run("reviews", "--json"))[0]
    assert (first["case"], first["distress"]) == ("urgent", "hardship")


def test_the_request_for_erasure_is_carried_out(home):
    then, download = home.shown["reviews"]["erasure"], home.server.url + home.shown["download"]
    path = f"/api/reviews/{then['reference']}"
    assert then["kind"] == "erasure" and lost(then, home.request("GET", path).json()) == []
    said = home.shown["conversations"]["erasure"]["messages"]
    assert lost(said, httpx.get(download).raise_for_status().json()["messages"]) == []

    home.run("erase", "--case", "erasure", "--system", "closed", "--yes")
    assert httpx.get(download).is_client_error
    assert home.resume("erasure").post(text="why").is_client_error


def test_a_telegram_chat_goes_on_with_its_limit_and_its_buttons(home):
    person, chat = Person(home.telegram), home.shown["chat"]
    person.address = chat["address"]
    text = person.press("I can't change my income", among=chat["buttons"]).text
    assert "150" in text and "plenty" not in text


def test_a_folder_of_notices_is_taken_up_again_and_loses_no_letter(home, tmp_path):
    folder = shutil.copytree(OWN / "notices", tmp_path / "notices")
    done = home.server.run("notices", "closed", OWN / "day.csv", "--out", folder, "--workers", 1)
    assert done.returncode == 0, done.stderr
    letters = {one.name: one.read_text(encoding="utf-8") for one in (OWN / "notices").glob("*.html")}
    assert letters and letters == {one.name: one.read_text(encoding="utf-8") for one in folder.glob("*.html")}
    then, now = (
        list(csv.DictReader((one / "summary.csv").read_text(encoding="utf-8-sig").splitlines()))
        for one in (OWN / "notices", folder)
    )
    assert lost(then, now) == []


def test_an_audit_has_the_fields_that_it_had(on_sqlite, tmp_path):
    done = on_sqlite["0006"].server.run("audit", "closed", "--out", tmp_path, "--sample", 10, "--workers", 1)
    assert done.returncode == 0, done.stderr
    then, now = frozen("0006/audit/audit"), json.loads((tmp_path / "audit.json").read_text(encoding="utf-8"))
    assert then.keys() <= now.keys() and then["groups"]["age"].keys() <= now["groups"]["age"].keys()
    assert lost({name: then[name] for name in ("format", "version", "cases", "outcomes")}, now) == []
