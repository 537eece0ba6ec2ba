"""Models, tables and columns of the kinds that people really have, in every method and through `replay`."""

import json
from decimal import Decimal
from io import BytesIO

import lightgbm
import numpy as np
import pandas as pd
import polars
import pytest
import xgboost
from matplotlib.figure import Figure
from scipy import sparse
from sklearn.ensemble import IsolationForest
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.svm import SVC

from explain_engine import Explainer, Limit
from explain_engine.methods.catalogue import METHODS

RNG = np.random.default_rng(0)
STEPS, OTHER = RNG.integers(0, 100, 300), RNG.integers(0, 100, 300)
ARRAY = np.column_stack([STEPS, OTHER]).astype(float)
FITTED = LogisticRegression().fit(ARRAY, STEPS >= 60)
DAYS = pd.Timestamp("2020-01-01") + pd.to_timedelta(np.arange(100), "D")
COLUMNS = {
    "dates": pd.Series(DAYS),
    "zoned": pd.Series(DAYS.tz_localize("UTC")),
    "date objects": pd.Series(DAYS.date),
    "durations": pd.Series(DAYS - DAYS[0]),
    "decimals": pd.Series([Decimal(at) / 100 for at in range(100)]),
    "objects": pd.Series(range(100), dtype=object),
    "float32": pd.Series(np.arange(100) / 100, dtype="float32"),
    "a code": pd.Series([-999] * 30 + list(range(30, 100))),
}
"""A hundred rising values each. The model accepts from the one at position 60."""


def every_method(explainer, point, other):
    for name, method in METHODS.items():
        given = {"other": other} if name == "contrast" else {}
        given |= {"samples": 300} if hasattr(method.generator, "samples") else {}
        found = explainer.run(name, point if "point" in method.scopes else None, **given)
        stored = json.loads(json.dumps(found.to_dict(), allow_nan=False))
        assert explainer.replay(stored).to_dict() | {"cost": 0} == stored | {"cost": 0}, name
        assert [claim for claim in explainer.check(stored) if not claim.holds] == [], name
        assert (repr(found), found._repr_html_()) != ("", "")


@pytest.mark.parametrize("kind", COLUMNS)
def test_a_column_is_ordered_and_comes_back_as_it_went_in(kind):
    scale = COLUMNS[kind]
    data = pd.DataFrame({"own": scale[STEPS].reset_index(drop=True), "other": OTHER})

    def model(rows):
        assert (rows["own"].dtype, type(rows["own"].iloc[0])) == (scale.dtype, type(scale[0]))
        assert kind != "a code" or rows["own"].isin(scale).all()
        return np.where(rows["own"] >= scale[60], "yes", "no")

    explainer, point = Explainer(model, data, "yes"), data[STEPS == 45][:1]
    assert explainer.counterfactuals(point).points["own"][0] == scale[60]
    assert explainer.tree(2).predict(data).tolist() == model(data).tolist()
    assert explainer.anchor(point).covers(point).all()
    every_method(explainer, point, data[STEPS > 70][:1])


@pytest.mark.parametrize(
    "as_table",
    [
        np.array,
        sparse.csr_matrix,
        polars.DataFrame,
        pd.DataFrame,
        lambda rows: pd.DataFrame(rows, columns=pd.MultiIndex.from_tuples([("a", 1), ("a", 2)])),
    ],
)
@pytest.mark.filterwarnings("ignore:X has feature names")
def test_a_table_of_any_kind_and_with_any_labels_gives_the_same(as_table):
    data, at = as_table(ARRAY), int(np.argmax(STEPS == 45))
    explainer, expected = Explainer(FITTED, data, True), (ARRAY - ARRAY.mean(axis=0)) * FITTED.coef_
    np.testing.assert_allclose(explainer.shapley_table(data, scale="raw").weights, expected, atol=1e-9)
    needed = np.ceil(-(FITTED.intercept_[0] + FITTED.coef_[0, 1] * OTHER[at]) / FITTED.coef_[0, 0])
    assert explainer.counterfactuals(data[at : at + 1]).points.iloc[0].tolist() == [needed, OTHER[at]]
    every_method(explainer, data[at : at + 1], data[:1])


def test_a_limit_a_level_and_a_code_may_be_keyed_by_a_columns_own_label():
    data = pd.DataFrame({0: np.where(STEPS < 10, -9, STEPS), 1: OTHER})
    model = lambda rows: (rows[0] < 0) | (rows[0] + rows[1] > 150)  # noqa: E731
    explainer = Explainer(model, data, True, limits={1: Limit("never")}, special={0: [-9]})
    assert explainer.counterfactuals(np.array([12, 70])).points.to_numpy().tolist() == [[81, 70]]
    assert str(explainer.anchor([-9, 70])).startswith("if 0 is -9")


def test_a_booster_gets_its_columns_by_name_and_has_two_classes():
    data = pd.DataFrame({"net pay": STEPS, "other": OTHER})
    boosters = [
        lightgbm.train({"objective": "binary", "verbose": -1}, lightgbm.Dataset(data, STEPS >= 60), 20),
        xgboost.train({"objective": "binary:logistic"}, xgboost.DMatrix(data, STEPS >= 60), 10),
    ]
    for booster, favourable in zip(boosters * 2, [1, 1, (0.5, None), (0.5, 1)], strict=True):
        advice = Explainer(booster, data[["other", "net pay"]], favourable).counterfactuals({"net pay": 5, "other": 99})
        assert advice.points.iloc[0].to_dict() == {"net pay": 60, "other": 99}


def test_what_sort_of_model_it_is_is_told_rightly():
    data = pd.DataFrame(ARRAY, columns=["a", "b"])
    line = LinearRegression().fit(data, 2 * data["a"])
    line.classes_ = np.array([])
    assert Explainer(line, data).shapley({"a": 0, "b": 0}).weights["a"] == pytest.approx(-2 * STEPS.mean())
    forest = IsolationForest(n_estimators=20, contamination=0.05, random_state=0).fit(data)
    odd = Explainer(forest, data[forest.predict(data) == 1], 1).shapley({"a": 400, "b": 400})
    assert (odd.decision, (odd.weights > 0).all()) == (-1, True)
    machines = [SVC(kernel="linear", decision_function_shape=one).fit(data, STEPS // 34) for one in ("ovr", "ovo")]
    assert len({repr(Explainer(one, data, 2).shapley({"a": 5, "b": 5})) for one in machines}) == 1
    models = FITTED, FITTED.predict_proba, lambda rows: FITTED.predict_proba(rows)
    assert len({repr(Explainer(one, ARRAY, 1).shapley(ARRAY[0])) for one in models}) == 1


def test_an_outlier_spoils_no_step_and_a_narrow_target_is_not_missed():
    data = pd.DataFrame({"ratio": np.append(RNG.lognormal(-1, 0.7, 999), 29_110)})
    banded = Explainer(lambda rows: rows["ratio"].between(0.2, 0.4), data, True)
    assert banded.counterfactuals({"ratio": 0.55}).points["ratio"][0] == pytest.approx(0.4)
    explainer = Explainer(lambda rows: rows["a"] ** 2, pd.DataFrame({"a": RNG.uniform(0, 100, 300).round(2)}))
    assert explainer.counterfactuals({"a": 1.0}, target=(2500, 2502)).points["a"].tolist() == [50]


@pytest.mark.parametrize(
    ("text", "word"), [("あなたは当選しました。連絡してください。", "当選"), ("恭喜你们中奖了请联系", "中奖")]
)
def test_a_text_without_spaces_has_words(text, word):
    explainer = Explainer(lambda texts: [word in one for one in texts], ["こんにちは", word], False)
    assert explainer.counterfactuals(text).points["text"][0] == text.replace(word, "")


def test_a_model_that_fails_on_an_empty_text_is_still_explained():
    def model(texts):
        return [one.split().count("prize") / len(one.split()) > 0.1 for one in texts]

    explainer = Explainer(model, ["see you", "a prize"], False)
    assert [explainer.run(name, "win a prize").features[0] for name in ("lime", "shapley")] == ["prize"] * 2


def test_among_hundreds_of_features_those_that_matter_get_the_whole_background():
    data = pd.DataFrame(RNG.normal(size=(300, 300))).add_prefix("x")
    slopes = pd.Series(1 / np.arange(1, 301) ** 2, data.columns[RNG.permutation(300)])
    found = Explainer(lambda rows: rows @ slopes, data).shapley(data[:1])
    expected = (slopes * (data.iloc[0] - data.mean())).sort_values(key=abs, ascending=False)[:4]
    assert found.weights[:4].to_dict() == pytest.approx(expected.to_dict())


def test_a_gradient_with_the_wrong_sign_is_marked_as_rough():
    wrong = 0
    for seed in range(25):
        data = pd.DataFrame(np.random.default_rng(seed).normal(size=(200, 6)))
        model = LogisticRegression().fit(data, (data[0] + data[1]).rank() > 195)
        found = Explainer(model, data).run("local_gradient", data[:1])
        if (
            not found.empty
            and found.weights.iloc[0] * model.coef_[0, int(found.features[0])] * (found.decision - 0.5) < 0
        ):
            wrong += 1
            assert "rough" in found.notes
    assert wrong > 0


def test_every_result_has_a_figure_in_which_a_name_stays_text():
    data = pd.DataFrame({"$pay$\\": STEPS, "city": RNG.choice(["a", "b", None], 300), "on": DAYS[OTHER]})
    explainer, point = Explainer(lambda rows: rows.iloc[:, 0] >= 60, data, True), data[STEPS == 45][:1]
    names = ("shapley", "lime", "anchors", "counterfactuals", "ice", "local_gradient")
    figures = [
        one.plot() for one in (*(explainer.run(name, point) for name in names), explainer.tree(), explainer.run("vin"))
    ]
    table = explainer.shapley_table(data[:20], data[:10])
    figures += [table.plot(kind) for kind in ("bars", "beeswarm", "waterfall")]
    figures += [
        *(table.plot("dependence", feature=name) for name in data),
        explainer.counterfactual_table(point).plot(),
    ]
    for figure in figures:
        assert isinstance(figure, Figure)
        figure.savefig(BytesIO(), format="svg")
    assert [bar.get_width() for bar in figures[0].axes[0].patches] == explainer.shapley(point).weights.tolist()
