import json
from itertools import product

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from explain_engine import Explainer, ExplainError, Limit, Options, Requirements

GRID = pd.DataFrame(product(range(1, 5), repeat=4), columns=list("abcd"))
DIRECTIONS = st.sampled_from(["any", "any", "any", "up", "down", "never"])
VALUES = st.none() | st.integers(1, 4)
RATIOS = st.none() | st.sampled_from([0.25, 0.5, 0.75, 1, 1.5, 2, 4])
FEATURE_LIMITS = st.just(Limit()) | st.one_of(
    st.builds(Limit, DIRECTIONS, low=VALUES, at_most=VALUES),
    st.builds(Limit, DIRECTIONS, high=VALUES, at_least=VALUES),
    st.builds(Limit, none_of=st.lists(st.integers(1, 4), max_size=2)),
)
RATIO_LIMITS = st.one_of(
    st.just(Limit()),
    *(st.builds(Limit, DIRECTIONS, **{bound: RATIOS}) for bound in ("low", "high", "at_least", "at_most")),
)


def obeys(row, point, limits):
    for key, limit in limits.items():
        new, now = (values["a"] / values["b"] if key == "a / b" else values[key] for values in (row, point))
        if (new > now and limit.change in ("down", "never")) or (new < now and limit.change in ("up", "never")):
            return False
        if not (limit.at_least or 0) <= new <= (limit.at_most or 9) or new in limit.none_of:
            return False
        if (new != now or key == "a / b") and not (limit.low or 0) <= new <= (limit.high or 9):
            return False
    return True


def advise(explainer, point, limits, **options):
    return explainer.explain(Options(format="counterfactual", point=point, limits=limits, **options))


@settings(max_examples=250, deadline=None, derandomize=True)
@given(seed=st.integers(0, 10**6), features=st.tuples(*[FEATURE_LIMITS] * 3), ratio=RATIO_LIMITS)
def test_advice_obeys_every_bound_and_is_as_sparse_as_brute_force(seed, features, ratio):
    rng = np.random.default_rng(seed)
    accepted = rng.random((5, 5, 5, 5)) < 0.2
    point = GRID.iloc[rng.integers(len(GRID))].to_dict()
    accepted[tuple(point.values())] = False

    def model(frame):
        return accepted[tuple(frame.to_numpy().T)]

    def changed(row):
        return {name for name in row if row[name] != point[name]}

    limits = dict(zip("abc", features, strict=True)) | {"a / b": ratio}
    possible = [row for row in GRID[model(GRID)].to_dict("records") if obeys(row, point, limits)]
    for realism in (1, 2, 3):
        advice = advise(Explainer(model, GRID, True), point, limits, realism=realism)
        assert advice.size == min((len(changed(row)) for row in possible), default=0)
        for row, alternative in zip(advice.points.to_dict("records"), advice.alternatives, strict=True):
            assert row in possible
            assert {change.feature for change in alternative.changes} == changed(row)


@pytest.mark.parametrize("limit", [Limit(high=150), Limit(at_most=150), Limit("down", at_most=150)])
def test_a_monthly_payment_is_brought_under_its_bound(german, limit):
    points = advise(Explainer(german.model, german.data, "good"), german.point, {"amount / duration": limit}).points
    assert len(points)
    assert (points["amount"] / points["duration"] <= 150).all()
    assert set(german.model.predict(points)) == {"good"}


def test_a_range_lets_the_present_value_stay_and_a_required_bound_does_not(planted, people, refused):
    explainer = Explainer(planted, people, "approved", limits={"age": Limit(low=30, high=70)})
    assert advise(explainer, refused, {}).points["age"].tolist() == [25]
    assert advise(explainer, refused, {"age": Limit(at_most=60)}).points["age"].tolist() == [25]
    assert advise(explainer, refused, {"age": Limit(at_least=26)}).points["age"].tolist() == [30]
    assert advise(explainer, refused, {"age": Limit(at_most=24)}).empty


def test_a_present_level_that_is_ruled_out_is_changed(planted, people, refused):
    explainer = Explainer(planted, people, "approved")
    assert set(advise(explainer, refused, {"area": Limit(never="town")}).points["area"]) == {"town"}
    assert set(advise(explainer, refused, {"area": Limit(never="city", none_of="town")}).points["area"]) == {"country"}
    assert advise(explainer, refused, {"area": Limit(none_of="town")}, features=["income", "debt"]).empty


def test_a_forced_change_is_not_taken_for_padding(planted, people, refused):
    advice = advise(Explainer(planted, people, "approved"), refused, {"age": Limit(at_least=40)}, min_size=3)
    assert advice.points.to_dict("records") == [refused | {"income": 51, "debt": 30, "age": 40}]


@pytest.mark.parametrize("key", ["age", "age + 0"])
def test_a_missing_number_meets_no_required_bound(planted, people, refused, key):
    points = advise(Explainer(planted, people, "approved"), refused | {"age": None}, {key: Limit(at_most=40)}).points
    assert len(points)
    assert (points["age"] <= 40).all()


def test_required_bounds_are_stored_only_if_set_and_are_replayed(planted, people, refused):
    explainer = Explainer(planted, people, "approved")
    limits = {"age": Limit(at_least=40), "area": Limit(none_of="city"), "debt": Limit("down")}
    advice = explainer.explain(Requirements(format="counterfactual", point=refused, limits=limits))
    stored = json.loads(json.dumps(advice.to_dict()))
    assert stored["options"]["limits"]["debt"] == {
        "change": "down",
        "low": None,
        "high": None,
        "step": None,
        "never": [],
    }
    assert explainer.replay(stored) == advice
    assert advice.points["age"].tolist() == [40]


@pytest.mark.parametrize(
    "limits", [{"area": Limit(at_most=1)}, {"area": Limit(none_of="moon")}, {"debt / income": Limit(none_of=[1])}]
)
def test_a_required_bound_that_does_not_fit_is_refused(planted, people, limits):
    with pytest.raises(ExplainError):
        Explainer(planted, people, "approved", limits=limits)


def test_a_quantity_takes_a_level_as_its_position(planted, people, refused):
    explainer = Explainer(planted, people, "approved", levels={"area": ["country", "town", "city"]})
    assert explainer.quantity("debt / income + 10 * area", refused) == 12.25
