import json

import pandas as pd
import pytest

from explain_engine import Context, Explainer, ExplainError, Limit, Options, Requirements

FORMATS = ["rule", "importance", "tree", "counterfactual", "dependence"]


def test_a_point_is_matched_by_name_in_any_container(planted, people, refused):
    explainer = Explainer(planted, people)
    backwards = dict(reversed(refused.items()))
    for point in (backwards, pd.Series(backwards), pd.DataFrame([backwards]), refused | {"id": 7}):
        assert explainer.shapley(point).weights.equals(explainer.shapley(refused).weights)


@pytest.mark.parametrize("format", FORMATS)
@pytest.mark.parametrize("realism", [1, 2, 3])
def test_the_model_always_gets_its_own_dtypes(people, refused, format, realism):
    data = people.astype({"area": "category", "debt": "Int64", "age": "float32"}).assign(year=2024)
    data["income"] = data["income"].where(data["age"] > 24)

    def model(frame):
        assert (frame.dtypes == data.dtypes).all()
        return ((frame["income"] > 50) & (frame["debt"] <= 30)).to_numpy(bool)

    point = refused | {"income": None, "debt": 20, "year": 2024}
    told = Explainer(model, data, True).explain(Requirements(format=format, realism=realism, point=point))
    assert "income" in json.loads(json.dumps(told.to_dict(), allow_nan=False))["features"]


def test_a_level_that_nobody_has_is_explained_and_flagged(people, refused):
    told = Explainer(lambda frame: frame["area"] == "moon", people).shapley(refused | {"area": "moon"})
    assert told.weights["area"] == pytest.approx(1)
    assert "area" in told.notes["unseen_value"]


@pytest.mark.parametrize(
    ("ask", "complaint"),
    [
        (lambda e, p: e.explain(Context("lay")), "Unknown profile 'lay'"),
        (lambda e, p: e.explain(Context(point={"income": 3})), "lacks 'age', 'area', 'debt', 'owner'"),
        (lambda e, p: e.explain(Context(point=pd.DataFrame([p, p]))), "one row"),
        (lambda e, p: e.explain(Context(point=p | {"debt": "much"})), "'debt' is a number"),
        (lambda e, p: e.explain(Context(point=p, actionable=["incom"])), "Did you mean 'income'"),
        (lambda e, p: e.explain(Requirements(format="counterfactual")), "about one point"),
        (lambda e, p: e.explain(Options(method="shapley", format="tree", point=p)), "gives the format 'importance'"),
        (lambda e, p: e.explain(Options(point=p, limits={"area": Limit("up")})), "order of its levels"),
        (lambda e, p: e.run("counterfactuals", p, limits={"incom": Limit("up")}), "names no feature"),
        (lambda e, p: e.counterfactuals(p, target="aproved"), "Did you mean 'approved'"),
        (lambda e, p: e.anchor(p, precision=95), "precision = 95"),
        (lambda e, p: e.refine(e.tree(), "simple"), "Did you mean 'simpler'"),
    ],
)
def test_a_faulty_question_is_refused_with_its_fault(planted, people, refused, ask, complaint):
    with pytest.raises(ExplainError, match=complaint):
        ask(Explainer(planted, people), refused)
