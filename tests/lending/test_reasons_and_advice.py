"""Approval takes 60 points, and referral 45: one for $100 of pay up to $5,000, and a half for a month up to 60."""

import re

import numpy as np
import pandas as pd
import pytest

from actions.languages.language import language_of
from actions.systems.asking.closeness import CLEAR, CLOSE, lead_of
from tests.lending.conftest import SOUND, applicants

CODE = '[[reason_codes]]\nfeatures = ["pay", "ratio"]\ncode = "R7"\nsentence = "Income is too low for the debt"'


def told(talk, label, text="that one"):
    talk.say(text, label)
    return talk.text


@pytest.mark.parametrize(
    ("values", "reason"),
    [
        ({"pay": 1000}, "Your pay: $1,000, which is too small."),
        ({"ratio": 49.123456}, "Your debt ratio: 49.1%, which is too high."),
        ({"months": 4}, "Your credit history: 4 months, which is too short."),
        ({"opened": "17 Mar 2024"}, "Your opening date: 17 March 2024, which is too recent."),
        ({"months": -9}, "Your credit history: no credit file."),
    ],
)
def test_a_reason_has_its_direction(lending, values, reason):
    assert f"1. {reason}" in told(lending.person(**values), "why")


def test_a_negligible_reason_is_not_given(lending):
    assert "phone" not in told(lending.person(pay=1000, phone=0), "why")


def test_a_policy_is_heard_honoured_by_what_ifs_and_satisfied_by_advice(lending):
    talk = lending.person(months=1, pay=5000)
    assert "declined under a fixed rule, which stands before the model: “We need three months of history.”" in told(
        talk, "why"
    )
    assert "still be declined. That is under a fixed rule" in told(talk, "what_if", "what if my pay were 8000")
    assert "referred if your credit history were 3 months instead of 1 month (a wait of about 2 months)" in told(
        talk, "what_to_change"
    )
    assert "18 or older" in told(lending.person(age=17, months=1), "why")
    assert "fixed rule" not in told(lending.person(months=-9), "why")


@pytest.mark.parametrize(
    ("pay", "advice"), [(1020, "referred if your pay were $1,500"), (2020, "approved if your pay were $3,000")]
)
def test_advice_is_the_nearest_step_to_the_next_better_grade(lending, pay, advice):
    assert advice in told(lending.person(pay=pay), "what_to_change")


def test_a_blank_is_asked_for_with_the_values_that_would_pass(lending):
    # 65 points, less 5 for each one over 42, must stay at 60.
    said = told(lending.person(ratio=None, pay=3500), "what_to_change")
    assert "approved if your debt ratio, which is missing, were up to about 43%. Please give us the missing" in said


def test_a_long_wait_comes_last_and_none_is_longer_than_three_years(lending):
    talk = lending.person(pay=4000, months=20)
    told(talk, "what_to_change")
    needed = [[one["needed"] for one in option["changes"]] for option in talk.chart["options"]]
    assert (needed[0], needed[-1]) == (["$5,000"], ["40 months (a wait of about 20 months)"])
    talk = lending.person(pay=1000, months=4)
    told(talk, "what_to_change")
    assert all(way.get("months", 0) <= 40 for way in talk.state.discussed.advice)


def test_advice_keeps_within_a_features_reach_and_the_report_flags_what_does_not(new_lending):
    report = new_lending.run("add", new_lending.add().file, "--sample", 30).stdout
    assert re.search(r"Extreme advice on pay: \d+ of 30", report)
    assert f"The policy `age < 18` decides {(applicants()['age'] < 18).sum()} of 240" in report
    new_lending.add(pay='reach = "20%"')
    assert "$3,000" in told(new_lending.person(pay=2500), "what_to_change")
    assert "found no change" in told(new_lending.person(pay=2450), "what_to_change")


def test_an_effect_is_told_by_where_it_levels_off_and_where_it_turns(lending):
    said = told(lending.person(pay=2000), "feature_effect", "did my pay matter")
    assert 4500 <= int(re.search(r"more helps, up to about \$([\d,]+)", said)[1].replace(",", "")) <= 5600
    assert "From $3,000, your application would be approved." in said


def test_a_special_code_is_a_value_of_its_own_on_a_chart(lending):
    talk = lending.person(months=20)
    assert "“no credit file” does worse" in told(talk, "feature_effect", "did my credit history matter")
    (curve,) = talk.chart["curves"]
    assert (curve["kind"], curve["points"][0]["label"]) == ("levels", "no credit file")
    assert not any("-" in point["label"] for point in curve["points"])


def test_a_date_can_be_tried(lending):
    said = told(lending.person(opened="2024-03-17"), "what_if", "what if my opening date were 3rd of March 2021")
    assert "3 March 2021 instead of 17 March 2024, your application would be approved" in said


def test_chat_notice_and_summary_agree_on_merged_reasons_and_the_notice_can_be_sent(new_lending):
    values = {"pay": 2000, "ratio": 46.0, "months": 30}
    talk = new_lending.add(rest=CODE).person(**values)
    reasons = re.findall(r"^\d\. (.*)", told(talk, "why"), re.MULTILINE)
    assert reasons[0].startswith(
        "Income is too low for the debt. (Code R7) Your pay: $2,000, which is too small. Your debt"
    )
    new_lending.notices(pd.DataFrame([{"id": "N1", **SOUND, **values}]))
    (line,), page = new_lending.listed(), new_lending.page("N1")
    assert ([line["reason_1"], line["reason_2"]], line["code_1"], line["code_2"]) == (reasons, "R7", "")
    parts = (*reasons, "Example Lending", "Exampletown", "A <legal> paragraph.", "signed it off", "17 May 2020")
    assert [part for part in parts if part not in page] == []


def test_a_notice_has_a_reason_where_the_case_is_better_than_most_in_everything(new_lending):
    table = applicants().assign(pay=1000, ratio=30.0, months=20, opened="2020-05-17", phone=1)
    table.loc[:19, ["pay", "months"]] = [5000, 60]
    new_lending.add(table).notices(pd.DataFrame([{"id": "N1", **SOUND, "pay": 2000, "months": 30}]))
    assert new_lending.listed()[0]["reason_1"].startswith("Your pay: $2,000")


@pytest.mark.parametrize(
    ("value", "unit", "words"),
    [
        (89.86105825, "months", "89.9 months"),
        (-0.0, "", "0"),
        (-1e-13, "%", "0%"),
        (1717.5, "$", "$1,717.50"),
        (-5, "$", "-$5"),
        (123456.789, "$", "$123,457"),
        (0.0105, "", "0.0105"),
        (0.30000000000000004, "", "0.3"),
    ],
)
def test_a_number_is_written_as_a_person_would(value, unit, words):
    assert language_of("en").amount(value, unit) == words


def test_a_close_call_is_judged_by_the_odds_and_beside_the_others():
    def lead(risk, others):
        chances = [np.column_stack([1 - np.array(one), one]) for one in ([risk], others)]
        return lead_of(chances[0], 1, chances[1], (1, 0.03))

    spread = np.linspace(0.001, 0.3, 100)
    assert lead(0.119, spread) >= CLEAR
    assert lead(0.033, spread) < CLOSE
    assert lead(0.04, np.linspace(0.03, 0.041, 100)) >= CLOSE
