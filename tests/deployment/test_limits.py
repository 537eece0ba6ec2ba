"""The limits of docs/deployment.md, on a running service."""

from concurrent.futures import FIRST_COMPLETED, ThreadPoolExecutor, wait

import httpx
import psycopg
import pytest

from tests.fickle import CONTACT
from tests.running import until

PROXY = "127.0.0.2"


def served_before_refusal(send, limit):
    """The limit's window slides while it is being used up, so a few more may pass."""
    for served in range(2 * limit):
        if (response := send(served)).status_code == 429:
            assert (response.headers["Retry-After"], "wait a minute" in response.json()["detail"]) == ("60", True)
            return served
    pytest.fail("nothing was refused")


def client(pair, address, forwarded_for=None):
    headers = {"X-Forwarded-For": forwarded_for} if forwarded_for else {}
    return httpx.Client(base_url=pair.strict.url, transport=httpx.HTTPTransport(local_address=address), headers=headers)


@pytest.mark.parametrize(("length", "status"), [(2000, 200), (2001, 413)])
def test_a_message_may_have_two_thousand_characters(pair, length, status):
    assert pair.free.open("german_credit").post(text=("why " * 501)[:length]).status_code == status


@pytest.mark.parametrize("in_chunks", [False, True])
@pytest.mark.parametrize(("size", "status"), [(65_536, 200), (65_537, 413)])
def test_a_body_may_have_64_kib(pair, size, status, in_chunks):
    body, headers = b"{}".ljust(size), {"Content-Type": "application/json"}
    sent = httpx.post(
        f"{pair.free.url}/api/conversations", content=iter([body]) if in_chunks else body, headers=headers
    )
    assert sent.status_code == status


@pytest.mark.parametrize("depth", [1, 200, 900, 20_000])
def test_json_is_never_nested_deeper_than_a_routes_own_fields(pair, private, depth):
    talk, nested = pair.free.open("german_credit"), "[" * depth + "]" * depth
    for url, headers, body in (
        (f"{talk.url}/messages", talk.headers, f'{{"text": {nested}}}'),
        (f"{pair.free.url}/api/cases", private.headers, f'{{"system": "private", "values": {{"income": {nested}}}}}'),
    ):
        response = httpx.post(url, content=body, headers=headers | {"Content-Type": "application/json"})
        assert (response.status_code, len(response.json()["detail"]) < 200) == (422, True)


def test_messages_are_limited_in_each_conversation(pair, through):
    talk, other = (through(pair.free.open("german_credit")) for _ in range(2))
    assert served_before_refusal(lambda _: talk.post(button="9-9"), 20) >= 20
    assert other.post(text="what can you do?").status_code == 200


def test_requests_are_limited_for_each_address_whatever_it_claims_to_be(pair):
    with client(pair, "127.0.0.3") as sender, client(pair, "127.0.0.4") as other:

        def send(number):
            return sender.get("/api/conversations/none", headers={"X-Forwarded-For": f"192.0.2.{number}"})

        assert served_before_refusal(send, 100) >= 100
        assert other.get("/api/conversations/none").status_code == 401


@pytest.mark.parametrize(
    ("claimed", "neighbour"),
    [("198.51.100.{}, 192.0.2.1", "192.0.2.2"), ("2001:db8:0:1::{}", "2001:db8:0:2::1")],
    ids=["what the proxy saw counts", "an IPv6 /64 is one address"],
)
def test_new_conversations_are_limited_for_each_address_behind_a_trusted_proxy(pair, claimed, neighbour):
    with client(pair, PROXY) as proxy:

        def opening(address):
            return proxy.post("/api/conversations", json={"case": "1"}, headers={"X-Forwarded-For": address})

        assert served_before_refusal(lambda number: opening(claimed.format(number)), 10) >= 10
        assert opening(neighbour).status_code == 422


def test_a_conversation_ends_after_two_thousand_messages(pair, through):
    talk = through(pair.free.open("german_credit"))
    with psycopg.connect(pair.database_url) as connection:
        connection.execute("UPDATE turns SET number = 1999 WHERE conversation_id = %s", [talk.id])
    talk.say("what can you do?")
    response = talk.post(text="what can you do?")
    assert (response.status_code, "start a new one" in response.text) == (429, True)


def test_probes_are_counted_in_each_conversation_on_a_public_system(pair, through):
    talk, other = (through(pair.free.open("german_credit", "286")) for _ in range(2))
    tries = [talk.post(text=f"what if the amount were {amount}?") for amount in range(1000, 6000, 1000)]
    assert [response.status_code for response in tries] == [200, 200, 200, 429, 429]
    assert "limit on trying other values" in tries[-1].text
    assert talk.say("why?")["explanation"]["format"] == "importance"
    assert other.post(text="what if the amount were 1000?").status_code == 200


def test_probes_are_counted_for_a_link_however_many_conversations_it_opens_at_once(pair, through, private):
    link = private.link()
    talks = [through(pair.free.open(link=link)) for _ in range(6)]
    talks[0].say("what if my income were 30000?")
    talks[1].say("what if my income were 31000?")
    with ThreadPoolExecutor(6) as threads:
        statuses = list(threads.map(lambda talk: talk.post(text="what if my income were 32000?").status_code, talks))
    statuses += [talk.post(text="what if my income were 33000?").status_code for talk in talks[:2]]
    assert sorted(statuses) == [200] + [429] * 7


def test_an_answer_keeps_to_the_engines_budget(pair):
    talk = pair.free.open("adult", "7")
    talk.say("I am an auditor")
    for question in ("why?", "what could I change?", "how does the model decide?"):
        cost = talk.say(question)["explanation"]["cost"]
        assert cost["rows"] <= 150_000
        assert cost["calls"] <= 25


def test_a_model_that_overruns_gets_an_apology_with_the_contact(pair, through, fickle):
    talk = through(pair.free.open("fickle", "3"))
    with fickle.made_to("hang", 13_579):
        talk.say("what if my income were 13579?")
        assert ("something went wrong" in talk.text, CONTACT in talk.text) == (True, True)
        talk.say("what if my income were 50000?")
        assert "would be approved" in talk.text


def test_a_slow_answer_holds_up_nobody_else_and_its_own_line_is_short(pair, fickle):
    talk, other = pair.free.open("fickle", "4"), pair.free.open("fickle", "5")
    with ThreadPoolExecutor(9) as threads, fickle.made_to("hang", 24_680):
        slow = threads.submit(talk.post, text="what if my income were 24680?")
        until(fickle.calls_hung)
        behind = [threads.submit(talk.post, text="what can you do?") for _ in range(8)]
        (refused,), waiting = wait(behind, 30, FIRST_COMPLETED)
        assert (refused.result().status_code, "help@example.org" in refused.result().text) == (503, True)
        other.say("what if my income were 60000?")
        assert ("would be approved" in other.text, slow.done()) == (True, False)
    assert [one.result().status_code for one in (slow, *waiting)] == [200] * 8
