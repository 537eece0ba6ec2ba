"""KServe's format, against a real MLServer with scikit-learn's runtime."""

import json
import os
import subprocess
from contextlib import suppress

import httpx
import pandas as pd
import psutil
import pytest

from actions.operations.checking import check_system
from tests.environments import python_with
from tests.postgres import free_port
from tests.running import until
from tests.systems.workbench import ADVICE, OUTCOMES, loans

FIT = """
import joblib, pandas as pd
from sklearn.compose import make_column_transformer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
table = pd.read_csv("loans.csv", dtype={"id": str})
columns = make_column_transformer((OneHotEncoder(handle_unknown="ignore"), ["city"]), remainder=StandardScaler())
# JSON has no NaN, so a blank text reaches a served model as None.
rows = table[["income", "rate"]].assign(city=table["city"].where(table["city"].notna(), None))
model = make_pipeline(columns, LogisticRegression()).fit(rows, table["outcome"])
joblib.dump(model, "model.joblib")
table.assign(said=model.predict(rows), chance=model.predict_proba(rows)[:, 0]).to_csv("answers.csv", index=False)
"""


@pytest.fixture
def served(tmp_path):
    python = python_with("mlserver", "mlserver==1.7.1", "mlserver-sklearn==1.7.1", "pandas<3", "uvloop<0.22")
    table = loans()[["id", "income", "rate", "city", "outcome"]]
    table.assign(city=table["city"].mask(table.index % 9 == 4)).to_csv(tmp_path / "loans.csv", index=False)
    subprocess.run([python, "-c", FIT], cwd=tmp_path, check=True)
    port = free_port()
    settings = {"host": "127.0.0.1", "http_port": port, "grpc_port": free_port(), "metrics_endpoint": None}
    model = {"name": "loans", "implementation": "mlserver_sklearn.SKLearnModel", "parameters": {"uri": "model.joblib"}}
    (tmp_path / "settings.json").write_text(json.dumps(settings | {"parallel_workers": 0, "debug": False}))
    (tmp_path / "model-settings.json").write_text(json.dumps(model))
    variables = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    process = psutil.Popen([python.with_name("mlserver"), "start", "."], cwd=tmp_path, env=variables)
    url = f"http://127.0.0.1:{port}/v2/models/loans"

    def ready():
        assert process.poll() is None
        with suppress(httpx.TransportError):
            return httpx.get(f"{url}/ready").is_success

    try:
        until(ready, 300)
        yield f"{url}/infer"
    finally:
        process.kill()
        process.wait()


def test_it_is_asked_for_probabilities_and_a_row_scores_alone_as_in_a_batch(bench, served):
    candidate = check_system(bench.write(None, None, OUTCOMES + ADVICE, model=served))
    system, own = candidate.system, pd.read_csv(bench.folder / "answers.csv", dtype={"id": str}).set_index("id")
    assert "The server is asked for predict_proba." in candidate.notes
    assert system.population.decisions.tolist() == own["said"].tolist()
    assert system.decide(system.record("0001")).chances["approved"] == pytest.approx(own["chance"]["0001"])
    in_a_batch = system.model.predict_proba(system.cases)[4, 0]
    assert (system.record("0005")["city"], system.decide(system.record("0005")).chances["approved"]) == (
        None,
        pytest.approx(in_a_batch),
    )
