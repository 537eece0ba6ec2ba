"""Scopes, populations, samplers and generators, and the questions of the framework's paper."""

import json
from itertools import product

import numpy as np
import pandas as pd
import pytest

from explain_engine import Explainer, ExplainError, Options, generators, samplers

METHODS = (
    "trepan beta goldeneye vin partial_dependence ice qii anchors lime shapley lemna local_gradient counterfactuals"
)
SCHEMA = {"income": (10, 100), "debt": (0, 50), "area": ["town", "city"]}
APPROVED = {"income": 60, "debt": 25, "age": 40, "area": "city", "owner": True}
ON_TABLES = [samplers.RealRows, samplers.PopulationValues, samplers.UniformValues, samplers.Marginals, samplers.Masking]


@pytest.mark.parametrize("method", METHODS.split())
def test_every_method_is_a_technical_option_that_replays_and_refines(planted, people, method):
    explainer = Explainer(planted, people, "approved")
    told = explainer.explain(Options(method=method, point=APPROVED))
    assert told.method == method
    assert told.features[0] in ("income", "debt")
    assert explainer.replay(json.loads(json.dumps(told.to_dict(), allow_nan=False))) == told
    simpler = explainer.refine(told, "simpler")
    # One group of two features, and one change, are as simple as these answers can be.
    is_simplest = method in ("goldeneye", "counterfactuals")
    assert (told.size == 1, "unchanged" in simpler.notes) == (is_simplest, is_simplest)
    assert 1 <= simpler.size <= max(1, told.size - 1)
    assert explainer.refine(told, "other_format").format != told.format


@pytest.mark.parametrize("method", METHODS.split())
def test_every_method_works_with_a_schema_and_no_population(planted, method):
    told = Explainer(planted, schema=SCHEMA, favourable="approved").run(method, APPROVED)
    assert told.features[0] in ("income", "debt")
    assert "no_population" in told.notes


@pytest.mark.parametrize(("sampler", "name"), list(product(ON_TABLES, generators.__all__)))
def test_any_sampler_serves_any_generator_of_tables(planted, people, sampler, name):
    generator, explainer = getattr(generators, name)(), Explainer(planted, people.head(500), "approved")
    point = APPROVED if "point" in generator.design.scopes else None
    if "table" not in generator.design.data or (sampler.traits.needs_point and point is None):
        with pytest.raises(ExplainError, match=r"does not work on a table|perturbs one point"):
            explainer.compose(sampler(), generator, point)
    else:
        told = explainer.compose(sampler(), generator, point)
        assert told.format == generator.design.format
        assert {"income", "debt"} & set(told.features or told.weights.index[:1])


def anyone(subjects, population, count, rng):
    return population.sample(count, replace=True, random_state=rng)


@pytest.mark.parametrize(
    ("sampler", "generator", "point", "reason"),
    [
        (anyone, generators.RuleSearch(), APPROVED, "asks for rows that meet its conditions, and .* is one-shot"),
        (samplers.RealRows(), generators.ShapleyValues(), None, "about one point"),
        (samplers.RemoveWords(), generators.LinearModel(), APPROVED, "RemoveWords does not work on a table"),
        (samplers.Masking(), generators.SurrogateTree(), None, "Masking perturbs one point"),
        (samplers.Masking(radius=2), generators.LinearModel(), APPROVED, "radius = 2"),
        (samplers.Masking(), generators.LinearModel(samples=-1), APPROVED, "samples = -1"),
        (samplers.Masking, generators.LinearModel(), APPROVED, r"write Masking\(\)"),
        (lambda *_: None, generators.LinearModel(), APPROVED, "must return a DataFrame"),
        (lambda point, *_: point.assign(area="moon"), generators.Sweep(), APPROVED, "'area' a value"),
        (lambda point, *_: point.assign(age=0.5), generators.Sweep(), APPROVED, "'age' a value"),
        (lambda point, *_: point[["age"]], generators.Sweep(), APPROVED, "lacks 'area'"),
    ],
)
def test_a_pair_that_does_not_fit_is_refused_with_the_reason(planted, people, sampler, generator, point, reason):
    with pytest.raises(ExplainError, match=reason):
        Explainer(planted, people).compose(sampler, generator, point)


def test_selection_is_refused_where_the_population_is_empty(planted):
    with pytest.raises(ExplainError, match="RealRows needs real rows, and the population is empty"):
        Explainer(planted, schema=SCHEMA).compose(samplers.RealRows(), generators.SurrogateTree())


def test_a_custom_sampler_decides_what_the_point_is_compared_with(linear, people, refused):
    def same_area(subjects, population, count, rng):
        return population[population["area"] == subjects["area"].iloc[0]]

    explainer = Explainer(linear, people)
    told = explainer.compose(same_area, generators.ShapleyValues(), refused)
    assert told.weights["income"] == pytest.approx(0.005 * (people.query("area == 'town'")["income"].mean() - 20))
    with pytest.raises(ExplainError, match="is not stored"):
        explainer.replay(told.to_dict())


def test_a_group_gets_the_tree_of_its_own_members(people):
    def model(frame):
        return np.where(frame["owner"], frame["debt"] <= 30, frame["income"] > 70)

    explainer = Explainer(model, people)
    assert explainer.run("trepan", group=people[people["owner"]]).features == ["debt"]
    assert explainer.run("trepan", group=people[~people["owner"]]).features == ["income"]


class Capitals:
    """Section 4's filter: the more capital letters, the likelier spam, and even odds at one half."""

    classes_ = np.array(["ham", "spam"])

    def predict_proba(self, frame):
        spam = 1 / (1 + np.exp(-10 * (frame["capitals"].to_numpy() - 0.5)))
        return np.column_stack([1 - spam, spam])

    def predict(self, frame):
        return np.where(frame["capitals"] >= 0.5, "spam", "ham")


def test_the_papers_two_samplings_disagree_on_whether_a_value_mattered():
    usual = pd.DataFrame({"capitals": [0.03, 0.21, 0.17, 0.1, 0.4, 0.01, 0.0]})
    uniform = pd.DataFrame({"capitals": [0.45, 0.87, 0.15, 0.4, 0.98, 0.49, 0.54]})
    explainer, point = Explainer(Capitals(), usual), {"capitals": 0.5}
    by_population = explainer.run("qii", point).weights["capitals"]
    assert by_population == pytest.approx(0.5 - Capitals().predict_proba(usual)[:, 1].mean())
    assert by_population > 0.4
    assert abs(explainer.run("qii", point, background=uniform).weights["capitals"]) < 0.05


def test_an_increase_is_sampled_uniformly_and_an_influence_from_the_population():
    data = pd.DataFrame({"capitals": [*np.random.default_rng(0).beta(1, 9, 998).round(2), 0, 1]})
    explainer, point = Explainer(Capitals(), data, "spam"), {"capitals": 0.5}
    assert explainer.run("qii", point).weights["capitals"] > 0.4
    assert abs(explainer.run("qii", point, sampler="uniform_values").weights["capitals"]) < 0.04
    (uniform,), (crowded,) = (explainer.run(name, point).curves for name in ("increase", "ice"))
    assert uniform.scores == pytest.approx(Capitals().predict_proba(pd.DataFrame({"capitals": uniform.values}))[:, 1])
    assert sum(value > 0.5 for value in uniform.values) >= 7 > 3 >= sum(value > 0.5 for value in crowded.values)


def test_a_contrast_shares_the_gap_among_the_features_that_differ(linear, people, refused):
    explainer, other = Explainer(linear, people), refused | {"income": 90, "debt": 5, "area": "city"}
    told = explainer.run("contrast", refused, other=other)
    assert told.weights.to_dict() == pytest.approx({"income": 0.005 * 70, "debt": 0.004 * 40, "area": 0})
    assert (told.decision, told.other_decision) == ("rejected", "approved")
    assert explainer.replay(json.loads(json.dumps(told.to_dict()))) == told


def test_a_contrast_says_when_there_is_none(linear, people, refused):
    explainer = Explainer(linear, people)
    told = explainer.run("contrast", refused, other=refused)
    assert (told.size, list(told.notes)) == (0, ["same_outcome"])
    with pytest.raises(ExplainError, match="exactly one other point"):
        explainer.run("contrast", refused)
