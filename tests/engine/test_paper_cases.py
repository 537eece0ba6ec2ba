import numpy as np

from explain_engine import Context, Explainer

FREE = ["amount", "duration", "credits_at_bank", "job", "telephone"]


def test_a_lay_user_who_wants_to_trust_adult_gets_three_leaves_and_then_more(adult):
    explainer = Explainer(adult.model, adult.seen, favourable=">50K")
    decisions = adult.model.predict(adult.unseen)

    first = explainer.explain(Context("lay_user", "trust", "global"))
    agreement = np.mean(first.predict(adult.unseen) == decisions)
    assert (first.format, first.size, first.unmet) == ("tree", 3, ())
    assert agreement >= 0.88
    assert abs(first.quality["fidelity"] - agreement) < 0.02

    second = explainer.refine(first, "more_detail")
    assert 3 < second.size <= 6
    assert np.mean(second.predict(adult.unseen) == decisions) > agreement
    assert second.to_dict()["requirements"]["simplicity"] == {"values": [2], "hard": True}
    assert second.to_dict()["requirements"]["format"] == {"values": ["tree"], "hard": True}


def test_application_286_needs_at_most_two_changes(german):
    explainer = Explainer(german.model, german.data, favourable="good")
    advice = explainer.explain(Context("lay_user", "action", point=german.point, actionable=FREE))

    assert german.model.predict(german.point)[0] == "bad"
    assert advice.format == "counterfactual"
    assert set(german.model.predict(advice.points)) == {"good"}
    changed = advice.points.to_numpy() != german.point.to_numpy()
    assert 1 <= changed[0].sum() == advice.size <= 2
    assert set(german.data.columns[changed.any(axis=0)]) <= set(FREE)


def test_the_principal_reasons_for_286_do_not_depend_on_the_seed(german):
    reasons = {
        frozenset(Explainer(german.model, german.data, "good", seed).shapley(german.point).features[:4])
        for seed in range(3)
    }
    assert len(reasons) == 1
