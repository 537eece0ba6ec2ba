import json
import os
import socket
import subprocess
from contextlib import suppress
from functools import partial
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from importlib.metadata import version
from threading import Event, Thread
from types import SimpleNamespace

import httpx
import joblib
import numpy as np
import pandas as pd
import psutil
import pytest

from actions.operations import offline_answers
from actions.systems.errors import DescriptionError, ModelUnavailable
from actions.systems.models import probes, remote
from tests.environments import python_with
from tests.running import until
from tests.systems.workbench import ADVICE, FEATURES, OUTCOMES, advised_rows

BLACK_BOX = ("predict", "predict_proba", "classes_")
MLFLOW = "mlflow-skinny==3.18.2"
SAVE = """
import joblib, mlflow.sklearn, pandas as pd
from mlflow.models import infer_signature
model, rows = joblib.load("model.joblib"), pd.read_pickle("rows.pickle")
mlflow.sklearn.save_model(
    model, "served", signature=infer_signature(rows), pip_requirements=[], pyfunc_predict_fn="predict_proba",
    serialization_format="cloudpickle",
)
"""


@pytest.fixture
def mlflow_url(tmp_path, table, model):
    """MLflow's own scoring server. It lives apart, since its requirements conflict with the project's."""
    shared = [f"{name}=={version(name)}" for name in ("scikit-learn", "pandas", "numpy", "scipy", "pyarrow")]
    python = python_with("mlflow", MLFLOW, *shared)
    joblib.dump(model, tmp_path / "model.joblib")
    table[FEATURES].astype(dict.fromkeys(FEATURES[2:], object)).to_pickle(tmp_path / "rows.pickle")
    variables = os.environ | {"PATH": f"{python.parent}:{os.environ['PATH']}", "MLFLOW_DISABLE_TELEMETRY": "true"}
    subprocess.run([python, "-c", SAVE], cwd=tmp_path, env=variables, check=True)
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = [python, "-m", "mlflow", "models", "serve", "-m", "served", "--env-manager", "local", "-p", str(port)]
    process = psutil.Popen(command, cwd=tmp_path, env=variables)

    def ready():
        assert process.poll() is None
        with suppress(httpx.TransportError):
            return httpx.get(f"http://127.0.0.1:{port}/ping").is_success

    try:
        until(ready, 300)
        yield f"http://127.0.0.1:{port}/invocations"
    finally:
        for one in [*process.children(recursive=True), process]:
            one.kill()
        process.wait()


def test_a_real_mlflow_server_is_explained_as_the_file_is(bench, table, model, mlflow_url):
    rest = f"{OUTCOMES}{ADVICE}[features.rate]\nchange = 'down'\n"
    local = bench.add(table, model, rest, name="local")
    served = bench.add(None, None, f"classes = ['approved', 'rejected']\n{rest}", model=mlflow_url)
    assert served.population.decisions.tolist() == model.predict(table[FEATURES]).tolist()
    called = local.over(lambda own: SimpleNamespace(**{name: getattr(own, name) for name in BLACK_BOX}))
    weights = [offline_answers.reasons(system, "0001").weights.to_dict() for system in (served, called)]
    assert weights[0] == pytest.approx(weights[1])
    assert set(model.predict(advised_rows(served, 1))) == {"approved"}
    with pytest.raises(DescriptionError, match="Row 5 has one in column 'income'"):
        bench.add(table.assign(income=table["income"].mask(table.index == 3)), None, rest, model=mlflow_url)


@pytest.fixture
def kserve(monkeypatch):
    """Speaks the V2 protocol, approves an income from `least`, and first goes through its `troubles`."""
    state = SimpleNamespace(least=3000, troubles=[], requests=[], over=Event(), inputs=[], retry_after=None)

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200 if self.path == "/v2/models/loans" else 404)
            self.end_headers()
            self.wfile.write(json.dumps({"name": "loans", "inputs": state.inputs}).encode())

        def do_POST(self):
            sent = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            state.requests.append(sent | {"authorization": self.headers["Authorization"]})
            trouble = state.troubles.pop(0) if state.troubles else None
            if trouble == "silence":
                state.over.wait()
                return
            first = sent["inputs"][0]
            incomes = np.reshape(first["data"], (first["shape"][0], -1))[:, 0]
            labels = np.where(incomes >= state.least, "approved", "rejected").tolist()
            output = {"name": "predict", "shape": [len(labels), 1], "datatype": "BYTES", "data": labels}
            self.send_response(trouble or 200)
            if state.retry_after:
                self.send_header("Retry-After", state.retry_after)
            self.end_headers()
            self.wfile.write(json.dumps({"error": str(sent)} if trouble else {"outputs": [output]}).encode())

        def log_message(self, *_):
            pass

    monkeypatch.setattr(remote, "FIRST_WAIT_SECONDS", 0)
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        Thread(target=server.serve_forever, args=[0.01]).start()
        state.url = f"http://127.0.0.1:{server.server_port}/v2/models/loans/infer"
        yield state
        state.over.set()
        server.shutdown()


def decide(system, income):
    return system.decide(system.record("0001") | {"income": income}).decision


def test_kserve_gets_named_columns_in_batches(bench, table, kserve):
    system = bench.add(table, None, f"{OUTCOMES}{ADVICE}[remote]\nbatch_rows = 50\n", model=kserve.url)
    first = kserve.requests[0]
    assert first["parameters"] == {"content_type": "pd"}
    assert [one["datatype"] for one in first["inputs"]] == ["INT64", "FP64", "BYTES", "BYTES", "BYTES"]
    assert {one["name"]: one["data"] for one in first["inputs"]} == table[FEATURES][:50].to_dict("list")
    assert system.population.favoured.tolist() == (table["income"] >= 3000).tolist()
    assert set(advised_rows(system)["income"]) == {3000}
    assert max(sent["inputs"][0]["shape"][0] for sent in kserve.requests) == 50


def test_kserve_gets_one_matrix_if_it_is_named(bench, kserve):
    table = pd.DataFrame({"income": [1000, 5000], "rate": [1.5, None]})
    bench.add(table, None, f"{OUTCOMES}[remote]\ntensor = 'x'\n", model=kserve.url, id=None, target=None)
    assert kserve.requests[0]["inputs"] == [
        {"name": "x", "shape": [2, 2], "datatype": "FP64", "data": [1000, 1.5, 5000, None]}
    ]


def test_the_matrix_has_the_precision_that_the_server_states(bench, kserve):
    kserve.inputs = [{"name": "x", "datatype": "FP32", "shape": [-1, 1]}]
    table = pd.DataFrame({"income": [1000, 5000]})
    system = bench.add(table, None, f"{OUTCOMES}[remote]\ntensor = 'x'\n", model=kserve.url, id=None, target=None)
    assert system.decide({"income": 4000}).favourable
    assert {sent["inputs"][0]["datatype"] for sent in kserve.requests} == {"FP32"}


def test_a_server_is_left_alone_for_as_long_as_it_asks(bench, table, kserve, monkeypatch):
    system, pauses = bench.add(table, model=kserve.url), []
    monkeypatch.setattr(remote, "Retrying", partial(remote.Retrying, sleep=pauses.append))
    kserve.troubles, kserve.retry_after = [429], "7"
    assert (decide(system, 3456), pauses) == ("approved", [7])
    kserve.troubles, kserve.retry_after = [503, 503], "Fri, 31 Dec 2100 23:59:59 GMT"
    with pytest.raises(ModelUnavailable, match="asks not to be called for"):
        decide(system, 3457)
    assert (kserve.troubles, pauses) == ([503], [7])


def test_a_passing_failure_is_tried_again(bench, table, kserve):
    system = bench.add(table, model=kserve.url)
    kserve.troubles += [503, 429]
    assert decide(system, 3456) == "approved"


@pytest.mark.parametrize(
    ("trouble", "attempts", "cause"),
    [(500, 3, "status 500"), (400, 1, "status 400"), (200, 1, "KServe V2 format"), ("silence", 3, "within 2 s")],
)
def test_a_lasting_failure_ends_and_quotes_no_case(bench, table, kserve, trouble, attempts, cause):
    system = bench.add(table, None, f"{OUTCOMES}[remote]\ntimeout = 2\n", model=kserve.url)
    decide(system, 1)
    kserve.troubles += [trouble] * 10
    with pytest.raises(ModelUnavailable, match=cause) as raised:
        decide(system, 987654)
    assert (10 - len(kserve.troubles), "987654" in str(raised.value)) == (attempts, False)


def test_a_changed_model_is_noticed_when_the_probes_are_due_and_not_at_every_call(bench, table, kserve, monkeypatch):
    monkeypatch.setattr(probes, "RECHECK_SECONDS", float("inf"))
    system = bench.add(table, model=kserve.url)
    decide(system, 1)
    before, kserve.least = len(kserve.requests), 4000
    decide(system, 2)
    assert len(kserve.requests) == before + 1
    monkeypatch.setattr(probes, "RECHECK_SECONDS", 0)
    with pytest.raises(ModelUnavailable, match="no longer answers as it did"):
        decide(system, 3)
    assert bench.add(model=kserve.url).versions.model != system.versions.model
    kserve.least = 3000
    assert decide(system, 3500) == "approved"


def test_a_token_comes_from_the_environment_and_is_not_stored(bench, table, kserve, monkeypatch):
    rest = f"{OUTCOMES}[remote]\ntoken_variable = 'LOANS_TOKEN'\n"
    with pytest.raises(DescriptionError, match="LOANS_TOKEN holds no token"):
        bench.add(table, None, rest, model=kserve.url)
    with pytest.raises(DescriptionError, match="no password"):
        bench.add(model=kserve.url.replace("//", "//ann:made-up@"))
    monkeypatch.setenv("LOANS_TOKEN", "made-up")
    bench.add(None, None, rest, model=kserve.url)
    assert {sent["authorization"] for sent in kserve.requests} == {"Bearer made-up"}
    assert not any(b"made-up" in file.read_bytes() for file in bench.home.rglob("*") if file.is_file())
