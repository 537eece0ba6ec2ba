"""What the release stored is read, answered and replayed."""

import json

import httpx
import pytest

from tests.release.home import REFUSED, frozen_rows, lost

FORMATS = {"importance", "rule", "rule_set", "tree", "dependence", "counterfactual", "gradient", "interactions"}
EXPLANATIONS = {row["id"]: row["result"] for table, row in frozen_rows() if table == "explanations"}


def test_every_conversation_reads_as_it_did(home):
    with httpx.Client() as client:
        for name in sorted(home.shown["conversations"].keys() - {"revoked"}):
            talk, said = home.resume(name), home.shown["conversations"][name]["messages"]
            untimed = [{key: value for key, value in message.items() if key != "at"} for message in said]
            for path, then in (("/download", said), ("", untimed)):
                now = client.get(talk.url + path, headers=talk.headers).raise_for_status().json()["messages"]
                assert lost(then, now[: len(then)], name) == []


def test_the_export_is_what_it_was(home):
    then = home.shown["export"]
    now = json.loads(home.run("export", then["id"]))
    assert lost(then, now | {part: now[part][: len(then[part])] for part in ("turns", "explanations")}) == []


def test_every_explanation_replays(home):
    assert {result["format"] for result in EXPLANATIONS.values()} == FORMATS
    for explanation in EXPLANATIONS:
        assert home.run("replay", explanation).startswith("The same")


def test_the_notice_has_the_decision_its_reasons_and_the_contact(home):
    page = httpx.get(home.server.url + home.shown["notice"]).raise_for_status().text
    assert [
        words for words in ("rejected", "2,400", "little", "3,700", "reviews@example.org") if words not in page
    ] == []


def test_the_open_review_has_its_evidence_and_its_answer_reaches_the_person(home):
    then, talk = home.shown["review"], home.resume("under_review")
    path = f"/api/reviews/{then['reference']}"
    assert then["reference"] in [one["reference"] for one in json.loads(home.run("reviews", "--json"))]
    assert lost(then, home.request("GET", path).json()) == []
    assert talk.say("what was decided?")["under_review"]

    closed = home.request("POST", f"{path}/answer", {"answer": "We have corrected your income."}).json()
    assert closed["closed_at"] and closed["answered_by"] == "all"
    assert talk.history()[-1]["reviewer"] and "We have corrected your income." in talk.history()[-1]["text"]
    assert not talk.say("what was decided?")["under_review"]


def test_links_open_what_they_opened(home):
    links = home.shown["links"]
    assert "rejected" in home.server.open(link=links["notice"]).text
    staff = home.server.open(link=links["staff"])
    assert staff.say("why was application 1 rejected")["explanation"]["options"]["point"] == REFUSED


def test_a_revoked_link_stays_closed_with_its_conversation(home):
    opening = {"link": home.shown["links"]["revoked"]}
    assert httpx.post(f"{home.server.url}/api/conversations", json=opening).status_code == 404
    assert home.resume("revoked").post(text="why").status_code == 404


def test_the_private_system_stays_private(home):
    assert [one["name"] for one in home.request("GET", "/api/systems").json()["systems"]] == ["loans", "spam"]


@pytest.mark.parametrize(
    ("key", "system", "status"), [("all", "private", 200), ("narrow", "loans", 200), ("narrow", "private", 401)]
)
def test_a_key_keeps_its_systems(home, key, system, status):
    assert home.request("POST", "/api/cases", {"system": system, "values": REFUSED}, key).status_code == status


@pytest.mark.parametrize("key", ["narrow", "revoked"])
def test_a_key_without_the_scope_or_a_revoked_one_is_refused(home, key):
    assert home.request("GET", "/api/reviews", key=key).status_code == 401
