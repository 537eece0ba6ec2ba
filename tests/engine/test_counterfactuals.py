from itertools import product

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from explain_engine import Context, Explainer, Limit, Requirements


def test_the_advice_is_the_nearest_accepted_point(planted, people, refused):
    advice = Explainer(planted, people, "approved").counterfactuals(refused)
    assert advice.points.to_dict("records") == [refused | {"income": 51, "debt": 30}]
    assert (advice.points.dtypes == people.dtypes).all()


def test_advice_keeps_to_steps_and_ranges(planted, people, refused):
    limits = {"income": Limit("up", step=20), "debt": Limit("down", high=25, step=10)}
    advice = Explainer(planted, people, "approved", limits=limits).counterfactuals(refused)
    assert advice.points.loc[0, ["income", "debt"]].tolist() == [60, 20]


def test_nothing_is_found_when_what_matters_is_frozen(planted, people, refused):
    advice = Explainer(planted, people, "approved").counterfactuals(refused, actionable=["age", "debt"])
    assert advice.points.empty
    assert list(advice.points.columns) == list(people.columns)


def test_a_rule_across_features_holds(german):
    limits = {"amount / duration": Limit("down")}
    advice = Explainer(german.model, german.data, "good", limits=limits).counterfactuals(german.point, count=8)
    assert {"amount", "duration"} & {change.feature for one in advice.alternatives for change in one.changes}
    assert (advice.points["amount"] / advice.points["duration"] <= 10722 / 47).all()


def test_advice_that_survives_a_further_step_comes_before_nearer_advice(people, refused):
    def model(frame):
        return (frame["income"] == 25) | (frame["income"] >= 70)

    assert Explainer(model, people, True).counterfactuals(refused).points["income"].tolist() == [70]


def test_at_realism_2_a_combination_that_real_people_have_comes_first(people, refused):
    # Nobody in the country owns a home.
    data = people.assign(area=people["area"].mask(people["owner"] & (people["area"] == "country"), "town"))

    def model(frame):
        return (frame["area"] == "country") | (frame["area"] == "city") & (frame["age"] < 50)

    point = refused | {"owner": True}
    assert Explainer(model, data, True).counterfactuals(point).points["area"].tolist() == ["city"]
    assert Explainer(model, data, True).counterfactuals(point | {"age": 60}, ["area"]).alternatives[0].typical is False


def test_a_large_loan_over_ten_months_is_not_advised_where_an_ordinary_one_will_do(german):
    def model(frame):
        return (frame["duration"] <= 10) & (frame["amount"] <= 8000)

    explainer = Explainer(model, german.data, True)
    nearest, usual = (explainer.counterfactuals(german.point, realism=realism).points for realism in (1, 2))
    short_loans = german.data["amount"][german.data["duration"] <= 12]
    assert nearest["amount"][0] > short_loans.quantile(0.99)
    assert usual["amount"][0] < short_loans.quantile(0.97)


def test_at_realism_3_counterfactuals_are_real_rows(planted, people, refused):
    points = Explainer(planted, people, "approved").counterfactuals(refused, realism=3).points
    assert len(points.merge(people.drop_duplicates())) == len(points) > 0
    assert set(planted(points)) == {"approved"}


def test_at_realism_3_a_person_borrows_only_what_they_can_change(planted, people, refused):
    points = Explainer(planted, people, "approved").counterfactuals(refused, ["income", "debt"], realism=3).points
    assert points[["age", "area", "owner"]].drop_duplicates().to_numpy().tolist() == [[25, "town", False]]
    assert set(planted(points)) == {"approved"}


def test_more_changes_than_asked_for_are_given_as_unmet(people, refused):
    def model(frame):
        return (frame["income"] > 50) & (frame["debt"] < 20) & frame["owner"]

    advice = Explainer(model, people, True).explain(Context(objective="action", point=refused))
    assert (advice.size, advice.unmet) == (3, ("simplicity",))


def test_advice_needs_no_population(planted):
    explainer = Explainer(planted, schema={"income": (0, 100), "debt": (0, 50)}, favourable="approved")
    assert explainer.counterfactuals({"income": 20, "debt": 45}).points.to_numpy().tolist() == [[51, 30]]


def test_a_regressor_is_taken_into_a_range(people, refused):
    def rate(frame):
        return 0.04 - 0.0003 * frame["income"]

    points = Explainer(rate, people).counterfactuals(refused, target=(0.01, 0.02)).points
    assert points["income"].tolist() == [67]


def test_a_wide_table_is_searched_by_promise_and_says_so():
    data = pd.DataFrame(np.random.default_rng(0).integers(0, 10, (400, 40))).add_prefix("x")

    class Sum:
        classes_ = (False, True)

        def decision_function(self, frame):
            return frame[["x3", "x17", "x30"]].sum(axis=1) - 23.5

        def predict(self, frame):
            return self.decision_function(frame) > 0

    advice = Explainer(Sum(), data, True).counterfactuals(dict.fromkeys(data, 0))
    assert set(advice.features) == {"x3", "x17", "x30"}
    assert "budget" in advice.notes


@settings(max_examples=40, deadline=None, derandomize=True)
@given(seed=st.integers(0, 10**6), changes=st.tuples(*[st.sampled_from(["any", "up", "down", "never"])] * 4))
def test_advice_is_accepted_allowed_and_as_sparse_as_brute_force(seed, changes):
    grid = pd.DataFrame(product(range(4), repeat=4), columns=list("abcd"))
    rng = np.random.default_rng(seed)
    accepted = rng.random((4, 4, 4, 4)) < 0.08
    point = grid.iloc[rng.integers(len(grid))]
    accepted[tuple(point)] = False

    def model(frame):
        return accepted[tuple(frame.to_numpy().T)]

    def allowed(rows):
        up, down = (np.isin(changes, [way, "any"]) for way in ("up", "down"))
        return (((rows <= point) | up) & ((rows >= point) | down)).all(axis=1)

    limits = {name: Limit(change) for name, change in zip("abcd", changes, strict=True)}
    advice = Explainer(model, grid, True).explain(Requirements(format="counterfactual", point=point, limits=limits))
    possible = grid[model(grid) & allowed(grid)]
    assert advice.size == min((possible != point).sum(axis=1), default=0)
    assert model(advice.points).all()
    assert allowed(advice.points).all()


@pytest.mark.parametrize("realism", [1, 2, 3])
def test_a_forbidden_level_is_never_advised(people, refused, realism):
    explainer = Explainer(lambda frame: frame["area"] != "town", people, True, limits={"area": Limit(never=["city"])})
    assert set(explainer.counterfactuals(refused, realism=realism).points["area"]) == {"country"}
