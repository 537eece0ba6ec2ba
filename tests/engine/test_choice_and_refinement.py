import json
from itertools import product

import numpy as np
import pytest

from explain_engine import Context, Explainer, Options, Requirements

FORMATS = ["rule", "importance", "tree", "counterfactual", "dependence"]
MOST_ITEMS = {3: [3, 3, 3, 2, 1], 2: [5, 6, 6, 3, 3], 1: [10, 12, 12, 5, 8]}


@pytest.fixture(scope="module")
def explainer(german):
    return Explainer(german.model, german.data, favourable="good")


@pytest.mark.parametrize(("format", "simplicity"), [one for one in product(FORMATS, [3, 2, 1]) if one != ("rule", 3)])
def test_simplicity_bounds_the_size(explainer, german, format, simplicity):
    told = explainer.explain(Requirements(format=format, simplicity=simplicity, realism=2, point=german.point))
    assert told.format == format
    assert 1 <= told.size <= MOST_ITEMS[simplicity][FORMATS.index(format)]


def test_the_simplest_rule_is_given_where_one_holds(planted, people, refused):
    told = Explainer(planted, people).explain(Requirements(format="rule", simplicity=3, realism=2, point=refused))
    assert (told.size, told.unmet) == (1, ())


def test_simplicity_gives_way_and_says_so_where_a_short_rule_would_be_below_its_floor(explainer, german):
    short = explainer.explain(Options(method="anchors", point=german.point, realism=2, max_size=3))
    told = explainer.explain(Requirements(format="rule", simplicity=3, realism=2, point=german.point))
    assert short.precision < 0.75 <= told.precision
    assert (3 < told.size <= 5, told.unmet) == (True, ("simplicity",))


@pytest.mark.parametrize("format", FORMATS)
def test_an_actionable_explanation_uses_only_actionable_features(explainer, german, format):
    free = ["amount", "duration", "savings"]
    told = explainer.explain(Requirements(format=format, actionability=True, actionable=free, point=german.point))
    assert set() < set(told.features) <= set(free)


def test_generality_is_measured_on_the_nearest_real_rows(planted, people, refused):
    exact = Explainer(planted, people).explain(Requirements(format="tree", generality=3, point=refused))
    assert (exact.quality["generality"], exact.unmet) == (3, ())

    def parity(frame):
        return (frame["income"] + frame["debt"]) % 2 == 0

    hopeless = Explainer(parity, people).explain(Requirements(format="tree", generality=3, point=refused))
    assert (hopeless.quality["generality"], hopeless.unmet) == (1, ("generality",))


def test_nature_passes_over_an_approximate_rule_but_not_an_exact_one(explainer, german, planted, people, refused):
    asked = {"format": ["rule", "importance"], "nature": False}
    assert explainer.explain(Requirements(**asked, simplicity=3, realism=2, point=german.point)).format == "importance"
    assert Explainer(planted, people).explain(Requirements(**asked, point=refused)).format == "rule"


def test_priorities_decide_between_soft_requirements(explainer, german):
    asked = {"format": ["tree", "importance"], "nature": [False, True], "point": german.point}
    assert explainer.explain(Requirements(**asked, priorities=["format", "nature"])).format == "tree"
    assert explainer.explain(Requirements(**asked, priorities=["nature", "format"])).format == "importance"


def test_the_choice_stops_at_a_candidate_that_cannot_be_beaten(planted, people, refused):
    explainer = Explainer(planted, people)
    alone = explainer.explain(Requirements(format="tree", simplicity=3, point=refused))
    among = explainer.explain(Requirements(format=FORMATS[2:], simplicity=[3, 2, 1], point=refused))
    assert among.cost == alone.cost


@pytest.mark.parametrize("format", FORMATS)
def test_detail_grows_and_shrinks_strictly_until_it_says_that_it_cannot(explainer, german, format):
    last = explainer.explain(Requirements(format=format, simplicity=3, realism=2, point=german.point))
    for wish, sign in (("more_detail", 1), ("simpler", -1)):
        steps = 0
        while "unchanged" not in (refined := explainer.refine(last, wish)).notes:
            assert np.sign(refined.size - last.size) == sign
            assert refined.format == format
            last, steps = refined, steps + 1
        assert steps >= 1
        assert refined.size == last.size


def test_other_format_comes_round_to_every_format(explainer, german):
    shown = [explainer.explain(Context(point=german.point))]
    for _ in range(4):
        shown.append(explainer.refine(shown[-1], "other_format"))
    assert {told.format for told in shown} == set(FORMATS)


def test_more_realistic_goes_up_to_real_rows(explainer, german):
    told = explainer.explain(Context("technical_expert", "improve", point=german.point))
    for realism in (2, 3):
        told = explainer.refine(told, "more_realistic")
        assert told.options.realism == realism
    assert "unchanged" in explainer.refine(told, "more_realistic").notes


def test_more_general_holds_more_widely(explainer, german):
    narrow = explainer.explain(Options(format="importance", max_size=1, point=german.point))
    assert explainer.refine(narrow, "more_general").quality["generality"] > narrow.quality["generality"]


def test_the_wish_for_something_actionable_gives_advice(explainer, german):
    told = explainer.explain(Context(point=german.point, actionable=["checking_account"]))
    assert explainer.refine(told, "actionable").features == ["checking_account"]


@pytest.mark.parametrize("format", FORMATS)
def test_an_answer_does_not_depend_on_what_was_asked_between_and_replays_from_json(explainer, german, format):
    asked = Requirements(format=format, simplicity=2, realism=2, point=german.point)
    fresh = Explainer(german.model, german.data, favourable="good").explain(asked)
    explainer.explain(Context("auditor", point=german.data.iloc[3]))
    assert explainer.explain(asked) == fresh
    assert explainer.replay(json.loads(json.dumps(fresh.to_dict(), allow_nan=False))) == fresh


def test_no_row_is_asked_twice_and_the_cost_is_true(linear, people, refused):
    asked = []

    class Watched:
        classes_ = linear.classes_

        def predict(self, frame):
            asked.append(frame)
            return linear.predict(frame)

    cost = Explainer(Watched(), people).explain(Context("technical_expert", "trust", point=refused)).cost
    rows = [tuple(row) for frame in asked for row in frame.to_numpy()]
    assert (cost.calls, cost.rows) == (len(asked), len(rows))
    assert len(set(rows)) == len(rows)
