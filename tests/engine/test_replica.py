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
