"""What a stored explanation claims is tested on the model, without the method that made it."""

import json

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression

from explain_engine import Explainer
from explain_engine.methods.catalogue import METHODS

POINT = {"income": 40, "debt": 20, "age": 40, "area": "city", "owner": False}
OTHER = POINT | {"income": 90, "debt": 5}


def stored(explainer, name, point=POINT, **options):
    options |= {"other": OTHER} if name == "contrast" else {"features": ["income"]} if name == "increase" else {}
    options |= {"samples": 2000} if hasattr(METHODS[name].generator, "samples") and name != "shapley" else {}
    found = explainer.run(name, point if "point" in METHODS[name].scopes else None, **options)
    return json.loads(json.dumps(found.to_dict(), allow_nan=False))


def failing(explainer, told):
    return [claim.says for claim in explainer.check(told) if not claim.holds]


@pytest.mark.parametrize("name", METHODS)
def test_claims_hold_on_their_own_model_and_not_on_another_that_decides_the_point_alike(planted, people, name):
    def another(frame):
        return np.where((frame["income"] < 35) | (frame["age"] > 45), "approved", "rejected")

    own = Explainer(planted, people, "approved")
    told = stored(own, name)
    assert failing(own, told) == []
    other = Explainer(another, people, "approved")
    assert failing(other, told) != []


@pytest.mark.parametrize("name", ["shapley", "counterfactuals", "anchors", "surrogate_tree", "beta", "ice"])
def test_a_regressors_claims_hold(people, name):
    explainer = Explainer(lambda rows: rows["income"] * 1.5 - rows["debt"] + 0.25, people, (70, 100))
    assert failing(explainer, stored(explainer, name)) == []


@pytest.mark.parametrize("size", [None, 1])
@pytest.mark.parametrize("prefer_exact", [False, True])
def test_weights_that_do_not_add_up_are_found_on_either_scale(people, prefer_exact, size):
    rows = people[["income", "debt"]][:300]
    model = LogisticRegression().fit(rows, rows["income"] - rows["debt"] > 30)
    explainer = Explainer(model, rows, True, prefer_exact=prefer_exact)
    told = stored(explainer, "shapley", {"income": 20, "debt": 40}, max_size=size)
    assert failing(explainer, told) == []
    for one in (*told["contributions"], *told["left_out"]):
        one["weight"] *= 1.1
    (false,) = failing(explainer, told)
    assert "add up" in false


def test_advice_that_falls_short_and_a_wrong_decision_are_named(planted, people):
    explainer = Explainer(planted, people, "approved")
    told = stored(explainer, "counterfactuals")
    told["alternatives"][0]["changes"][0]["needed"], told["decision"] = 50, "approved"
    assert failing(explainer, told) == ["The model decides approved.", "Alternative 1 gets approved."]
