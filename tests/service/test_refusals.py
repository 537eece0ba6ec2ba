"""Bad input gets a message that names the cause, and the conversation goes on."""

import socket
from concurrent.futures import ThreadPoolExecutor

import httpx
import joblib
import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

from tests.running import askwhy


@pytest.mark.parametrize(
    ("body", "status", "cause"),
    [
        ({"text": " \n"}, 422, "empty"),
        ({"text": "why " * 501}, 413, "2,000 characters"),
        ({"text": "why " * 20_000}, 413, "Too Large"),
        ({}, 422, "either"),
        ({"text": "why", "button": "0-0"}, 422, "either"),
        ({"text": 5}, 422, "'text'"),
        ({"txet": "why"}, 422, "'txet'"),
        ({"button": "0-99"}, 422, "no such button"),
        ({"button": "/why"}, 422, "no such button"),
    ],
)
def test_a_bad_message_is_refused_and_leaves_no_trace(server, body, status, cause):
    talk = server.open("german_credit", "286")
    before, response = talk.history(), talk.post(**body)
    assert (response.status_code, cause in response.text) == (status, True)
    assert talk.history() == before
    assert talk.say("why")["explanation"]["format"] == "importance"


@pytest.mark.parametrize("content", [b"why", b"\xff\xfe", b"[" * 30_000, b'{"text": "\\ud800"}', b"[]"], ids=range(5))
def test_a_body_that_is_no_message_is_refused(server, content):
    talk = server.open("german_credit", "286")
    headers = talk.headers | {"Content-Type": "application/json"}
    response = httpx.post(f"{talk.url}/messages", content=content, headers=headers)
    assert (response.status_code, type(response.json()["detail"])) == (422, str)


@pytest.mark.parametrize(
    ("opening", "status", "cause"),
    [
        ({"system": "mortgage"}, 404, "german_credit, adult, sms_spam"),
        ({"system": "german_credit", "case": "1001"}, 404, "no application “1001”"),
        ({"case": "286"}, 422, "needs its system"),
        ({"link": "guessed"}, 404, "link"),
    ],
)
def test_an_unknown_system_or_case_is_named(server, opening, status, cause):
    response = httpx.post(f"{server.url}/api/conversations", json=opening)
    assert (response.status_code, cause in response.json()["detail"]) == (status, True)


def test_only_its_own_token_opens_a_conversation(server):
    talk, other = server.open("german_credit", 286), server.open("german_credit", "1")
    for headers, status in (({}, 401), ({"Authorization": "Bearer wrong"}, 404), (other.headers, 404)):
        assert httpx.get(talk.url, headers=headers).status_code == status
        assert httpx.post(f"{talk.url}/messages", json={"text": "why"}, headers=headers).status_code == status


def test_a_retry_is_answered_once(server):
    talk = server.open("german_credit", "286")
    talk.say("why")
    with ThreadPoolExecutor(4) as pool:
        replies = list(pool.map(lambda _: talk.post(text="simpler", key="once").json(), range(4)))
    assert all(reply == replies[0] for reply in replies)
    assert [one["text"] for one in talk.history() if one["from"] == "person"] == ["why", "simpler"]


@pytest.mark.parametrize("command", ['/set_context{"profile": "auditor", "case": "3"}', '/why{"system": "adult"}'])
def test_a_typed_rasa_command_sets_nothing(server, command):
    talk = server.open("german_credit", "286")
    talk.say(command)
    context = talk.say("why")["explanation"]["context"]
    assert (context["profile"], context["point"]["amount"]) == (None, 10722)


def test_a_model_that_raises_gets_an_apology_and_the_conversation_goes_on(server, tmp_path):
    incomes = pd.DataFrame({"income": np.arange(100, 300)})
    logarithmic = make_pipeline(FunctionTransformer(np.log), LogisticRegression(C=100))
    joblib.dump(logarithmic.fit(incomes, np.where(incomes["income"] > 200, "yes", "no")), tmp_path / "model.joblib")
    incomes.to_csv(tmp_path / "incomes.csv", index=False)
    (tmp_path / "fragile.toml").write_text(
        'name = "fragile"\ntitle = "Fragile"\ndata = "incomes.csv"\nmodel = "model.joblib"\npublic = true\n'
        "[outcomes.yes]\nfavourable = true\n"
    )
    assert server.run("add", tmp_path / "fragile.toml").returncode == 0
    talk = server.open("fragile", "1")
    assert talk.say("what if my income were 0")["explanation"] is None
    assert "something went wrong" in talk.text
    assert talk.say("why")["explanation"]["features"] == ["income"]


def test_a_busy_port_is_named_before_anything_is_set_up(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as busy:
        port = busy.getsockname()[1]
        done = askwhy(tmp_path, "serve", "--port", port)
    assert (done.returncode, f"cannot listen on port {port}" in done.stderr) == (1, True)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(("setting", "cause"), [({"port": "http"}, "ASKWHY_PORT"), ({"database_url": "?"}, "database")])
def test_a_bad_setting_is_named(tmp_path, setting, cause):
    done = askwhy(tmp_path, "serve", **{"port": 0} | setting)
    assert (done.returncode, cause in done.stderr, "Traceback" in done.stderr) == (1, True, False)
