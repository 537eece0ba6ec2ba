"""Models that run in a process of their own."""

import gc
import json
import shutil
import subprocess
import sys

import joblib
import psutil
import pytest
import sklearn

from actions.operations import offline_answers
from actions.operations.checking import check_system
from actions.systems.errors import DescriptionError, ModelUnavailable
from actions.systems.models import environments, process
from tests.environments import python_with
from tests.systems.workbench import ADVICE, OUTCOMES, Workbench

FIT = """
import json, joblib, numpy, pandas as pd
from sklearn.compose import make_column_transformer
from sklearn.ensemble import RandomForestClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder
assert numpy.__version__ < "2"
table = pd.read_csv("loans.csv")
rows = table[["income", "rate", "city"]]
columns = make_column_transformer((OneHotEncoder(handle_unknown="ignore"), ["city"]), remainder="passthrough")
model = make_pipeline(columns, RandomForestClassifier(8, random_state=0)).fit(rows, table["outcome"])
joblib.dump(model, "model.joblib", compress=3)
print(json.dumps(model.predict_proba(rows)[:, 0].tolist()))
"""
MOODY = """
import os, pathlib, time

def decide(rows):
    print("a line that must not get among the replies")
    mood = pathlib.Path(__file__).with_name("mood")
    if mood.exists():
        {"crash": os.abort, "hang": lambda: time.sleep(600), "raise": lambda: 1 / 0}[mood.read_text()]()
    return (rows["income"] >= 3000).map({True: "approved", False: "rejected"})
"""


def test_a_model_of_scikit_learn_1_3_on_numpy_1_runs_in_a_named_environment_or_one_that_is_made(bench, table):
    python = python_with("sklearn13", "scikit-learn==1.3.2", "numpy<2", "pandas<2.1")
    table.to_csv(bench.folder / "loans.csv", index=False)
    chances = json.loads(subprocess.run([python, "-c", FIT], cwd=bench.folder, capture_output=True, check=True).stdout)
    named = bench.add(None, None, OUTCOMES + ADVICE, model_python=python, name="named")
    assert bench.run("add", bench.write(None, None, OUTCOMES + ADVICE), "--sample", 1).exit_code == 0
    shutil.rmtree(bench.catalogue().environments)  # as after an upgrade of Askwhy, where a stored model has none yet
    for system in (named, bench.catalogue().get("loans")):
        assert system.model.predict_proba(system.cases)[:, 0].tolist() == pytest.approx(chances)
        assert offline_answers.reasons(system, "0001").quality["exact"]
    assert [one.name for one in bench.catalogue().environments.glob("*/")] == ["scikit-learn-1.3.2"]


def test_a_model_of_another_patch_release_needs_no_environment(bench, table, model, monkeypatch):
    with monkeypatch.context() as other:
        other.setattr(sklearn.base, "__version__", f"{sklearn.__version__.rpartition('.')[0]}.77")
        joblib.dump(model, bench.folder / "model.joblib")
    assert bench.add(table).population.decisions.tolist() == model.predict(table).tolist()


def test_an_environment_that_cannot_be_had_is_explained(bench, table, model, monkeypatch):
    with monkeypatch.context() as other:
        other.setattr(sklearn.base, "__version__", "1.2.77")
        joblib.dump(model, bench.folder / "model.joblib")
    with pytest.raises(DescriptionError, match=r"(?s)saved by scikit-learn 1\.2\.77.*model_python"):
        check_system(bench.write(table), bench.folder / "environments")
    with pytest.raises(DescriptionError, match="model_python: there is no program"):
        bench.add(model_python="venv/bin/python")


def test_an_environment_gets_pyarrow_and_trusts_the_systems_certificates(tmp_path, monkeypatch):
    uv = tmp_path / "uv"
    uv.write_text('#!/bin/sh\n[ "$2" = venv ] && exit 0\necho "certificates: $UV_SYSTEM_CERTS ${10}" >&2\nexit 1\n')
    uv.chmod(0o700)
    monkeypatch.setattr(environments, "find_uv_bin", lambda: uv)
    monkeypatch.delenv("UV_SYSTEM_CERTS", raising=False)
    with pytest.raises(DescriptionError, match="certificates: true pyarrow"):
        environments.environment_for("1.8.0", [], tmp_path)


def test_each_system_has_its_own_helpers_whatever_they_are_called(tmp_path, table):
    for least, helper in ((2000, "prep"), (4000, "prep"), (3000, "actions")):
        (bench := Workbench(tmp_path / str(least))).folder.mkdir()
        (bench.folder / f"{helper}.py").write_text(
            "class Rule:\n    def predict(self, rows):\n"
            f"        return (rows['income'] >= {least}).map({{True: 'approved', False: 'rejected'}})\n"
        )
        save = f"import pickle, {helper}; pickle.dump({helper}.Rule(), open('model.joblib', 'wb'))"
        subprocess.run([sys.executable, "-c", save], cwd=bench.folder, check=True)
        system = bench.catalogue().register(check_system(bench.write(table)))
        assert system.population.favoured.tolist() == (table["income"] >= least).tolist()
    assert "prep" not in sys.modules


def test_a_crash_or_a_hang_fails_one_call_and_the_process_ends_with_its_system(bench, table, monkeypatch):
    (bench.folder / "moody.py").write_text(MOODY)
    before = set(psutil.Process().children())
    system = check_system(bench.write(table, model="moody:decide", model_python=sys.executable)).system
    monkeypatch.setattr(process, "CALL_SECONDS", 1)
    troubles = {"crash": "ended with status -6", "hang": "did not answer within 1 s", "raise": "ZeroDivisionError"}
    for mood, told in troubles.items():
        (bench.folder / "mood").write_text(mood)
        with pytest.raises((ModelUnavailable, process.ModelRaised), match=told):
            system.model.predict(system.cases)
        (bench.folder / "mood").unlink()
        assert system.model.predict(system.cases).tolist() == system.population.decisions.tolist()
    (started,) = set(psutil.Process().children()) - before
    del system
    gc.collect()
    assert not started.is_running()
