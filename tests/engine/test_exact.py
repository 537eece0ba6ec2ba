"""Exact Shapley values, against Shapley's formula over every coalition."""

from itertools import product
from math import comb

import catboost
import lightgbm
import numpy as np
import pandas as pd
import pytest
import xgboost
from interpret.glassbox import ExplainableBoostingClassifier, ExplainableBoostingRegressor
from sklearn import ensemble, linear_model, tree
from sklearn.calibration import CalibratedClassifierCV
from sklearn.compose import make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.model_selection import GridSearchCV
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, OneHotEncoder, PolynomialFeatures, StandardScaler

from explain_engine import Explainer, ExplainError

RNG = np.random.default_rng(0)
DATA = pd.DataFrame(
    {
        "pay": RNG.integers(0, 90, 400),
        "ratio": np.where(RNG.random(400) < 0.15, np.nan, RNG.normal(size=400).round(1)),
        "city": pd.Categorical(RNG.choice(list("abcdef"), 400)),
        "age": RNG.uniform(18, 80, 400).astype("float32"),
    }
)
MERIT = (
    DATA["pay"] / 30 * DATA["city"].isin(list("adf"))
    + DATA["ratio"].fillna(-1)
    + DATA["age"] / 40
    + RNG.normal(size=400)
)
TWO, THREE = (MERIT > 2).astype(int), pd.qcut(MERIT, 3, labels=False)
BACKGROUND, ROWS = DATA[:15], DATA[100:106]
QUIET = {"verbose": 0, "allow_writing_files": False, "thread_count": 1, "cat_features": ["city"]}
UNEVEN = {"cat_features": None, "grow_policy": "Depthwise"}
SMALL_EBM = {"outer_bags": 1, "max_rounds": 30, "interactions": 2, "max_interaction_bins": 8, "n_jobs": 1}


def piped(estimator, *more, sparse=False):
    numbers = make_pipeline(SimpleImputer(add_indicator=True), StandardScaler())
    columns = make_column_transformer((OneHotEncoder(), ["city"]), remainder=numbers, sparse_threshold=float(sparse))
    return make_pipeline(columns, *more, estimator)


def boosted(kind, **more):
    return kind(n_estimators=12, **more)


def forests():
    return [("a", boosted(ensemble.RandomForestClassifier)), ("b", boosted(ensemble.ExtraTreesClassifier))]


MODELS = {
    "tree": (lambda: piped(tree.DecisionTreeClassifier()), TWO, "predict_proba"),
    "forest": (lambda: piped(boosted(ensemble.RandomForestClassifier), sparse=True), THREE, "predict_proba"),
    "extra trees": (lambda: piped(boosted(ensemble.ExtraTreesRegressor)), MERIT, "predict"),
    "boosting": (lambda: piped(boosted(ensemble.GradientBoostingClassifier)), THREE, "decision_function"),
    "histograms": (lambda: ensemble.HistGradientBoostingClassifier(max_iter=12), TWO, "decision_function"),
    "linear": (lambda: piped(linear_model.LogisticRegression()), TWO, "decision_function"),
    "searched": (lambda: GridSearchCV(piped(linear_model.Ridge()), {"ridge__alpha": [1]}), MERIT, "predict"),
    "lightgbm": (
        lambda: boosted(lightgbm.LGBMClassifier, verbose=-1, min_data_per_group=5),
        THREE,
        {"raw_score": True},
    ),
    "lightgbm zeros": (lambda: boosted(lightgbm.LGBMRegressor, verbose=-1, zero_as_missing=True), MERIT, "predict"),
    "xgboost": (lambda: boosted(xgboost.XGBClassifier, enable_categorical=True), TWO, {"output_margin": True}),
    "xgboost grades": (lambda: boosted(xgboost.XGBClassifier, enable_categorical=True), THREE, {"output_margin": True}),
    "catboost": (lambda: boosted(catboost.CatBoostClassifier, **QUIET), TWO, {"prediction_type": "RawFormulaVal"}),
    "catboost regressor": (lambda: boosted(catboost.CatBoostRegressor, **QUIET), MERIT, "predict"),
    "depthwise": (
        lambda: piped(boosted(catboost.CatBoostClassifier, **QUIET | UNEVEN)),
        THREE,
        {"prediction_type": "RawFormulaVal"},
    ),
    "dart": (
        lambda: boosted(xgboost.XGBRegressor, enable_categorical=True, booster="dart", rate_drop=0.3),
        MERIT,
        "predict",
    ),
    "votes": (
        lambda: piped(ensemble.VotingClassifier(forests(), voting="soft", weights=[1, 3])),
        THREE,
        "predict_proba",
    ),
    "mean": (
        lambda: ensemble.VotingRegressor([("a", MODELS["extra trees"][0]()), ("b", MODELS["lightgbm zeros"][0]())]),
        MERIT,
        "predict",
    ),
    "calibrated": (lambda: CalibratedClassifierCV(MODELS["histograms"][0](), cv=2, ensemble=False), TWO, "log-odds"),
    "ebm": (lambda: ExplainableBoostingClassifier(**SMALL_EBM), TWO, "decision_function"),
    "ebm regressor": (lambda: ExplainableBoostingRegressor(**SMALL_EBM), MERIT, "predict"),
}


def enumerated(score, rows=ROWS, background=BACKGROUND):
    width = rows.shape[1]
    coalitions = np.array(list(product((False, True), repeat=width)))
    own, joined, theirs = np.indices((len(rows), len(coalitions), len(background))).reshape(3, -1)
    both = pd.concat([rows, background])
    mixed = {
        name: both[name].array.take(np.where(coalitions[joined, j], own, len(rows) + theirs))
        for j, name in enumerate(rows)
    }
    worth = np.asarray(score(pd.DataFrame(mixed))).reshape(len(rows), len(coalitions), -1).mean(axis=2)
    values = np.zeros(rows.shape)
    for j in range(width):
        for at in np.flatnonzero(~coalitions[:, j]):
            share = 1 / (width * comb(width - 1, coalitions[at].sum()))
            values[:, j] += share * (worth[:, at + 2 ** (width - 1 - j)] - worth[:, at])
    return values


def margin_toward_the_first(model, method):
    def score(rows):
        if method == "log-odds":
            return np.log(np.divide(*model.predict_proba(rows).T))
        given = model.predict(rows, **method) if isinstance(method, dict) else getattr(model, method)(rows)
        return given[:, 0] if given.ndim > 1 else given if method == "predict" else -given

    return score


@pytest.mark.parametrize("name", MODELS)
def test_values_are_those_of_enumeration_for_few_rows_and_for_many(name):
    make, outcomes, method = MODELS[name]
    model = make().fit(DATA, outcomes)
    explainer, score = Explainer(model, DATA, None if outcomes is MERIT else 0), margin_toward_the_first(model, method)
    few, many = (explainer.shapley_table(rows, BACKGROUND, scale="raw") for rows in (ROWS, DATA))
    assert (few.exact, dict(few.notes), list(few.weights), few.base) == (
        True,
        {},
        list(DATA),
        pytest.approx(score(BACKGROUND).mean(), abs=1e-6),
    )
    tolerance = 1e-5 if "xgboost" in name or name == "dart" else 1e-9
    for weights in (few.weights, many.weights.loc[ROWS.index]):
        np.testing.assert_allclose(weights, enumerated(score), atol=tolerance)


def test_one_row_is_exact_on_the_scale_asked_for_and_no_seed_has_a_say():
    forest, booster = (MODELS[name][0]().fit(DATA, TWO) for name in ("forest", "histograms"))
    first, second = (Explainer(forest, DATA, 1, seed).shapley(ROWS[:1]) for seed in (0, 1))
    assert (first.weights.equals(second.weights), first.quality["exact"], first.scale) == (True, True, "probability")
    scales = [Explainer(booster, DATA, 1, prefer_exact=wish).shapley(ROWS[:1]).scale for wish in (False, True)]
    assert scales == ["probability", "score"]


def test_a_level_that_the_background_lacks_is_still_its_own_features():
    model, background = MODELS["forest"][0]().fit(DATA, TWO), DATA.query("city == 'a' and ratio == ratio")[:8]
    table = Explainer(model, DATA, 1).shapley_table(DATA[:20], background)
    expected = enumerated(lambda rows: model.predict_proba(rows)[:, 1], DATA[:20], background)
    np.testing.assert_allclose(table.weights, expected, atol=1e-9)


class Overriding(tree.DecisionTreeRegressor):
    def predict(self, rows):
        return super().predict(rows) + (rows[:, 0] > 0)


@pytest.mark.parametrize(
    ("model", "outcomes", "why"),
    [
        (piped(linear_model.LogisticRegression(max_iter=500), PolynomialFeatures()), TWO, "made of several features"),
        (piped(linear_model.Ridge(), PolynomialFeatures()), MERIT, "made of several features"),
        (CalibratedClassifierCV(piped(tree.DecisionTreeClassifier(max_depth=4)), method="isotonic"), TWO, "raw"),
        (piped(KNeighborsClassifier()), TWO, "neither trees nor linear"),
        (piped(Overriding(max_depth=3)), MERIT, "does not give its answers"),
    ],
)
def test_anything_else_is_sampled_and_says_why(model, outcomes, why):
    wide = DATA.assign(**{f"x{at}": RNG.normal(size=400) for at in range(10)})
    model.fit(wide, outcomes)
    table = Explainer(model, wide).shapley_table(wide[:2], wide[10:40])
    scores = model.predict(wide[:2]) if outcomes is MERIT else model.predict_proba(wide[:2])[:, 1]
    assert (table.exact, why in table.notes["sampled"]) == (False, True)
    assert table.weights.sum(axis=1).tolist() == pytest.approx(scores - table.base)


def flagged(rows):
    return rows.assign(flag=(rows["x0"] > 5) & (rows["x1"] > 0) & (rows["x5"] > 0))


@pytest.mark.parametrize(
    ("step", "is_read"),
    [
        (lambda rows: rows.assign(ratio=rows["x1"] / rows["x0"]), False),
        (flagged, False),
        (lambda rows: rows.assign(x0=np.log(rows["x0"]), x1=rows["x1"] ** 2), True),
    ],
)
@pytest.mark.parametrize("count", [1, 40])
def test_an_own_step_is_tried_on_the_row_against_a_background_in_which_a_feature_is_constant(step, is_read, count):
    data = pd.DataFrame(np.random.default_rng(0).normal(size=(200, 6))).add_prefix("x")
    data["x0"] = np.resize([3.0, 6.0], 200)
    model = make_pipeline(FunctionTransformer(step), linear_model.LinearRegression()).fit(data, step(data).sum(axis=1))
    row, peers = data.query("x0 == 6 and x1 < 0 and x5 > 0")[:1], data.query("x0 == 3 and x1 > 0")[:count]
    found = Explainer(model, data).shapley(row, peers)
    assert found.quality.get("read", False) == is_read
    weights = found.weights.reindex(data.columns, fill_value=0)
    np.testing.assert_allclose(weights, enumerated(model.predict, row, peers)[0], atol=1e-9)


class Bonus(linear_model.LinearRegression):
    """It differs from its parent only on mixtures of the rows below."""

    def predict(self, rows):
        return super().predict(rows) + ((rows["a"] == 1) & (rows["b"] == 0))


def test_a_subclass_is_not_taken_for_its_parent_because_both_agree_on_the_rows():
    data = pd.DataFrame({"a": [0, 1, 0, 1], "b": [0, 1, 1, 0]})
    table = Explainer(Bonus().fit(data, data.sum(axis=1)), data).shapley_table(data[1:2], data[:1])
    assert table.weights.iloc[0].tolist() == pytest.approx([1.5, 0.5])


def test_samples_that_happen_to_agree_are_not_called_exact():
    data = pd.DataFrame(np.random.default_rng(0).normal(size=(50, 30)))
    table = Explainer(lambda rows: rows[0] > 9, data, True).shapley_table(data[:1])
    assert (table.errors.any(axis=None), table.exact, list(table.notes)) == (False, False, ["sampled"])


def test_a_black_box_has_a_raw_scale_too():
    def chances(rows):
        good = 1 / (1 + np.exp(-rows["pay"] / 30 * (rows["age"] > 40)))
        return pd.DataFrame({"bad": 1 - good, "good": good})

    table = Explainer(chances, DATA, "good").shapley_table(ROWS, BACKGROUND, scale="raw")
    np.testing.assert_allclose(table.weights, enumerated(lambda rows: rows["pay"] / 30 * (rows["age"] > 40)), atol=1e-6)
    with pytest.raises(ExplainError, match="Unknown scale 'odds'"):
        Explainer(chances, DATA).shapley_table(ROWS, scale="odds")


def test_a_table_of_counterfactuals_is_each_rows_own_in_far_fewer_calls():
    calls = []

    def model(rows):
        calls.append(len(rows))
        return np.where((rows["pay"] > 70) | (rows["age"] > 75), "yes", "no")

    explainer = Explainer(model, DATA, "yes")
    singles = [explainer.counterfactuals(DATA[at : at + 1], ["pay", "age"]) for at in range(30)]
    alone = len(calls)
    table = explainer.counterfactual_table(DATA[:30], ["pay", "age"])
    assert (list(table), 5 * (len(calls) - alone) < alone) == (singles, True)
    assert set(table.changes.query("feature == 'pay' and now <= 70")["needed"]) == {71}


def by_chords(model, margin, rows, background):
    """Against one background row at a time: the log-odds' values, times the slope of the chord."""
    values = np.zeros(rows.shape)
    for other in (background[at : at + 1] for at in range(len(background))):
        rise = model.predict_proba(rows)[:, 1] - model.predict_proba(other)[:, 1]
        values += enumerated(margin, rows, other) * (rise / (margin(rows) - margin(other)))[:, None]
    return values / len(background)


@pytest.mark.parametrize("name", ["histograms", "linear"])
def test_log_odds_are_rescaled_to_probabilities_against_each_background_row(name):
    model = MODELS[name][0]().fit(DATA, TWO)
    expected, many = by_chords(model, model.decision_function, ROWS, BACKGROUND), pd.concat([BACKGROUND] * 70)
    for rows in (ROWS, DATA):
        table = Explainer(model, DATA, 1).shapley_table(rows, many)
        assert (table.exact, list(table.notes), table.scale) == (False, ["rescaled"], "probability")
        np.testing.assert_allclose(table.weights.loc[ROWS.index], expected, atol=1e-4)
        np.testing.assert_allclose(table.weights.sum(axis=1) + table.base, model.predict_proba(rows)[:, 1], atol=1e-9)
    other_way = Explainer(model, DATA, 0).shapley_table(ROWS, many)
    np.testing.assert_allclose(other_way.weights, -expected, atol=1e-4)


def test_a_mean_of_probabilities_has_the_mean_of_its_members_values():
    members = [("forest", MODELS["forest"][0]()), ("booster", MODELS["histograms"][0]())]
    model = ensemble.VotingClassifier(members, voting="soft", weights=[1, 3]).fit(DATA, TWO)
    (forest, booster), many = model.estimators_, pd.concat([BACKGROUND] * 70)
    expected = enumerated(lambda rows: forest.predict_proba(rows)[:, 1]) / 4
    expected += by_chords(booster, booster.decision_function, ROWS, BACKGROUND) * 3 / 4
    np.testing.assert_allclose(Explainer(model, DATA, 1).shapley_table(ROWS, many).weights, expected, atol=1e-4)


def test_a_default_calibration_is_read_and_adds_up():
    model = CalibratedClassifierCV(MODELS["histograms"][0](), cv=3).fit(DATA, TWO)
    table = Explainer(model, DATA, 1).shapley_table(ROWS, pd.concat([DATA] * 3))
    assert list(table.notes) == ["rescaled"]
    np.testing.assert_allclose(table.weights.sum(axis=1) + table.base, model.predict_proba(ROWS)[:, 1], atol=1e-9)


@pytest.mark.parametrize("scale", [1, 0.37])
def test_a_rows_weight_counts_as_so_many_copies_of_it(scale):
    model, counts = MODELS["forest"][0]().fit(DATA, TWO), np.arange(len(BACKGROUND)) % 4
    copies = BACKGROUND.loc[BACKGROUND.index.repeat(counts)]
    expected = enumerated(lambda rows: model.predict_proba(rows)[:, 1], ROWS, copies)
    for data, weights in ((BACKGROUND, scale * counts), (BACKGROUND.assign(survey=scale * counts), "survey")):
        explainer = Explainer(model, data, 1, weights=weights)
        np.testing.assert_allclose(explainer.shapley_table(ROWS).weights, expected, atol=1e-9)
        curve = explainer.run("partial_dependence", features=["pay"]).curves[0]
        mean = model.predict_proba(copies.assign(pay=curve.values[0]))[:, 1].mean()
        assert curve.scores[0] == pytest.approx(mean, abs=0.03)


@pytest.mark.parametrize(
    ("weights", "why"), [([1, 2], "2 weights for 400"), (-np.ones(400), "at least 0"), ("survey", "column of weights")]
)
def test_weights_that_do_not_fit_are_refused(weights, why):
    with pytest.raises(ExplainError, match=why):
        Explainer(lambda rows: rows["pay"], DATA, weights=weights)


def test_shaps_own_plots_take_a_table():
    import matplotlib.pyplot as plt
    import shap

    plt.switch_backend("agg")
    model = MODELS["forest"][0]().fit(DATA, TWO)
    given = Explainer(model, DATA, 1).shapley_table(DATA[:30]).to_shap()
    np.testing.assert_allclose(
        given.values.sum(axis=1) + given.base_values, model.predict_proba(DATA[:30])[:, 1], atol=1e-9
    )
    for draw, part in ((shap.plots.beeswarm, given), (shap.plots.waterfall, given[0]), (shap.plots.bar, given)):
        plt.figure()
        draw(part, show=False)
        assert "city" in " ".join(label.get_text() for label in plt.gcf().axes[0].get_yticklabels())
    shap.plots.scatter(given[:, "city"], show=False)
    plt.close("all")
