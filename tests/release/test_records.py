"""What each release stored is read and replayed, but for the case "erasure", which another test erases."""

import json

import httpx

from tests.release.home import REFUSED, frozen_rows, lost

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


def test_every_explanation_replays(home):
    rows = [row for table, row in frozen_rows(home.schema) if table == "explanations" and row["case_id"] != "erasure"]
    stored = {row["id"]: row["result"] for row in rows}
    assert {result["format"] for result in stored.values()} == FORMATS
    for explanation in stored:
        assert home.run("replay", explanation).startswith("The same")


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
