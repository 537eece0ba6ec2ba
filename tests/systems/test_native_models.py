"""Each library's own file, with the table's columns in another order than the model's."""

import sys
import tomllib

import catboost
import joblib
import lightgbm
import numpy as np
import pytest
import skops.io
import xgboost
from optbinning import BinningProcess, Scorecard
from skl2onnx import to_onnx
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import FunctionTransformer
from sklearn.utils._testing import assert_run_python_script_without_output

from actions.operations import offline_answers
from actions.systems.errors import DescriptionError
from tests.systems.workbench import ADVICE, fitted, loans

TABLE = loans(300).rename(columns={"rate": "interest rate"}).replace({"Zürich": "Bern", "Besançon": "Lyon"})
ROWS = TABLE[["income", "interest rate", "city"]]
CODED, DEFAULT = ROWS.astype({"city": "category"}), (TABLE["outcome"] == "rejected").astype(int)


def lightgbm_file(file):
    booster = lightgbm.train({"objective": "binary", "verbose": -1}, lightgbm.Dataset(CODED, DEFAULT), 15)
    joblib.dump(booster, file) if file.suffix == ".pkl" else booster.save_model(file)
    return booster.predict(CODED)


def xgboost_file(file):
    model = xgboost.XGBClassifier(n_estimators=10, enable_categorical=True).fit(CODED, DEFAULT)
    joblib.dump(model.get_booster(), file) if file.suffix == ".pkl" else model.save_model(file)
    return model.predict_proba(CODED)[:, 1]


def catboost_file(file):
    model = catboost.CatBoostClassifier(20, cat_features=["city"], verbose=0, allow_writing_files=False, thread_count=1)
    model.fit(ROWS, DEFAULT)
    joblib.dump(model, file) if file.suffix == ".pkl" else model.save_model(file)
    return model.predict_proba(ROWS)[:, 1]


def onnx_file(file):
    rows = ROWS.rename(columns={"interest rate": "interest_rate"})
    rows = rows.astype({"income": "float32", "interest_rate": "float32", "city": object})
    model = fitted(rows, features=list(rows), outcomes=DEFAULT)
    model[0].transformers[0] = (*model[0].transformers[0][:2], ["city"])
    file.write_bytes(to_onnx(model.fit(rows, DEFAULT), rows[:1]).SerializeToString())
    return model.predict_proba(rows)[:, 1]


def scorecard_file(file):
    binning = BinningProcess(list(ROWS), categorical_variables=["city"])
    rows = ROWS.astype({"city": object})
    card = Scorecard(binning, LogisticRegression()).fit(rows, DEFAULT)
    joblib.dump(card, file)
    return card.predict_proba(rows)[:, 1]


def skops_file(file):
    model = HistGradientBoostingClassifier(max_iter=10).fit(CODED, DEFAULT)
    skops.io.dump(model, file)
    return model.predict_proba(CODED)[:, 1]


FILES = [
    *((lightgbm_file, name) for name in ("m.txt", "m.pkl")),
    *((xgboost_file, name) for name in ("m.json", "m.ubj", "m.pkl")),
    *((catboost_file, name) for name in ("m.cbm", "m.pkl")),
    (onnx_file, "m.onnx"),
    (scorecard_file, "m.pkl"),
    (skops_file, "m.skops"),
]


@pytest.mark.parametrize(("save", "name"), FILES)
def test_from_a_draft_it_decides_as_in_its_own_library(bench, save, name):
    chances, draft = save(bench.folder / name), bench.folder / "loans.toml"
    TABLE[["city", "interest rate", "income", "id"]].assign(default=DEFAULT).to_csv(
        bench.folder / "loans.csv", index=False
    )
    done = bench.run("describe", bench.folder / "loans.csv", "--model", bench.folder / name, "--out", draft)
    assert done.exit_code == 0, done.stderr
    drafted = tomllib.loads(draft.read_text())
    assert (drafted["target"], drafted["outcomes"]["0"]["favourable"], len(drafted["features"])) == ("default", True, 3)
    done = bench.run("add", draft, "--sample", 0)
    assert done.exit_code == 0, done.stderr
    system = bench.catalogue().get("loans")
    assert system.model.predict_proba(system.cases)[:, 1] == pytest.approx(chances, abs=1e-5)
    assert system.population.decisions.tolist() == (chances > 0.5).astype(int).tolist()
    reasons = offline_answers.reasons(system, TABLE["id"][TABLE["income"].idxmin()])
    assert (reasons.features[0], reasons.scale) == ("income", "probability" if "onnx" in name else "score")


def test_a_pickled_booster_may_still_be_cut_into_bands(bench):
    chances = lightgbm_file(bench.folder / "m.pkl")
    bands = "[outcomes.approved]\nbelow = 0.3\nfavourable = true\n[outcomes.rejected]\nat_least = 0.3\n"
    system = bench.add(TABLE[TABLE.columns[::-1]], None, bands + ADVICE, model="m.pkl", target=None)
    assert system.population.decisions.tolist() == np.where(chances < 0.3, "approved", "rejected").tolist()
    reasons = offline_answers.reasons(system, TABLE["id"][TABLE["income"].idxmin()])
    assert (reasons.features[0], reasons.weights.iloc[0] > 0, reasons.quality["exact"]) == ("income", True, True)


def test_a_missing_library_is_named_with_its_command(bench, monkeypatch):
    lightgbm_file(bench.folder / "m.txt")
    monkeypatch.setitem(sys.modules, "lightgbm", None)
    with pytest.raises(
        DescriptionError, match=r"needs the module lightgbm\. Install it with: uv pip install .* lightgbm"
    ):
        bench.add(TABLE, model="m.txt")


def test_a_skops_file_with_a_helper_of_scikit_learns_that_runs_code_is_refused(bench):
    skops.io.dump(FunctionTransformer(assert_run_python_script_without_output), bench.folder / "m.skops")
    with pytest.raises(DescriptionError, match="could run any code"):
        bench.add(TABLE, model="m.skops")
