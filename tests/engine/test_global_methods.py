"""The methods of Table 2 that explain a whole model, each against an answer that was planted."""

from itertools import product
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

from explain_engine import Explainer

EVERYWHERE = pd.DataFrame(product(range(10, 101), range(51)), columns=["income", "debt"])


@pytest.fixture(scope="module")
def signs():
    return pd.DataFrame(np.random.default_rng(2).choice([-1, 1], (2000, 7)), columns=list("abcdefg"))


def groups_of(told):
    return {"".join(sorted(group.features)): group.strength for group in told.groups}


def test_trepan_recovers_a_planted_rule(planted, people):
    tree = Explainer(planted, people).run("trepan")
    assert tree.size == 3
    assert (tree.predict(EVERYWHERE) == planted(EVERYWHERE)).all()


def test_trepan_finds_by_new_samples_what_the_population_never_shows(people):
    def model(frame):
        return (frame["income"] > 80) & (frame["debt"] <= 40)

    data = people[(people["income"] <= 80) | (people["debt"] <= 40)]
    explainer = Explainer(model, data)
    assert explainer.tree(leaves=8).features == ["income"]
    assert (explainer.run("trepan").predict(EVERYWHERE) == model(EVERYWHERE)).all()


def test_trepan_spends_its_leaves_where_most_rows_are_wrong(people):
    def model(frame):
        return np.where(
            frame["income"] > 30, np.where(frame["debt"] > 25, "b", "a"), np.where(frame["owner"], "c", "d")
        )

    assert set(Explainer(model, people).run("trepan", max_size=3).features) == {"income", "debt"}


def test_beta_covers_a_planted_rule_without_error_or_overlap(planted, people):
    rules = Explainer(planted, people).run("beta")
    assert (rules.predict(EVERYWHERE) == planted(EVERYWHERE)).all()
    assert (rules.size, rules.quality["coverage"], rules.quality["overlap"]) == (3, 1, 0)


def test_beta_describes_the_subspaces_that_it_is_asked_about(people):
    def model(frame):
        return np.where(frame["owner"], frame["debt"] <= 30, frame["income"] > 70)

    rules = Explainer(model, people).run("beta", among=["owner"])
    inner = {
        among: {one.feature.name for r in inside for one in r.conditions}
        for among, inside in rules.neighbourhoods.items()
    }
    assert inner == {"owner is yes": {"debt"}, "owner is no": {"income"}}
    assert (rules.predict(people) == model(people)).all()


def test_beta_keeps_to_its_three_constraints(german):
    rules = Explainer(german.model, german.data).run("beta", max_size=4, width=2, neighbourhoods=2)
    assert 1 <= rules.size <= 4
    assert max(len(rule.conditions) for rule in rules.rules) <= 1
    assert len(rules.neighbourhoods) <= 2


def test_goldeneye_finds_the_grouping_of_its_papers_example(signs):
    """(a XOR b) OR c, where d is noise."""
    told = Explainer(lambda frame: (frame["a"] != frame["b"]) | (frame["c"] > 0), signs[list("abcd")]).run("goldeneye")
    assert groups_of(told).keys() == {"ab", "c"}
    # Within the true class, c is set for 2 rows in 3 and so is a XOR b; both are lost for 1 in 9, of 3 rows in 4.
    assert told.quality["fidelity"] == pytest.approx(1 - 3 / 4 / 9, abs=0.025)


def test_goldeneye_tells_two_interactions_apart(signs):
    def model(frame):
        return 2 * (frame["a"] == frame["d"]) + (frame["b"] * frame["e"] * frame["f"] > 0)

    told = Explainer(model, signs).run("goldeneye")
    assert groups_of(told) == pytest.approx({"ad": 0.5, "bef": 0.5}, abs=0.05)
    assert told.quality["fidelity"] == 1


def test_vin_gives_each_planted_term_its_share_of_the_variance(signs):
    def model(frame):
        return 0.5 + frame["a"] * frame["b"] * frame["c"] + 2.0 * frame["d"] * frame["e"] + frame["f"]

    # The terms have the variances 1, 4 and 1, and a set has the variance of the term that holds it.
    expected = dict.fromkeys(["a", "b", "c", "ab", "ac", "bc", "abc", "f"], 1 / 6) | dict.fromkeys(
        ["d", "e", "de"], 4 / 6
    )
    told = Explainer(model, signs).run("vin", samples=2000)
    assert groups_of(told) == pytest.approx(expected, rel=0.15)
    # Seven features, the fifteen pairs of the six that matter, and the one triple whose pairs all interact.
    assert told.quality["sets_tried"] == 7 + 15 + 1


def test_vin_finds_no_interaction_in_a_sum(people):
    told = Explainer(lambda frame: np.sin(frame["income"]) + np.sqrt(frame["debt"]), people).run("vin", threshold=1e-9)
    assert [group.features for group in told.groups] == [("debt",), ("income",)]


def test_partial_dependence_is_the_mean_over_the_rows(planted, people):
    (curve,) = Explainer(planted, people.head(400), "approved").run("partial_dependence", features=["income"]).curves
    expected = [np.mean(planted(people.head(400).assign(income=value)) == "approved") for value in curve.values]
    assert curve.scores == pytest.approx(expected)
    assert (curve.values[0], curve.values[-1]) == (10, 100)


def test_ice_shows_the_crossing_curves_that_the_mean_hides(people):
    def model(frame):
        return np.where(frame["owner"], 0.03, -0.02) * frame["income"]

    (curve,) = Explainer(model, people).run("ice", features=["income"]).curves
    slopes = np.diff(curve.individuals, axis=1) / np.diff(curve.values)
    assert set(slopes.round(9).flat) == {0.03, -0.02}
    assert abs(np.diff(curve.scores) / np.diff(curve.values)).max() < 0.003


def test_group_qii_is_the_mean_of_its_members_influences(linear, people):
    group = people[people["income"] < 25]
    weights = Explainer(linear, people, "approved").run("qii", group=group).weights
    assert weights["income"] == pytest.approx(0.005 * (people["income"].mean() - group["income"].mean()), rel=0.02)
    assert weights["area"] == 0


@pytest.mark.parametrize(
    "method",
    [
        "trepan",
        "goldeneye",
        "vin",
        "anchors",
        "shapley",
        "lime",
        "counterfactuals",
        "qii",
        "lemna",
        "partial_dependence",
    ],
)
def test_a_search_stops_at_its_budget_and_says_so(german, method):
    called = SimpleNamespace(**{name: getattr(german.model, name) for name in ("predict", "predict_proba", "classes_")})
    told = Explainer(called, german.data, "good").run(method, german.point, max_rows=1500, max_calls=6)
    assert told.cost.rows <= 1500
    assert told.cost.calls <= 6
    assert "budget" in told.notes
