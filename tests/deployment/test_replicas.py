from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest

from tests.running import until


def said(talk):
    return [message["text"] for message in talk.history() if message["from"] == "person"]


def test_each_replica_goes_on_from_where_the_other_left_off(pair, through):
    talk = pair.free.open("german_credit", "286")
    first = talk.say("why?")["explanation"]
    second = through(talk).say("simpler")["explanation"]
    third = talk.say("more detail")["explanation"]
    assert (second["parent"], third["parent"]) == (first["id"], second["id"])
    assert second["size"] < first["size"]


def test_a_message_waits_for_the_one_under_way_on_the_other_replica(pair, through, fickle):
    talk = pair.free.open("fickle", "1")
    with ThreadPoolExecutor(2) as threads:
        with fickle.made_to("hang", 12_345):
            slow = threads.submit(talk.post, text="what if my income were 12345?")
            until(fickle.calls_hung)
            quick = threads.submit(through(talk).post, text="what can you do?")
            through(pair.free.open("fickle", "2")).say("what can you do?")  # as far as a quick turn gets meanwhile
            assert not quick.done()
        assert (slow.result().status_code, quick.result().status_code) == (200, 200)
    assert said(talk) == ["what if my income were 12345?", "what can you do?"]


def test_messages_sent_to_both_at_once_are_each_answered_once(pair, through):
    talk = pair.free.open("german_credit", "286")
    texts = [f"what does word{letter} mean?" for letter in "abcdef"]
    with ThreadPoolExecutor(12) as threads:
        sent = [[threads.submit(one.post, text=text, key=text) for one in (talk, through(talk))] for text in texts]
    for here, there in sent:
        assert here.result().raise_for_status().json() == there.result().raise_for_status().json()
    assert sorted(said(talk)) == texts


@pytest.mark.parametrize("service", ["gateway", "rasa"])
def test_the_compose_files_health_check_passes(pair, service):
    assert pair.free.is_healthy(service)


@pytest.mark.parametrize(("setting", "path"), [("ASKWHY_RASA_URL", "/turns"), ("ASKWHY_ACTIONS_URL", "/webhook")])
def test_rasa_and_the_actions_refuse_a_caller_without_their_secret(pair, setting, path):
    url = pair.free.variables()[setting] + path
    for headers in ({}, {"X-Askwhy-Secret": pair.strict.secret}):
        assert httpx.post(url, json={}, headers=headers).status_code == 401
