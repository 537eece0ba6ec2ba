"""bot/rasa_project as a Rasa developer uses it."""

import json
import shutil
import subprocess
import sys

import yaml

from bot.rasa_host.setup import PROJECT, link_encoder, training_files
from tests.running import environment, new_home


def test_rasa_predicts_every_step_of_the_test_stories(tmp_path):
    command = [sys.executable, "-m", "bot.rasa_host", "test"]
    done = subprocess.run(command, env=environment(new_home(tmp_path)), capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    # Rasa also succeeds when it finds no story, or cannot load the model.
    written = sum(len(yaml.safe_load(path.read_text())["stories"]) for path in (PROJECT / "tests").rglob("*.yml"))
    report = json.loads((tmp_path / "rasa-results" / "story_report.json").read_text())
    assert report["conversation_accuracy"]["correct"] >= written > 0


def test_neither_test_stories_nor_the_encoder_cause_training(tmp_path):
    project = shutil.copytree(PROJECT, tmp_path / "project", ignore=shutil.ignore_patterns("encoder"))
    before = training_files(project)
    (tmp_path / "downloaded").mkdir()
    link_encoder(project, tmp_path / "downloaded")
    (project / "encoder" / "config.yml").write_text("layers: 6")
    (project / "tests" / "test_more.yml").write_text("stories: []")
    assert training_files(project) == before
    (project / "data" / "more.yml").write_text("stories: []")
    assert training_files(project).keys() - before.keys() == {"data/more.yml"}
