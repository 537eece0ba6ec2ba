"""Ordinary models and tables that break other explainers. Each is put to every method."""

import json
import tracemalloc

import numpy as np
import pandas as pd
import pytest
from sklearn.compose import make_column_transformer
from sklearn.ensemble import HistGradientBoostingClassifier, RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import LinearSVC

from explain_engine import Context, Explainer, Limit

GLOBAL = ["trepan", "beta", "goldeneye", "vin", "partial_dependence", "surrogate_tree", "permutation"]
WEIGHTS = ["qii", "lime", "shapley", "lemna"]
LOCAL = [*WEIGHTS, "ice", "anchors", "local_gradient", "counterfactuals"]
every_method = pytest.mark.parametrize("method", GLOBAL + LOCAL)
every_realism = pytest.mark.parametrize("realism", [1, 2, 3])


class Spy:
    """A model that keeps the frames that it is given."""

    def __init__(self, model):
        self._model, self.frames = model, []

    def __getattr__(self, name):
        found = getattr(self._model, name, self._model) if name == "predict" else getattr(self._model, name)
        return (lambda frame: self.frames.append(frame) or found(frame)) if callable(found) else found


def ask(method, model, data, point, favourable=None, **options):
    """Whatever else is checked, the answer must be strict JSON and have both its drawings."""
    told = Explainer(model, data, favourable).run(method, point, **options)
    assert json.loads(json.dumps(told.to_dict(), allow_nan=False))["method"] == method
    assert "nan" not in (repr(told) + told._repr_html_()).lower()
    return told


@pytest.fixture
def few(people):
    return people.head(600)[["income", "debt", "owner"]]


@pytest.fixture
def point():
    return {"income": 45, "debt": 20, "owner": False}


@every_method
def test_a_blank_is_a_value(method, few, point):
    data = few.assign(income=few["income"].mask(few.index % 10 == 0))
    told = ask(method, lambda frame: frame["income"].notna(), data, point | {"income": None}, True)
    assert told.features[0] == "income"
    assert "missing" in repr(told) or told.format == "interactions" or method == "permutation"


@every_method
def test_a_boolean_is_yes_or_no(method, few, point):
    spy = Spy(lambda frame: np.where(frame["owner"], "approved", "rejected"))
    told = ask(method, spy, few, point, "approved")
    assert told.features[0] == "owner"
    assert {frame["owner"].dtype for frame in spy.frames} == {np.dtype(bool)}
    assert not {"True", "False"} & set(repr(told).replace(":", " ").split())


@pytest.fixture(scope="module")
def boosted(people):
    data = people.head(600).astype({"area": pd.CategoricalDtype(["town", "moor", "city", "country"])})
    return HistGradientBoostingClassifier(max_iter=8, learning_rate=0.5).fit(data, data["area"] == "city"), data


@every_method
def test_every_call_keeps_a_category_column(method, boosted, refused):
    spy, data = Spy(boosted[0]), boosted[1]
    assert ask(method, spy, data, refused).features[0] == "area"
    assert all(frame.dtypes.equals(data.dtypes) for frame in spy.frames)
    assert {tuple(frame["area"].cat.categories) for frame in spy.frames} == {("town", "moor", "city", "country")}


@every_method
def test_only_whole_months_are_tried_or_shown(method):
    data = pd.DataFrame({"months": np.arange(400) % 12 * 6 + 6, "other": np.arange(400) % 7})
    spy = Spy(lambda frame: frame["months"] < 33.3)
    told = ask(method, spy, data, {"months": 36, "other": 1}, True)
    assert {frame["months"].dtype for frame in spy.frames} == {np.dtype(int)}
    assert told.features[0] == "months"
    assert all(value % 1 == 0 for value in stated_values(told.to_dict()))


def stated_values(told):
    for key, item in told.items() if isinstance(told, dict) else enumerate(told):
        if key in ("value", "values", "needed", "now"):
            yield from (one for one in np.ravel([item]) if one is not None)
        elif isinstance(item, dict | list) and key != "requirements":
            yield from stated_values(item)


@every_method
def test_a_constant_column_has_no_importance(method, planted, few, point):
    told = ask(method, planted, few.assign(year=2024), point | {"year": 2024}, "approved")
    assert told.features[0] in ("income", "debt")
    assert "year" not in told.features or told.weights["year"] == 0


@pytest.mark.parametrize("method", LOCAL)
def test_a_level_that_nobody_has_is_explained_and_flagged(method, people, refused):
    told = ask(method, lambda frame: frame["area"] != "moon", people.head(600), refused | {"area": "moon"}, True)
    assert "area" in told.notes["unseen_value"]
    # A window over real rows has only one outcome in it, and says so.
    assert "nearly_everyone" in told.notes if method == "local_gradient" else told.features[0] == "area"


def leans_to_its_own_outcome(told, feature, decision):
    """What each kind of answer must say of a point whose outcome is due to a low value of one feature."""
    assert told.features[0] == feature
    if told.options.point is not None:
        assert told.decision == decision
    if told.method in WEIGHTS:
        assert told.weights[feature] > 0
    if told.method in ("anchors", "local_gradient"):
        assert told.to_dict()["outcome"] == decision
    if told.method == "local_gradient":
        assert told.weights[feature] < 0
    if told.format in ("tree", "rule_set"):
        assert told.predict(pd.DataFrame([{"income": 12, "debt": 20, "owner": False}]))[0] == decision


@every_method
def test_labels_keep_the_models_names_and_order(method, few, point):
    data = few.sort_values("income")
    model = LogisticRegression().fit(data, np.where(data["income"] > 50, "approved", "rejected"))
    leans_to_its_own_outcome(ask(method, model, data, point, "approved"), "income", "rejected")


@every_method
def test_the_third_of_three_grades_is_explained(method, few, point):
    grades = np.select([few["income"] > 75, few["income"] > 50], ["A", "B"], "C")
    model = make_pipeline(StandardScaler(), LogisticRegression(C=50)).fit(few, grades)
    told = ask(method, model, few, point)
    leans_to_its_own_outcome(told, "income", "C")
    assert method != "counterfactuals" or "C" not in model.predict(told.points)


@every_method
def test_scores_are_never_called_probabilities(method, few, point):
    model = make_pipeline(StandardScaler(), LinearSVC()).fit(few, np.where(few["income"] > 50, "yes", "no"))
    told = ask(method, model, few, point, "yes")
    leans_to_its_own_outcome(told, "income", "no")
    assert "probab" not in json.dumps(told.to_dict()) + repr(told) + told._repr_html_()


@every_method
def test_a_regressor_with_small_outputs_keeps_its_digits(method, few, point):
    def rate(frame):
        return 0.01 + frame["income"] / 3333

    told = ask(method, rate, few, point, (0.025, 0.035))
    assert told.features[0] == "income"
    if method == "counterfactuals":
        assert told.points["income"].tolist() == [50]
    if method in WEIGHTS:
        shown = float(repr(told).split()[0])
        assert shown == pytest.approx((45 - few["income"].mean()) / 3333, rel=0.01)
    if told.format == "tree":
        assert len({line.strip() for line in repr(told).splitlines() if line.strip().startswith("0.0")}) == told.size


@every_method
def test_dummy_columns_are_one_feature(method, few, point):
    homes = pd.get_dummies(pd.Series(["rent", "own", "other"] * 200), prefix="home", dtype=int)
    spy = Spy(lambda frame: frame["home_own"] == 1)
    told = ask(method, spy, few.join(homes), point | {"home_rent": 1, "home_own": 0, "home_other": 0}, True)
    assert told.features[0] == "home"
    assert all((frame[homes.columns].sum(axis=1) == 1).all() for frame in spy.frames)


@every_method
def test_columns_are_matched_by_name_in_a_pipeline_and_in_the_point(method, few, point):
    columns = make_column_transformer((StandardScaler(), ["debt", "income"]))
    model = make_pipeline(columns, LogisticRegression()).fit(few, few["income"] > 50)
    told = ask(method, model, few, pd.DataFrame([point]).iloc[:, ::-1])
    assert told.features[0] == "income"
    assert told == ask(method, model, few, point)


class Strict:
    classes_ = np.array(["approved", "rejected"])

    def predict_proba(self, frame):
        return np.column_stack([frame["income"] / 100, 1 - frame["income"] / 100])

    def predict(self, frame):
        return np.where(frame["income"] >= 70, "approved", "rejected")


@every_method
def test_the_models_own_cut_off_decides(method, few, point):
    told = ask(method, Strict(), few, point | {"income": 60}, "approved")
    assert told.features[0] == "income"
    assert told.decision == "rejected" or method in GLOBAL
    if method == "counterfactuals":
        assert told.points["income"].tolist() == [70]
    if told.format in ("tree", "rule_set"):
        assert told.predict(few.head(2).assign(income=[69, 70])).tolist() == ["rejected", "approved"]
    if method in WEIGHTS:
        assert told.weights["income"] == pytest.approx((few["income"].mean() - 60) / 100, rel=0.01)


@every_realism
def test_none_is_found_quickly_when_only_a_frozen_feature_matters(realism, people, refused):
    explainer = Explainer(lambda frame: frame["age"] > 40, people, True, limits={"age": Limit("never")})
    advice = explainer.counterfactuals(refused, realism=realism)
    assert advice.points.empty
    assert "No allowed change was found" in repr(advice)
    assert advice.cost.calls <= 5


@every_realism
@pytest.mark.parametrize("dtype", [float, "float32"])
def test_the_row_as_shown_is_approved(realism, dtype):
    data = pd.DataFrame({"ratio": np.arange(101) / 100}, dtype=dtype)
    advice = Explainer(lambda frame: frame["ratio"] > 0.3449, data, True).counterfactuals(
        {"ratio": 0.2}, realism=realism
    )
    assert repr(advice).endswith("ratio: 0.2 → 0.35")


@every_realism
def test_every_change_obeys_a_limit_that_the_point_is_outside(realism):
    data = pd.DataFrame({"hours": np.arange(600) % 60 + 1, "days": np.arange(600) % 7})
    limits = {"hours": Limit(low=30, high=40)}
    explainer = Explainer(lambda frame: frame["hours"] + frame["days"] > 24, data, True, limits=limits)
    hours = set(explainer.counterfactuals({"hours": 20, "days": 1}, realism=realism, count=9).points["hours"]) - {20}
    assert hours
    assert 30 <= min(hours) <= max(hours) <= 40


@pytest.mark.parametrize("method", ["anchors", "trepan", "surrogate_tree", "beta", "goldeneye", "local_gradient"])
def test_an_outcome_that_98_percent_get_is_said_to_be_nearly_everyones(method, few, point):
    told = ask(method, lambda frame: frame["income"] > 11, few, point, True)
    assert told.notes["nearly_everyone"] in repr(told)


@pytest.fixture(scope="module")
def wide():
    data = pd.DataFrame(np.random.default_rng(0).integers(0, 1000, (50_000, 100))).add_prefix("x")
    return Explainer(lambda frame: frame["x7"] > 500, data, True), data.iloc[0].to_dict() | {"x7": 450}


@every_method
def test_a_large_table_takes_bounded_memory_and_discloses_its_subsample(method, wide):
    explainer, point = wide
    tracemalloc.start()
    told = explainer.run(method, point)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 250e6
    assert told.features[0] == "x7"
    assert "10,000 of the population's 50,000 rows" in told.notes["subsampled"]


@pytest.mark.parametrize("method", [*WEIGHTS, "anchors", "counterfactuals"])
def test_a_text_of_one_word_is_explained_by_that_word(method):
    told = ask(method, lambda texts: ["prize" in text for text in texts], ["a prize", "hello"], "prize")
    assert told.features == ["prize"]
    assert method not in WEIGHTS or told.weights["prize"] == pytest.approx(1)


@pytest.fixture(scope="module", params=["numbers", "bits"])
def xor(request):
    data = pd.DataFrame(np.random.default_rng(0).uniform(-1, 1, (800, 2)), columns=["a", "b"])
    data = data if request.param == "numbers" else (data > 0).astype(int)
    forest = RandomForestClassifier(15, random_state=0).fit(data, (data["a"] > 0) != (data["b"] > 0))
    return forest, data, {"a": 0.5, "b": 0.5} if request.param == "numbers" else {"a": 1, "b": 1}


def test_a_poor_linear_fit_is_measured_and_not_given_as_the_reason(xor):
    told = ask("lime", *xor)
    assert told.quality["fit"] < 0.5
    assert (told.size, told.to_dict()["contributions"]) == (0, [])
    assert "fits too poorly" in repr(told)
    assert "fits too poorly" in told._repr_html_()


def test_a_mixture_of_two_linear_models_fits_xor(xor):
    forest, data, _ = xor
    told = ask("lemna", *xor)
    assert (set(told.features), told.quality["components"]) == ({"a", "b"}, 2)
    assert np.mean((told.predict(data) > 0.5) == (forest.predict(data) == told.decision)) > 0.9


def test_xor_is_shown_by_methods_that_can_show_it(xor):
    forest, data, point = xor
    for method in ("goldeneye", "vin"):
        assert ("a", "b") in [group.features for group in ask(method, *xor).groups]
    assert set(Explainer(forest, data).explain(Context(point=point)).features) == {"a", "b"}
