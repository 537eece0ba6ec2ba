"""What an operator gets who sets nothing: who can read the home, and what strangers are offered."""

import os
import stat

import pytest
from fastapi.testclient import TestClient

from bot.gateway.app import public_app
from bot.gateway.conversation_routes import conversation_routes
from bot.gateway.demo_routes import demo_routes
from bot.settings import Settings
from tests.cases.operator import Operator
from tests.running import with_demos
from tests.systems.workbench import Workbench, fitted, loans
from tests.without_rasa import Askwhy

DEMOS = ["german_credit", "adult", "sms_spam"]


def mode(path):
    return stat.S_IMODE(path.stat().st_mode)


@pytest.fixture
def bench(tmp_path):
    usual = os.umask(0o022)
    yield Workbench(tmp_path)
    os.umask(usual)


@pytest.mark.parametrize("exists", [False, True])
@pytest.mark.parametrize("command", ["add", "keys list", "explain loans 1"])
def test_the_home_is_private_whichever_command_comes_first(bench, command, exists):
    if exists:
        bench.home.mkdir(0o755)
    bench.run(*command.split(), *([bench.write(loans(), fitted(loans())), "--sample", 0] if command == "add" else []))
    assert mode(bench.home) == 0o700


def test_a_shared_folder_stays_shared_and_the_database_in_it_is_private(bench):
    bench.folder.chmod(0o1777)
    Settings(home=bench.folder).store().open_conversation()
    assert mode(bench.folder) == 0o1777
    assert {file.name: mode(file) for file in bench.folder.iterdir()} == {
        f"askwhy.db{end}": 0o600 for end in ("", "-wal", "-shm", "-turns")
    }


def client_of(askwhy):
    routes = [conversation_routes(askwhy.conversations, []), demo_routes(askwhy.conversations.services)]
    return TestClient(public_app(routes, askwhy.conversations.turns.metrics, Settings()))


def offered(client):
    return [one["name"] for one in client.get("/api/systems").json()["systems"]]


def test_the_demos_give_way_to_an_own_system_and_their_stored_conversations_go_on(tmp_path):
    askwhy = Askwhy(with_demos(tmp_path / "home"), demos=None)
    client, demo = client_of(askwhy), {"system": "german_credit", "case": "286"}
    assert offered(client) == DEMOS
    opened = client.post("/api/conversations", json=demo).json()

    Operator(tmp_path).add()
    assert (offered(client), offered(client_of(Askwhy(tmp_path / "home", demos=True)))) == ([], DEMOS)
    assert client.post("/api/conversations", json=demo).status_code == 404
    assert client.get("/api/systems/german_credit/cases").status_code == 404

    own, client.headers["Authorization"] = f"/api/conversations/{opened['id']}", f"Bearer {opened['token']}"
    assert client.get(f"{own}/case").json()["case"]["id"] == "286"
    askwhy.rasa.labels = ["show_case"]
    assert "10,722 DM" in client.post(f"{own}/messages", json={"text": "show my details"}).text


@pytest.mark.parametrize(("text", "intent"), [("I want a person", "contest"), ("delete my data", "erase_me")])
def test_without_a_public_system_a_stranger_cannot_reach_the_queue(tmp_path, text, intent):
    Operator(tmp_path).add()
    askwhy = Askwhy(tmp_path / "home", demos=None)
    stranger = askwhy.open()
    stranger.say(text, intent)
    assert "link" in stranger.text
    stranger.say("yes", "affirm")
    assert askwhy.store.reviews.open() == []
