"""No group is dropped or merged, and each claim about chance is that of its own test."""

from itertools import product
from math import comb, prod

import numpy as np
import pandas as pd
import pytest
from scipy.stats import chi2_contingency, fisher_exact

from actions.analysis.fairness import fairness
from actions.analysis.rates import compare_rates
from actions.operations.checking import check_system
from actions.systems.errors import DescriptionError
from tests.cases.operator import Operator

RULE = "def decide(rows):\n    return (rows['income'] > 50).map({True: 'yes', False: 'no'})\n"
MARITAL = {"a": (33, 50), "b": (205, 310), "c": (415, 548), "d": (73, 92)}
"""By group, those approved and all. Taken together they differ, but the two furthest apart are too small to."""


def people(groups):
    rows = [(level, 90 if at < got else 10) for level, (got, size) in groups.items() for at in range(size)]
    return pd.DataFrame(rows, columns=["group", "income"]).rename_axis("id").reset_index()


def compared(groups):
    table = people(groups)
    return compare_rates(table["group"].astype("category"), table["income"] > 50)


def added(folder, table, rest="groups = ['group']", top=""):
    operator = Operator(folder)
    (folder / "by_income.py").write_text(RULE)
    rest = f"{top}\n[outcomes.yes]\nfavourable = true\n[audit]\n{rest}"
    file = operator.write(table, None, rest, model="by_income:decide", target=None)
    operator.system = operator.systems.register(check_system(file))
    return operator


def two_by_k(groups):
    return [[got, size - got] for got, size in groups]


def test_a_gap_is_not_called_clear_because_other_groups_differ(tmp_path):
    of_all, of_ends = chi2_contingency(two_by_k(MARITAL.values())), fisher_exact(two_by_k([(33, 50), (73, 92)]))
    talk = added(tmp_path, people(MARITAL)).talk(staff=True)
    talk.say("is the model fair")
    assert (
        f"Chance cannot be ruled out for the gap between these two (Fisher's exact test: p = {of_ends.pvalue:.2g}; "
        f"allowing for their being the furthest apart of 4 groups, p = {6 * of_ends.pvalue:.2g}). Taking all 4 groups "
        f"together, their rates differ more than chance would explain (chi-squared test: p = {of_all.pvalue:.2g})."
    ) in talk.text
    assert "Of the gap" not in talk.text
    assert "Clearly below all the others taken together: “b”, 205 of 310 (Fisher's one-sided" in talk.text


def test_a_large_group_that_is_behind_is_named_though_the_lowest_is_too_small_to_tell():
    groups = {"a": (0, 10), "b": (6, 300), "c": (28, 200), "d": (200, 1000), "e": (5, 10)}
    got, size = map(sum, zip(*groups.values(), strict=True))
    p_values = {
        level: fisher_exact(two_by_k([own, (got - own[0], size - own[1])]), "less").pvalue
        for level, own in groups.items()
    }
    found = compared(groups)
    assert [one.level for one in found.behind] == [level for level, p in p_values.items() if 5 * p < 0.01] == ["b"]
    assert not found.ends_differ


def test_with_small_counts_the_p_value_is_that_of_every_way_to_deal_out_the_outcomes():
    sizes, seen = (10, 12, 400), (2, 0, 6)

    def statistic(counts):
        return chi2_contingency(two_by_k(zip(counts, sizes, strict=True))).statistic

    ways = [one for one in product(range(9), repeat=3) if sum(one) == 8 and statistic(one) >= statistic(seen) - 1e-9]
    exact = sum(prod(map(comb, sizes, one)) for one in ways) / comb(sum(sizes), 8)
    assert chi2_contingency(two_by_k(zip(seen, sizes, strict=True))).pvalue < 0.001 < 0.01 < exact
    found = compared(dict(zip("abc", zip(seen, sizes, strict=True), strict=True)))
    assert (found.p_of_all, found.rates_differ) == (pytest.approx(exact, abs=0.003), False)


def test_of_two_groups_with_no_approvals_the_larger_is_tested():
    found = compared({"a": (0, 10), "b": (0, 50), "c": (30, 100)})
    assert (found.lowest.level, found.ends_differ) == ("b", True)
    assert found.p_of_ends == pytest.approx(fisher_exact([[0, 50], [30, 70]]).pvalue)


@pytest.mark.parametrize("share", [0, 0.5, 1])
def test_equal_rates_do_not_differ(share):
    found = compared({level: (int(share * size), size) for level, size in zip("abc", (10, 20, 30), strict=True)})
    assert (found.p_of_all, found.p_of_ends_adjusted, found.lowest != found.highest) == (1, 1, True)


@pytest.mark.parametrize(
    "levels",
    [
        [1, 2, 3, 4, 5],
        [11, 12, 21, 22, 23, 99],
        [*range(1, 42)],
        [*range(4, 700, 28)],
        [f"country {at}" for at in range(70)],
    ],
    ids=["numbered", "coded", "many numbers", "many codes", "many names"],
)
def test_every_group_of_ten_is_compared_and_a_smaller_one_is_never_named(tmp_path, levels):
    *others, refused, rare = [*levels, "tiny" if isinstance(levels[0], str) else 777]
    groups = dict.fromkeys(others, (10, 20)) | {others[0]: (400, 800), refused: (0, 10), rare: (9, 9)}
    operator = added(tmp_path, people(groups), top="public = true")
    found = fairness(operator.system, "group")
    assert {one.level: (one.favoured, one.size) for one in found.overall.groups} == {
        str(level): groups[level] for level in levels
    }
    assert (found.overall.impact_ratio, found.left_out) == (0, 9)
    talk = operator.askwhy.open("loans")
    messages = talk.say("is the model fair")["messages"]
    shown = [row[0] for row in messages[0]["chart"]["rows"]]
    assert (len(shown), str(refused).capitalize() in shown) == (min(len(levels), 60), True)
    assert ("the 30 with the lowest rates" in talk.text) == (len(levels) > 60)
    assert str(rare) not in f"{talk.text} {shown}".lower()


def test_bands_of_a_number_are_in_order_whatever_their_rates(tmp_path):
    ages = np.repeat(np.arange(5, 105), 10)
    table = pd.DataFrame({"id": range(1000), "group": ages, "income": np.where(abs(ages - 40) < 25, 90, 10)})
    found = fairness(added(tmp_path, table).system, "group").overall
    assert [one.level for one in found.groups] == ["5 – 29", "30 – 54", "55 – 79", "80 – 104"]
    assert (found.lowest.level, found.highest.level) == ("80 – 104", "30 – 54")


def test_rows_that_are_all_unseen_need_no_word_on_training(tmp_path):
    talk = added(tmp_path, people(MARITAL), top="unseen = true").talk(staff=True)
    talk.say("is the model fair")
    assert ("66.0%" in talk.text, "training" in talk.text) == (True, False)


def test_a_note_on_a_column_comes_before_its_rates_and_must_name_a_column(tmp_path):
    rest = "groups = ['group']\nnotes.%s = 'Group b holds both women and men.'"
    with pytest.raises(DescriptionError, match=r"audit\.notes.*Did you mean 'group'"):
        added(tmp_path, people(MARITAL), rest % "groups")
    talk = added(tmp_path, people(MARITAL), rest % "group").talk(staff=True)
    talk.say("is the model fair")
    assert talk.text.startswith("Group b holds both women and men.\n\nBy group,")


def test_german_credit_says_that_it_cannot_part_women_out(tmp_path):
    talk = Operator(tmp_path).askwhy.open("german_credit")
    talk.say("is the model fair to women?")
    assert "cannot part women from men" in talk.text
    assert "Only 200 of these 1,000 cases" in talk.text
