"""A model decides and scores in Askwhy as in its own library, in each of its formats, or is refused with the cause."""

import json
import sys
from functools import cache

import catboost
import joblib
import lightgbm
import numpy as np
import onnx
import pandas as pd
import pytest
import xgboost
from skl2onnx import to_onnx
from sklearn import ensemble, linear_model, neural_network, svm, tree

from actions.operations import offline_answers
from actions.systems.errors import DescriptionError, ModelChanged
from actions.systems.models.portable import formats
from explain_engine import Explainer, ExplainError
from explain_engine.reading.natives import Native
from tests.systems.families import COUNT, FAMILIES, ROWS, THREE, TWO, saved_and_reloaded

pytestmark = pytest.mark.filterwarnings("ignore")

SHUFFLED = ROWS[["tenure", "income", "debt"]]
SECOND = "[outcomes.1]\nfavourable = true\n"
QUIET = {"verbose": 0, "thread_count": 1, "allow_writing_files": False}
ONLY_CALLED = {"svc", "xgboost linear gamma", "lightgbm linear poisson"}
ONLY_CALLED |= {name for name in FAMILIES if name.startswith("statsmodels")}
ROUNDING = 1e-4
"""XGBoost and ONNX compute in single precision."""


@cache
def fitted(name):
    return FAMILIES[name].fit()


def bands(edge):
    return f"[outcomes.low]\nbelow = {edge}\n[outcomes.high]\nat_least = {edge}\nfavourable = true\n"


def added(bench, file, rest=SECOND, table=SHUFFLED):
    return bench.add(table, None, rest, model=file, id=None, target=None)


def sums(explainer, scale, rows=ROWS):
    table = explainer.shapley_table(rows[:4], rows[4:12], scale=scale)
    return (table.base + table.weights.sum(axis=1)).tolist(), table.scale


def near(values):
    return pytest.approx(values.tolist(), abs=ROUNDING)


@pytest.mark.parametrize(("name", "form"), [(name, form) for name, one in FAMILIES.items() for form in one.formats])
def test_a_saved_model_answers_as_in_its_own_library(bench, name, form):
    file, reloaded = saved_and_reloaded(fitted(name), form, bench.folder)
    own = FAMILIES[name].answers(reloaded)
    if own.decisions is None:
        edge = np.unique(own.scores.round(3))[1:3].mean()
        with pytest.raises(DescriptionError, match="cut it into bands"):
            added(bench, file)
        system = added(bench, file, bands(edge))
        decisions, scores = np.where(own.scores < edge, "low", "high"), system.model.quantities(system.cases)
    else:
        system = added(bench, file, f"[outcomes.{own.decisions.max()}]\nfavourable = true\n")
        decisions, scores = own.decisions, system.model.scores(system.cases)[:, -1]
        assert sums(system.explainer, "probability") == (near(own.scores[:4]), own.scale)
    assert len(set(decisions)) > 1
    assert system.population.decisions.tolist() == system.model.predict(system.cases).tolist() == decisions.tolist()
    assert (scores.tolist(), hasattr(system.model, "predict_proba")) == (near(own.scores), own.scale == "probability")
    is_read = not (form.startswith("onnx") or name in ONLY_CALLED)
    assert offline_answers.reasons(system, "1").quality.get("read", False) == is_read
    if is_read:
        assert sums(system.explainer, "raw")[0] == near(own.margins[:4])


@pytest.mark.parametrize("name", FAMILIES)
def test_shapley_values_add_up_to_the_librarys_score_and_to_its_margin(name):
    own, explainer = FAMILIES[name].answers(fitted(name)), Explainer(fitted(name), SHUFFLED)
    assert sums(explainer, "probability") == (near(own.scores[:4]), own.scale)
    if own.margins is not None:
        scale = own.scale if np.allclose(own.margins, own.scores) else "score"
        assert sums(explainer, "raw") == (near(own.margins[:4]), scale)


def test_the_early_stopped_models_have_trees_beyond_their_best():
    assert fitted("xgboost stopped").best_iteration + 10 < fitted("xgboost stopped").get_booster().num_boosted_rounds()
    assert max(fitted("lightgbm stopped").best_iteration_, fitted("catboost stopped").tree_count_) < 30


def test_bands_on_an_early_stopped_classifiers_file_cut_its_probability(bench):
    file, reloaded = saved_and_reloaded(fitted("xgboost stopped"), "json", bench.folder)
    system = added(bench, file, bands(0.3))
    assert system.population.favoured.tolist() == (reloaded.predict_proba(ROWS)[:, 1] >= 0.3).tolist()


def test_a_setting_stands_for_the_missing_value_that_xgboosts_file_loses(bench):
    rows = ROWS.assign(debt=ROWS["debt"].mask(ROWS["debt"] > 0.5, -999))
    model = xgboost.XGBClassifier(n_estimators=6, missing=-999, n_jobs=1).fit(rows, TWO)
    model.save_model(bench.folder / "model.json")
    description = bench.write(rows, None, SECOND, model="model.json", id=None, target=None)
    assert "model_missing" in bench.run("add", description, "--sample", 0).stdout
    system = added(bench, "model.json", f"model_missing = -999\n{SECOND}", rows)
    assert system.model.predict_proba(system.cases) == pytest.approx(model.predict_proba(rows))


@pytest.mark.parametrize("form", ["txt", "joblib"])
def test_lightgbm_gets_its_ordered_categories(bench, form):
    rows = ROWS.assign(
        children=THREE.sample(frac=1, random_state=0).to_numpy(),
        term=pd.cut(ROWS["debt"], [-9, -0.5, 0.5, 9], labels=[36, 12, 24]),
        city=pd.Categorical(np.where(ROWS["tenure"] > 0, "Bern", "Lyon")),
        grade=pd.cut(ROWS["income"], [-9, -0.5, 0.5, 9], labels=["low", "mid", "high"]),
    ).drop(columns=["income", "debt"])
    model = lightgbm.LGBMClassifier(n_estimators=6, n_jobs=1, verbose=-1).fit(rows, TWO)
    system = added(bench, saved_and_reloaded(model, form, bench.folder)[0], table=rows[rows.columns[::-1]])
    assert system.model.predict_proba(system.cases) == pytest.approx(model.predict_proba(rows))


class Foreign:
    """Keeps its columns' names as several libraries do, and takes them by position."""

    def __init__(self, attribute):
        setattr(self, attribute, list(ROWS))

    def predict(self, rows):
        return np.asarray(rows) @ [1.0, -2.0, 0.0]


@pytest.mark.parametrize("attribute", ["feature_names_in_", "feature_names_", "feature_name_", "feature_names"])
def test_an_estimator_of_another_library_gets_its_columns_in_its_own_order(bench, attribute):
    own = Foreign(attribute).predict(ROWS)
    joblib.dump(Foreign(attribute), bench.folder / "model.joblib")
    system = added(bench, "model.joblib", bands(0))
    assert system.model.quantities(system.cases).tolist() == near(own)
    assert sums(Explainer(Foreign(attribute), SHUFFLED), "raw") == (near(own[:4]), "value")


@pytest.mark.parametrize(
    "model",
    [
        ensemble.RandomForestClassifier(2),
        tree.DecisionTreeRegressor(),
        linear_model.LinearRegression(),
        linear_model.RidgeClassifier(),
        neural_network.MLPClassifier(2, max_iter=2),
        xgboost.XGBClassifier(n_estimators=2, n_jobs=1),
        catboost.CatBoostClassifier(2, loss_function="MultiLogloss", **QUIET),
    ],
    ids=lambda model: type(model).__name__,
)
def test_a_model_with_two_targets_is_refused(bench, model):
    model.fit(ROWS, np.column_stack([TWO, 1 - TWO]))
    with pytest.raises(ExplainError, match="Of several targets, explain one"):
        Explainer(model, ROWS).shapley_table(ROWS[:2])
    with pytest.raises(DescriptionError, match="A system has one: write a function"):
        added(bench, saved_and_reloaded(model, "joblib", bench.folder)[0])


def test_a_json_file_of_another_library_is_named(bench):
    fitted("catboost").save_model(str(bench.folder / "model.json"), format="json")
    with pytest.raises(DescriptionError, match=r"is CatBoost's JSON export.*model\.cbm"):
        added(bench, "model.json")
    (bench.folder / "model.json").write_text(json.dumps(fitted("lightgbm").booster_.dump_model()))
    with pytest.raises(DescriptionError, match="is LightGBM's JSON dump"):
        added(bench, "model.json")


def test_bands_are_not_cut_from_the_log_odds_of_a_catboost_classifier(bench):
    with pytest.raises(DescriptionError, match="A classifier has `cutoff`"):
        added(bench, saved_and_reloaded(fitted("catboost"), "cbm", bench.folder)[0], bands(0.3))


class Backward(linear_model.LogisticRegression):
    def predict_proba(self, rows):
        return super().predict_proba(rows)[:, ::-1]


def test_scores_that_contradict_the_labels_or_are_no_probabilities_are_refused(bench):
    joblib.dump(Backward().fit(ROWS, TWO), bench.folder / "model.joblib")
    with pytest.raises(DescriptionError, match="score for 0 is lower where it gives that label"):
        added(bench, "model.joblib")
    exported = to_onnx(fitted("boosting stopped"), ROWS.to_numpy("float32"), options={"raw_scores": True})
    onnx.save(exported, bench.folder / "model.onnx")
    with pytest.raises(DescriptionError, match="what it gives as probabilities runs from -"):
        added(bench, "model.onnx", table=ROWS)


def test_a_stored_version_whose_margins_passed_for_probabilities_is_explained_by_margins(bench, monkeypatch):
    model = svm.LinearSVC().fit(ROWS, TWO)
    joblib.dump(model, bench.folder / "model.joblib")

    def mistaken(loaded, classify):
        made = Native(loaded, list(ROWS), 3)
        scores = lambda rows: loaded.decision_function(rows) / 100 + 0.5  # noqa: E731
        return made.as_classifier([0, 1], scores, are_probabilities=True)

    with monkeypatch.context() as earlier:
        earlier.setattr(formats, "as_estimator", mistaken)
        assert hasattr(added(bench, "model.joblib").model, "predict_proba")
    assert sums(bench.catalogue().get("loans").explainer, "raw") == (near(model.decision_function(ROWS[:4])), "score")


def test_a_stored_version_that_now_decides_otherwise_keeps_its_record_and_explains_nothing(bench, monkeypatch):
    file, reloaded = saved_and_reloaded(fitted("xgboost stopped"), "json", bench.folder)
    with monkeypatch.context() as earlier:
        earlier.setattr(formats, "_xgboost", lambda content, *_: xgboost.Booster(model_file=bytearray(content)))
        stored = added(bench, file)
    opened = bench.catalogue().get("loans")
    assert opened.population.decisions.tolist() == stored.population.decisions.tolist()
    with pytest.raises(ModelChanged, match="Run `askwhy add` on its description again"):
        opened.decide(opened.record("1"))
    assert added(bench, file).population.decisions.tolist() == reloaded.predict(ROWS).tolist()


def test_a_regressor_in_a_process_of_its_own_is_still_one(bench):
    joblib.dump(tree.DecisionTreeRegressor().fit(ROWS, COUNT), bench.folder / "model.joblib")
    with pytest.raises(DescriptionError, match="gives a number"):
        bench.add(ROWS, None, SECOND, id=None, target=None, model_python=sys.executable)
