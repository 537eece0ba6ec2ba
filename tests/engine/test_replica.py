"""Answers from a model's reading, against the model's own and against brute force."""

from itertools import product
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from sklearn import ensemble, linear_model, tree
from sklearn.compose import make_column_transformer
from sklearn.model_selection import FixedThresholdClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, KBinsDiscretizer, OrdinalEncoder, QuantileTransformer

from explain_engine import Explainer, Limit, read_model
from tests.engine.test_exact import DATA, MERIT, MODELS, TWO


def only_called(model):
    names = ("predict", "predict_proba", "classes_")
    kind = {"_estimator_type": None if hasattr(model, "classes_") else "regressor"}
    return SimpleNamespace(**{name: getattr(model, name) for name in names if hasattr(model, name)}, **kind)


def behind(step):
    columns = make_column_transformer((OrdinalEncoder(), ["city"]), (step, ["pay", "age"]))
    return make_pipeline(columns, ensemble.GradientBoostingClassifier(n_estimators=20, random_state=0))


FURTHER = {
    "logarithm": (lambda: behind(FunctionTransformer(np.log1p)), TWO),
    "quantiles": (lambda: behind(QuantileTransformer(n_quantiles=50)), TWO),
    "bins": (lambda: behind(KBinsDiscretizer(encode="onehot-dense")), TWO),
    "threshold": (lambda: FixedThresholdClassifier(MODELS["histograms"][0](), threshold=0.3), TWO),
}


@pytest.mark.parametrize("name", [*MODELS, *FURTHER])
def test_curves_and_rules_are_those_that_calls_give(name):
    make, outcomes, *_ = (MODELS | FURTHER)[name]
    model, point = make().fit(DATA, outcomes), DATA[7:8]
    read, called = (Explainer(one, DATA, None if outcomes is MERIT else 0) for one in (model, only_called(model)))
    ours, theirs = (one.run("partial_dependence") for one in (read, called))
    for own, other in zip(ours.curves, theirs.curves, strict=True):
        np.testing.assert_allclose(own.scores, other.scores, atol=1e-5)
    assert str(read.anchor(point)) == str(called.anchor(point))
    # CatBoost's categories may be combined, and then no column is known to be one feature's.
    assert ours.cost.rows < theirs.cost.rows / 50 or name.startswith("catboost")


@pytest.fixture(scope="module")
def small():
    rng = np.random.default_rng(3)
    data = pd.DataFrame({name: rng.integers(0, top, 500) for name, top in zip("abcd", (40, 12, 5, 30), strict=True)})
    return data, (data["a"] % 13 + data["b"] * data["c"] / 4 + data["d"] / 3 + rng.normal(0, 2, 500) > 21).astype(int)


@pytest.mark.parametrize("kind", [ensemble.RandomForestClassifier, ensemble.GradientBoostingClassifier])
@pytest.mark.parametrize("seed", range(3))
def test_advice_has_the_fewest_changes_and_no_way_is_proved(small, kind, seed):
    data, outcomes = small
    model, free = kind(n_estimators=15, random_state=seed).fit(data, outcomes), ["a", "b", "c"]
    explainer, proofs = Explainer(model, data, 1, limits={"b": Limit("up", high=5)}), 0
    for _, point in data[model.predict(data) == 0][:25].iterrows():
        allowed = range(40), {point["b"], *range(point["b"], 6)}, range(5), [point["d"]]
        every = pd.DataFrame(product(*allowed), columns=data.columns)
        sizes = (every[model.predict(every) == 1] != point).sum(axis=1)
        found = explainer.counterfactuals(point, free)
        assert (found.size, "proved" in found.notes) == (sizes.min() if len(sizes) else 0, sizes.empty)
        assert found.cost.calls == 1
        assert found.empty or model.predict(found.points).all()
        proofs += sizes.empty
    assert 0 < proofs < 25


def test_one_accepted_value_among_thousands_is_found():
    data = pd.DataFrame({"x": np.arange(9000)})
    model = tree.DecisionTreeClassifier().fit(data, data["x"] == 4321)
    found = Explainer(model, data, True).counterfactuals(data[:1])
    assert found.points["x"].tolist() == [4321]


class Vetoing:
    """It passes on a reading that knows nothing of its veto, which only a few rows meet."""

    def __init__(self, model):
        self._model, self.classes_ = model, model.classes_

    def predict(self, rows):
        return self._model.predict(rows) & ~((rows["x"] == 5000) & (rows["y"] == 77)).to_numpy()

    def askwhy_reading(self):
        return read_model(self._model)


def test_advice_that_the_model_does_not_confirm_is_searched_again_by_calls():
    data = pd.DataFrame({"x": np.arange(9000), "y": np.arange(9000) % 101})
    model = Vetoing(tree.DecisionTreeClassifier().fit(data, data["x"] >= 5000))
    explainer = Explainer(model, data, True)
    needed = [explainer.counterfactuals({"x": 0, "y": y}).points["x"].tolist() for y in (76, 77)]
    assert needed == [[5000], [5001]]


class Cautious(linear_model.LogisticRegression):
    def predict(self, rows):
        return super().predict(rows) * (rows["d"] != 1234).to_numpy()


def test_a_models_own_way_to_decide_is_always_called(small):
    data, outcomes = small
    assert Explainer(Cautious().fit(data, outcomes), data, 1).anchor(data[:1]).cost.calls > 0


def test_a_search_among_many_features_finishes():
    rng = np.random.default_rng(0)
    data = pd.DataFrame(rng.normal(size=(600, 200)).round(2)).add_prefix("x")
    model = linear_model.LogisticRegression().fit(data, data.sum(axis=1) > 0)
    rows = data[model.decision_function(data) < -6][:3]
    lows, highs, slopes = data.min(), data.max(), model.coef_[0]
    for (_, row), found in zip(rows.iterrows(), Explainer(model, data, True).counterfactual_table(rows), strict=True):
        gains = np.sort(np.maximum(slopes * (highs - row), slopes * (lows - row)))[::-1]
        fewest = 1 + np.searchsorted(gains.cumsum(), -model.decision_function(row.to_frame().T)[0])
        assert (found.size, "budget" in found.notes) == (fewest, False)


def test_log_odds_are_cut_where_the_model_cuts_them():
    rng = np.random.default_rng
    data = pd.DataFrame({"pay": rng(1).lognormal(10, 1.5, 200).round(), "debt": rng(10).lognormal(9, 1.5, 200).round()})
    model = linear_model.LogisticRegression().fit(data, data["pay"] > data["debt"] + rng(1).normal(0, 1000, 200))
    line = pd.DataFrame({"pay": np.arange(5000, 20000.0), "debt": 10000.0})
    near, explainer = line[abs(model.decision_function(line)) < 0.6], Explainer(model, data, True)
    near = near[:: len(near) // 8]
    assert [explainer.shapley(near[at : at + 1]).decision for at in range(len(near))] == list(model.predict(near))


@pytest.mark.parametrize("seed", range(8))
def test_a_leaf_that_lies_on_the_bound_is_reached(seed):
    data = pd.DataFrame({"x": np.arange(100)})
    outputs = (data["x"] > 30) * 10 + np.random.default_rng(seed).random(100)
    model = tree.DecisionTreeRegressor(max_depth=1).fit(data, outputs)
    assert Explainer(model, data).counterfactuals({"x": 5}).points["x"].tolist() == [31]


def test_a_change_that_only_avoids_a_loss_is_tried():
    data = pd.DataFrame(product((0, 1), repeat=2), columns=["a", "b"])
    model = ensemble.RandomForestRegressor(2).fit(data, [0] * 4)
    model.estimators_ = [tree.DecisionTreeRegressor().fit(data.values, one) for one in ([0, 0, 8, 8], [6, 6, 0, 5])]
    found = Explainer(model, pd.concat([data] * 5), (6, np.inf), groups={}).counterfactuals(data[:1])
    assert found.points.to_numpy().tolist() == [[1, 1]]


def test_a_step_that_repeats_itself_is_right_beyond_the_data():
    data, later = (pd.DataFrame({"day": days}) for days in (range(1, 141), range(141, 148)))
    weekday = make_column_transformer((FunctionTransformer(lambda day: day % 7), ["day"]))
    model = make_pipeline(weekday, tree.DecisionTreeClassifier()).fit(data, data["day"] % 7 >= 5)
    explainer = Explainer(model, data, True)
    assert [explainer.shapley({"day": day}).decision for day in later["day"]] == list(later["day"] % 7 >= 5)


@pytest.mark.parametrize("barring", [{"special": {"x": [50, 51]}}, {"limits": {"x": Limit(never=[50, 51])}}])
def test_the_value_after_barred_ones_is_advised(barring):
    data = pd.DataFrame({"x": np.arange(100)})
    model = tree.DecisionTreeClassifier().fit(data, data["x"] >= 50)
    assert Explainer(model, data, True, **barring).counterfactuals({"x": 5}).points["x"].tolist() == [52]


def test_copies_of_a_weighted_row_do_not_vouch_for_each_other():
    rng = np.random.default_rng(0)
    data = pd.DataFrame(rng.random((200, 4)), columns=list("abcd"))
    noise = tree.DecisionTreeClassifier(random_state=0).fit(data, rng.integers(0, 2, 200))
    assert Explainer(noise, data, 1, weights=np.full(200, 0.5)).tree(16).quality["fidelity"] < 0.65
