"""The methods of Table 2 that explain one point, against closed forms. Anchors and Shapley are in test_formats."""

import numpy as np
import pandas as pd
import pytest

from explain_engine import Explainer

SLOPES = pd.Series({"income": 0.005, "debt": -0.004, "owner": 0.05, "age": 0.0005})


@pytest.mark.parametrize("method", ["qii", "lime", "lemna"])
def test_a_linear_model_gives_slope_times_distance_from_the_mean(linear, people, refused, method):
    data = people.head(1000)
    weights = Explainer(linear, data).run(method, refused).weights
    toward_rejection = -SLOPES * (pd.Series(refused)[SLOPES.index].astype(float) - data[SLOPES.index].mean())
    assert weights[SLOPES.index].to_numpy() == pytest.approx(toward_rejection.to_numpy(), rel=1e-4)
    assert weights["area"] == pytest.approx(0, abs=1e-8)


def test_qii_changes_one_feature_at_a_time(planted, people, refused):
    """Both values fail the rule, so neither alone has any influence."""
    explainer = Explainer(planted, people.head(1000))
    assert not explainer.run("qii", refused).weights.any()
    alone = explainer.run("qii", refused | {"debt": 10}).weights
    assert alone["income"] == pytest.approx((people.head(1000)["income"] > 50).mean())


def test_lime_follows_a_curve_and_predicts_other_rows(people, refused):
    def model(frame):
        return (frame["income"] - 55) ** 2 / 1000 + (frame["area"] == "city") * 0.7

    told = Explainer(model, people).lime(refused)
    assert told.predict(people) == pytest.approx(model(people), abs=0.06)
    assert told.weights["area"] == pytest.approx(-0.7 * (people["area"] == "city").mean(), rel=0.1)
    assert told.quality["fit"] > 0.99


def test_lime_reports_the_fit_that_fresh_samples_confirm(german):
    told = Explainer(german.model, german.data).run("lime", german.point, width=1000)
    rng = np.random.default_rng(5)
    hidden = rng.random((4000, 20)) < rng.random((4000, 1))
    fresh = german.data.sample(4000, replace=True, random_state=5).where(hidden, german.point.iloc[0], axis=1)
    scores = german.model.predict_proba(fresh.astype(dict(german.data.dtypes)))[:, 0]
    assert told.quality["fit"] == pytest.approx(1 - np.var(scores - told.predict(fresh)) / scores.var(), abs=0.04)


def test_a_higher_penalty_leaves_lime_fewer_features(linear, people, refused):
    assert Explainer(linear, people).run("lime", refused, penalty=0.3).weights.astype(bool).sum() == 1


def test_a_narrow_kernel_gives_the_slope_near_the_point():
    explainer = Explainer(lambda frame: abs(frame["x"]), schema={"x": (-1.0, 1.0)})
    near, far = (explainer.run("lime", {"x": 0.8}, pieces=1, width=width) for width in (0.1, 10))
    steps = pd.DataFrame({"x": [0.7, 0.8]})
    assert np.diff(near.predict(steps)) == pytest.approx(0.1, rel=1e-3)
    assert np.diff(far.predict(steps)) < 0.03


@pytest.mark.parametrize("owner", [True, False])
def test_lemna_gives_the_line_of_the_points_own_regime(people, refused, owner):
    def model(frame):
        return np.where(frame["owner"], 0.02 * frame["income"], 1 - 0.03 * frame["debt"])

    data = people.head(1000)
    told = Explainer(model, data).run("lemna", refused | {"owner": owner})
    expected = [0.02 * (20 - data["income"].mean()), 0] if owner else [0, -0.03 * (45 - data["debt"].mean())]
    assert told.weights[["income", "debt"]].to_numpy() == pytest.approx(expected, abs=0.01)
    assert told.quality["components"] == 2


def test_lemna_does_not_explain_a_step_by_two_constants(people, refused):
    assert Explainer(lambda frame: frame["income"] > 50, people).run("lemna", refused).features[0] == "income"


def test_the_fused_lasso_gives_neighbouring_words_one_weight():
    def model(texts):
        return [0.01 + 0.30 * ("free" in text) + 0.26 * ("prize" in text) for text in texts]

    explainer = Explainer(model, ["free", "prize"])
    apart, fused = (explainer.run("lemna", "your free prize now", fusion=fusion).weights for fusion in (0, 0.05))
    assert apart[["free", "prize"]].tolist() == pytest.approx([0.30, 0.26])
    assert fused["free"] == pytest.approx(fused["prize"], abs=0.002)
    assert fused["free"] > 3 * fused["your"]


def test_the_local_gradient_is_the_derivative_of_the_parzen_estimate():
    data = pd.DataFrame(np.random.default_rng(0).normal(0, [1, 50], (300, 2)), columns=["x", "y"])
    point, spread = np.array([0.3, -5.0]), np.vstack([data, [0.3, -5.0]]).std(axis=0)

    def model(frame):
        return frame["x"] + frame["y"] / 100 > 0

    def estimate(at):
        kernel = np.exp(-(((data - at) / spread) ** 2).sum(axis=1) / (2 * 0.6**2))
        return kernel[model(data)].sum() / kernel.sum()

    told = Explainer(model, data).run("local_gradient", dict(zip(data, point, strict=True)), width=0.6)
    expected = [(estimate(point + step) - estimate(point - step)) / 2e-5 for step in 1e-5 * np.eye(2)]
    assert [slope.per_unit for slope in told.slopes] == pytest.approx(expected, rel=1e-5)


def test_the_local_gradient_points_across_the_boundary(people, refused):
    def model(frame):
        return (frame["income"] > 50) | (frame["area"] == "city")

    told = Explainer(model, people[["income", "area", "age"]]).run(
        "local_gradient", refused | {"income": 48, "age": 50}
    )
    slopes = {slope.feature: slope for slope in told.slopes}
    assert slopes["income"].weight < -3 * abs(slopes["age"].weight)
    assert slopes["area"].toward == "city"
    assert told.quality["fidelity"] > 0.9


def test_lime_fits_a_confident_model_in_log_odds_and_answers_in_probability(people, refused):
    class Confident:
        classes_ = np.array(["approved", "rejected"])

        def predict_proba(self, frame):
            approved = 1 / (1 + np.exp(0.16 * (80 - frame["income"]) + 0.04 * (frame["debt"] - 25)))
            return np.column_stack([approved, 1 - approved])

        def predict(self, frame):
            return self.classes_[self.predict_proba(frame).argmax(axis=1)]

    data = people.head(1000)
    told = Explainer(Confident(), data).lime(refused)
    assert told.predict(data) == pytest.approx(Confident().predict_proba(data)[:, 1], abs=1e-4)
    in_log_odds = 0.16 * (data["income"].mean() - 20), 0.04 * (45 - data["debt"].mean())
    assert told.weights["income"] / told.weights["debt"] == pytest.approx(np.divide(*in_log_odds), rel=1e-3)
    assert 0 < told.weights.sum() < 1
