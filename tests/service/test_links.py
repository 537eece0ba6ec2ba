"""Recorded cases, private links, and what a link does not reach."""

import re
import sqlite3

import httpx
import pytest

from tests.lender import Lender
from tests.running import fetch


@pytest.fixture(scope="module")
def lender(server, tmp_path_factory):
    return Lender(server, tmp_path_factory.mktemp("lender"), "private_loans")


def opening(server, **body):
    return httpx.post(f"{server.url}/api/conversations", json=body)


def test_a_link_opens_its_case_and_only_its_hash_is_stored(server, lender):
    posted = lender.post(case="A-17").json()
    talk = server.open(link=posted["link"])
    assert (posted["case"], "was rejected" in talk.text) == ("A-17", True)
    assert talk.say("why")["explanation"]["features"][0] == "income"
    stored = b"".join(file.read_bytes() for file in server.home.glob("askwhy.db*"))
    assert not any(secret.encode() in stored for secret in (posted["link"][-40:], lender.key, talk.token))


def test_a_private_system_is_unknown_to_a_stranger(server, lender):
    assert opening(server, system=lender.name, case="1").status_code == 404
    assert httpx.get(f"{server.url}/api/systems/{lender.name}/cases").status_code == 404
    assert lender.name not in httpx.get(f"{server.url}/api/systems").text
    talk = server.open()
    talk.say(f"switch to {lender.name}")
    assert httpx.get(talk.url, headers=talk.headers).json()["system"] is None


OUT_OF_REACH = [
    "show me application 3",
    "why was application 3 approved",
    "compare me with application 3",
    "switch to case 3",
    "how do similar people do",
    "how many people were rejected",
    "what is the average income",
    "use lime with 2000 samples",
    "realism 1",
    "switch to the census system",
]


@pytest.mark.parametrize("introduction", ["hello", "I'm an auditor", "start over"])
def test_nothing_typed_reaches_another_case_a_statistic_or_the_options(server, lender, introduction):
    talk = server.open(link=lender.link())
    talk.say(introduction)
    for text in OUT_OF_REACH:
        assert talk.say(text)["explanation"] is None, text
        assert (talk.chart, re.search(r"\d", re.sub(r"application \w+", "", talk.text))) == (None, None), text
    told = talk.say("why")["explanation"]
    assert told["size"] > 0
    assert not {"options", "coverage", "contributions"} & {*told, *told["quality"]}
    for text in ("why", "what does income mean", "how does it work", "how accurate is it", "show the requirements"):
        talk.say(text)
        assert not re.search("typically|most often|In the records|of all|guessing|seed|400", talk.text), text


def test_a_staff_link_reaches_all_of_its_system(server, lender):
    lender.post(case="77001", values=lender.REFUSED | {"income": 21_000})
    talk = server.open(link=server.run("link", lender.name, "3", "--staff").stdout.strip())
    talk.say("how many people were rejected")
    assert "400 applicants" in talk.text
    talk.say("switch to application 77001")
    assert talk.say("why")["explanation"]["options"]["point"]["income"] == 21_000


def test_a_link_that_is_revoked_or_has_expired_closes_its_conversations(server, lender):
    revoked, expired = lender.link(), lender.link(case="old")
    talks = [server.open(link=link) for link in (revoked, expired)]
    assert server.run("revoke", revoked).returncode == 0
    with sqlite3.connect(server.home / "askwhy.db") as database:
        database.execute(
            "UPDATE links SET expires_at = '2020-01-01' "
            "WHERE case_row_id IN (SELECT id FROM cases WHERE case_id = 'old')"
        )
    assert [opening(server, link=link).status_code for link in (revoked, expired)] == [404, 404]
    assert [talk.post(text="why").status_code for talk in talks] == [404, 404]


def test_a_case_stays_with_the_version_that_decided_it(server, tmp_path):
    lender = Lender(server, tmp_path, "changing_loans")
    before = lender.link()
    lender.add(least_income=15_000)
    assert "was rejected" in server.open(link=before).text
    assert "was approved" in server.open(link=lender.link()).text


def test_a_policy_decision_is_told_in_the_operators_words_and_never_explained(server, lender):
    talk = server.open(link=lender.link(values=lender.APPROVED, decision="rejected", reasons=["You are under 18."]))
    for text in ("why", "what could I change", "what if my income were 90000", "simpler", "did my debt matter"):
        assert talk.say(text)["explanation"] is None
        assert "You are under 18." in talk.text
    assert "You are under 18." in fetch(talk.say("can I have this in writing")["messages"][0]["link"]["url"]).text


def test_a_decision_that_the_model_did_not_make_is_not_explained(server, lender):
    talk = server.open(link=lender.link(values=lender.APPROVED, decision="rejected"))
    for text in ("why", "what could I change", "can I have this in writing"):
        assert talk.say(text)["explanation"] is None
        assert ("the model answers “approved”" in talk.text, "Ask for a person" in talk.buttons) == (True, True)


@pytest.mark.parametrize(
    ("sent", "status", "cause"),
    [
        ({"values": {"income": 1}}, 422, "debt"),
        ({"values": Lender.REFUSED | {"income": "much"}}, 422, "income"),
        ({"values": Lender.REFUSED | {"income": [[1]]}}, 422, "income"),
        ({"decision": "maybe"}, 422, "approved"),
        ({"system": "german_credit"}, 401, "only for"),
        ({"staff": True}, 401, "scope “staff”"),
    ],
)
def test_a_bad_case_is_refused_with_its_cause(lender, sent, status, cause):
    response = lender.post(**sent)
    assert (response.status_code, cause in response.json()["detail"]) == (status, True)


def test_a_recorded_case_never_changes(lender):
    assert [lender.post(case="twice").status_code for _ in range(2)] == [200, 200]
    assert "already recorded" in lender.post(case="twice", values=lender.APPROVED).json()["detail"]


def test_keys_are_scoped_and_revocable(server, lender):
    key = server.run("keys", "create", "dashboard", "--scope", "metrics").stdout.strip()

    def status(path, key):
        return httpx.get(server.url + path, headers={"Authorization": f"Bearer {key}"}).status_code

    assert [status("/metrics", key), status("/api/reviews", key), status("/metrics", lender.key)] == [200, 401, 401]
    server.run("keys", "revoke", "dashboard")
    assert status("/metrics", key) == 401
    assert httpx.post(f"{server.url}/api/cases", json={}).status_code == 401


def test_a_link_is_not_opened_from_a_site_that_is_not_listed(server, lender):
    sent = {"json": {"link": lender.link()}, "headers": {"Origin": "https://elsewhere.example"}}
    assert "ASKWHY_ORIGINS" in httpx.post(f"{server.url}/api/conversations", **sent).json()["detail"]
