"""Each format against an answer that is known beforehand."""

from itertools import permutations

import numpy as np
import pandas as pd
import pytest

from explain_engine import Explainer, Options, Requirements

APPROVED = {"income": 80, "debt": 10, "age": 40, "area": "city", "owner": True}


@pytest.mark.parametrize("realism", [1, 2, 3])
def test_a_rule_finds_the_planted_conditions(planted, people, realism):
    rule = Explainer(planted, people).explain(Options(format="rule", point=APPROVED, realism=realism))
    covered = rule.covers(people)
    assert set(rule.features) == {"income", "debt"}
    assert np.mean(planted(people[covered]) == "approved") >= 0.95
    assert rule.coverage == covered.mean() > 0.7 * np.mean(planted(people) == "approved")
    assert rule.covers(pd.DataFrame([APPROVED])).all()


def test_an_outcome_that_nearly_everyone_gets_needs_no_condition(people):
    rule = Explainer(lambda frame: frame["income"] > 10, people).anchor(APPROVED)
    assert rule.size == 0
    assert "nearly_everyone" in rule.notes


def test_a_tree_recovers_the_planted_thresholds(planted, people):
    tree = Explainer(planted, people).tree(leaves=6)
    everywhere = pd.DataFrame(
        [(income, debt) for income in range(101) for debt in range(51)], columns=["income", "debt"]
    )
    assert tree.size == 3
    assert (tree.predict(everywhere) == planted(everywhere)).all()
    assert not tree.probabilistic


def test_a_tree_groups_levels_and_routes_missing_values(people):
    data = people.assign(income=people["income"].where(people["age"] > 30))

    def model(frame):
        return (frame["area"] != "country") & ~(frame["income"] <= 60)

    assert (Explainer(model, data).tree(leaves=3).predict(data) == model(data)).all()


def test_shapley_values_of_a_linear_model_have_their_closed_form(linear, people, refused):
    background = people.head(200)
    weights = Explainer(linear, people).shapley(refused, background).weights
    slopes = pd.Series({"income": 0.005, "debt": -0.004, "owner": 0.05, "age": 0.0005})
    toward_rejection = -slopes * (pd.Series(refused)[slopes.index].astype(float) - background[slopes.index].mean())
    assert weights[slopes.index].to_numpy() == pytest.approx(toward_rejection.to_numpy())
    assert weights["area"] == pytest.approx(0)


def test_shapley_values_match_the_mean_over_every_order(planted, people, refused):
    background, expected = people.head(12), pd.Series(0.0, people.columns)
    orders = list(permutations(people.columns))
    for order in orders:
        mixed = background
        for name in order:
            before, mixed = np.mean(planted(mixed) == "rejected"), mixed.assign(**{name: refused[name]})
            expected[name] += (np.mean(planted(mixed) == "rejected") - before) / len(orders)
    weights = Explainer(planted, people).shapley(refused, background).weights
    assert weights[expected.index].to_numpy() == pytest.approx(expected.to_numpy())


def test_sampled_shapley_values_add_up_to_the_gap_in_probability(german):
    weights = Explainer(german.model, german.data).shapley(german.point).weights
    gap = german.model.predict_proba(german.point)[0, 0] - german.model.predict_proba(german.data)[:, 0].mean()
    assert weights.sum() == pytest.approx(gap)


def test_a_feature_that_the_model_ignores_is_not_given_as_a_reason(planted, people, refused):
    reasons = Explainer(planted, people).explain(Requirements(format="importance", simplicity=1, point=refused))
    assert set(reasons.features) == {"income", "debt"}


def test_the_first_reasons_are_those_for_the_outcome(linear, people, refused):
    point = refused | {"income": 45, "debt": 50, "owner": True, "age": 18}
    reasons = Explainer(linear, people).explain(Requirements(format="importance", simplicity=3, point=point))
    assert reasons.features == ["debt", "income", "age"]
    assert [one.feature for one in reasons.left_out] == ["owner"]


@pytest.mark.parametrize("local", [True, False])
def test_curves_of_a_linear_model_have_its_slopes(linear, people, refused, local):
    asked = Requirements(format="dependence", simplicity=2, point=refused if local else None)
    plot = Explainer(linear, people, favourable="approved").explain(asked)
    # The variances are 0.0172, 0.0035, 0.0006 and 0.0001, so income alone is right at the 80% mark.
    assert plot.features in (["income"], ["income", "debt"])
    assert plot.curves[0].share == pytest.approx(0.805, abs=0.04)
    assert np.diff(plot.curves[0].scores) / np.diff(plot.curves[0].values) == pytest.approx(0.005)


def test_a_global_importance_ranks_features_by_their_spread(linear, people):
    importance = Explainer(linear, people).explain(Requirements(format="importance", simplicity=1))
    assert importance.features == ["income", "debt", "owner", "age"]
