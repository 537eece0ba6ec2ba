import asyncio
import socket

import pytest

from bot.rasa_host.database import tracker_store_arguments
from bot.rasa_host.errors import DialogueUnavailable, SetupError
from bot.rasa_host.server import RasaServer
from bot.rasa_host.setup import Prepared, fetched_encoder, prepare
from bot.rasa_host.supervisor import Supervisor
from tests.running import ROOT


def test_a_failed_download_says_what_to_do_and_leaves_nothing_finished(tmp_path, monkeypatch):
    shared, home = tmp_path / "shared", tmp_path / "home"
    home.mkdir()
    (home / "rasa").symlink_to(shared)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{deaf.getsockname()[1]}")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        with pytest.raises(SetupError, match=r"could not be downloaded.*refused.*HF_ENDPOINT.*ASKWHY_ENCODER"):
            prepare(home / "rasa", print)
    assert "Traceback" not in (shared / "logs" / "encoder.log").read_text()
    assert not list(shared.rglob(".finished"))


def test_a_folder_stands_in_for_the_download_if_it_has_the_very_files(tmp_path):
    real = fetched_encoder(ROOT / ".cache" / "home" / "rasa", print, None)
    given = tmp_path / "given"
    given.mkdir()
    (given / "sentencepiece.bpe.model").symlink_to(real / "sentencepiece.bpe.model")
    with pytest.raises(SetupError, match=r"ASKWHY_ENCODER.*lacks model\.safetensors"):
        fetched_encoder(tmp_path / "rasa", pytest.fail, given)
    (given / "model.safetensors").write_text("another model")
    with pytest.raises(SetupError, match=r"given/model\.safetensors is not that of"):
        fetched_encoder(tmp_path / "rasa", pytest.fail, given)
    assert (fetched_encoder(tmp_path / "rasa", pytest.fail, real) / "model.safetensors").stat().st_size > 4e8


def test_a_home_that_is_no_folder_is_named(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(SetupError, match="ASKWHY_HOME"):
        prepare(tmp_path / "file" / "rasa", print)


def test_a_rasa_that_never_starts_is_given_up_and_takes_no_message(tmp_path):
    server = RasaServer("secret")
    supervisor = Supervisor(
        prepared=Prepared(tmp_path / "missing", tmp_path),
        url=None,
        database_url=f"sqlite:///{tmp_path}/askwhy.db",
        actions_url="http://127.0.0.1:0",
        secret="secret",
        scratch=tmp_path / "scratch",
        log=tmp_path / "rasa.log",
    )
    with pytest.raises(SetupError, match=r"failed to start 3 times.*rasa\.log"):
        asyncio.run(supervisor.run(server))
    assert not server.ready
    with pytest.raises(DialogueUnavailable):
        asyncio.run(server.send("someone", "why", {}))


def test_rasa_finds_a_relative_sqlite_file_and_waits_for_it(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    arguments = tracker_store_arguments("sqlite:///my home/askwhy.db")
    assert arguments == {"dialect": "sqlite", "db": str(tmp_path / "my home/askwhy.db"), "query": {"timeout": "10"}}


@pytest.mark.parametrize("scheme", ["postgresql+psycopg", "postgresql", "postgres"])
def test_rasa_reaches_postgresql_with_its_own_driver(scheme):
    assert tracker_store_arguments(f"{scheme}://ask:p%40ss@db.example:5433/why?sslmode=require") == {
        "dialect": "postgresql",
        "host": "db.example",
        "port": 5433,
        "db": "why",
        "username": "ask",
        "password": "p@ss",
        "query": {"sslmode": "require"},
    }
