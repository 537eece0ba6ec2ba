"""What the files for containers and the settings promise, as far as it can be seen without a Docker engine."""

import re
import shutil
import subprocess
from pathlib import PurePosixPath

import pytest

from bot.settings import Settings
from tests.compose import services
from tests.running import ROOT, askwhy, new_home

APART = {"rasa_url": "http://127.0.0.1:5005", "actions_url": "http://127.0.0.1:5055", "rasa_secret": "s" * 16}


def test_only_the_gateway_is_published_or_reaches_the_outside():
    assert [name for name, service in services().items() if "ports" in service] == ["gateway"]
    assert [name for name, service in services().items() if "outside" in service["networks"]] == ["gateway"]


def test_every_service_is_checked_and_restarted():
    assert {(service["restart"], "test" in service["healthcheck"]) for service in services().values()} == {
        ("unless-stopped", True)
    }


def test_no_secret_has_a_default():
    given = [one for service in services().values() for one in service["environment"].items()]
    secrets = [value for name, value in given if re.search("SECRET|PASSWORD", name)]
    required = {re.fullmatch(r"\$\{(\w+):\?.*}", value)[1] for value in secrets}
    assert required == {"POSTGRES_PASSWORD", "ASKWHY_RASA_SECRET"}
    assert {f"{name}=" for name in required} <= set((ROOT / ".env.example").read_text().splitlines())


def test_the_image_is_not_root_and_no_volume_hides_its_rasa():
    dockerfile = (ROOT / "Dockerfile").read_text()
    assert re.findall(r"(?m)^USER (\d+)", dockerfile) == ["10001"]
    prepared = PurePosixPath(re.search(r"ASKWHY_RASA_HOME=(\S+)", dockerfile)[1])
    mounts = [volume.split(":")[1] for service in services().values() for volume in service.get("volumes", [])]
    assert not any(prepared.is_relative_to(mount) for mount in mounts)


def test_the_final_image_has_the_openmp_library_that_lightgbm_needs():
    _, base, _build, final = re.split(r"(?m)^FROM ", (ROOT / "Dockerfile").read_text())
    assert final.startswith("base\n")
    assert re.search(r"apt-get install .*\blibgomp1\b", base)


@pytest.mark.skipif(not shutil.which("docker-compose"), reason="docker-compose is not installed")
def test_compose_takes_the_file_only_with_its_secrets(tmp_path):
    shutil.copy(ROOT / "docker-compose.yml", tmp_path)
    example = (ROOT / ".env.example").read_text()
    for dot_env, is_taken in ((example, False), (re.sub(r"(?m)=$", "=filled-in", example), True)):
        (tmp_path / ".env").write_text(dot_env)
        done = subprocess.run(["docker-compose", "config", "--quiet"], cwd=tmp_path, capture_output=True, text=True)
        assert (done.returncode == 0) == is_taken, done.stderr


def test_what_is_prepared_once_needs_no_network_again(tmp_path, monkeypatch):
    folder = new_home(tmp_path) / "rasa"
    assert askwhy(tmp_path, "prepare").returncode == 0
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    monkeypatch.setenv("UV_OFFLINE", "1")
    done = askwhy(tmp_path / "another", "prepare", rasa_home=folder)
    assert (done.returncode, done.stderr, (tmp_path / "another").exists()) == (0, "", False)


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({}, "needs ASKWHY_RASA_URL"),
        (APART | {"rasa_secret": ""}, "ASKWHY_RASA_SECRET"),
        (APART | {"rasa_secret": "too short"}, "ASKWHY_RASA_SECRET"),
        (APART | {"actions_url": ""}, "ASKWHY_ACTIONS_URL"),
        (APART | {"rasa_url": "127.0.0.1"}, "ASKWHY_RASA_URL"),
    ],
)
def test_rasa_does_not_run_apart_without_both_addresses_and_a_secret(tmp_path, settings, cause):
    done = askwhy(tmp_path, "rasa", **settings)
    assert (done.returncode, cause in done.stderr, "Traceback" in done.stderr) == (1, True, False)


def test_every_setting_is_documented():
    documented = set(re.findall(r"`ASKWHY_(\w+)`", (ROOT / "docs" / "deployment.md").read_text()))
    assert {name.upper() for name in Settings.model_fields} - documented == set()
