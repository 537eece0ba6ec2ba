"""From a faultless parse to the system's features, values and settings. The lines are marked as the examples are."""

import json

import pandas as pd
import pytest

from actions.grounding.choices import choices_in
from actions.grounding.lexicon import Lexicon, Sense
from actions.grounding.records import take_record
from actions.languages.words import words_of
from actions.systems.describing.description import Description, Translation
from actions.systems.describing.terms import terms_of

CASES = {"german_credit": "286", "home_loan": "H0002", "adult": "1"}
SUPPOSED = {
    "german_credit": {
        "I [borrowed](name:loan amount) [8,000](set<)": {"amount": 8000},
        "I paid it back in [two years](set:loan term)": {"duration": 24},
        "[2k](minus:loan amount) less over [3 years](set:loan term)": {"amount": 8722, "duration": 36},
        "the [duration](name) were [24](set<) instead of [47](old<)": {"duration": 24},
        "I [halve](set>) the [loan](name:loan amount)": {"amount": 5361},
        "I borrowed [half](plus:loan amount) as much again": {"amount": 16083},
        "I cut the [amount](name) by [10%](minus<)": {"amount": 9650},
        "the [amount](name) were [8.500](set<)": {"amount": 8500},
        "[savings](name) of [700](set<)": {"savings": "500 to 999 DM"},
        "[savings](name) over [2000](gt<)": {"savings": "1000 DM or more"},
        "[employment](name) of [5 years](set<)": {"employed_for": "4 to 6 years"},
        "an [instalment share](name) of [22%](set<)": {"instalment_share": "20% to 24%"},
        "I had a [guarantr](set)": {"other_debtors": "guarantor"},
        "it were for a [second hand car](set:used car)": {"purpose": "used car"},
        "[3500](set) over [30 months](set)": {"amount": 3500, "duration": 30},
    },
    "home_loan": {
        "her [salary](name) were [60k a year](set<)": {"applicant_income": 5000},
        "[five](set>) [kids](name)": {"dependents": "3+"},
        "the [loan amount](name) were [$150,000](set<)": {"loan_amount": 150},
        "the [loan amount](name) were [150](set<)": {"loan_amount": 150},
        "a [30-year](set>) [term](name)": {"loan_term": 360},
        "[Credit_History](name) = [0](set<)": {"credit_history": "no"},
        "she had [bad credit](set)": {"credit_history": "no"},
        "it were in a [semi-urban](set) area": {"property_area": "semiurban"},
    },
    "adult": {
        "I worked [50 hours a week](set:working hours)": {"hours_per_week": 50},
        "I had a [PhD](set)": {"education": "Doctorate"},
        "I worked [forty](set:working hours) five hours": {"hours_per_week": 45},
    },
}
SUPPOSED["german_credit"] |= {
    "I repaid over [2 yrs](set:loan term) [3 months](set)": {"duration": 27},
    "I borrowed 4 [grand](set:loan amount)": {"amount": 4000},
    "I borrowed [3000](set:loan amount) [for the](name) sofa": {"amount": 3000},
    "I had a [third](set>) [loan](name:number of loans at this bank) at this bank": {"credits_at_bank": "2 or 3"},
    "I put [300](plus>) in [savings](name)": {"savings": "100 to 499 DM"},
    "I were not [overdrawn](unset)": {"checking_account": "under 200 DM"},
}
LIMITED = {
    "not below [8000](min:loan amount)": {"feature": "amount", "at_least": 8000},
    "[2000](max_minus:loan amount) less at most": {"feature": "amount", "at_least": 8722},
    "I can't [borrow](no_less:loan amount) less": {"feature": "amount", "at_least": 10722},
    "[2](min) to [3 years](max:loan term)": {"feature": "duration", "at_least": 24, "at_most": 36},
    "no more than [150 a month](max)": {"feature": "amount / duration", "at_most": 150},
    "my [savings](keep) stay": {"feature": "savings", "fixed": True},
    "no [guarantor](refuse)": {"feature": "other_debtors", "none_of": ["guarantor"]},
    "I don't have [200 DM](refuse)": {"feature": "checking_account", "none_of": ["200 DM or more"]},
}


@pytest.mark.parametrize(("system", "marked"), [(system, one) for system in SUPPOSED for one in SUPPOSED[system]])
def test_a_value_is_in_its_columns_own_unit_or_level(askwhy, system, marked):
    understood = askwhy.open(system, CASES[system]).mean(f"<what_if> what if {marked}")["understood"]
    assert (understood["values"], understood["unused"]) == (SUPPOSED[system][marked], [])


@pytest.mark.parametrize("marked", LIMITED)
def test_a_limit_is_reported_in_its_columns_own_unit(talk, marked):
    talk.mean("<what_to_change> what could I change")
    assert talk.mean(f"<limit_changes> {marked}")["understood"]["requests"][0]["limits"] == [LIMITED[marked]]


def test_words_that_fit_two_features_are_asked_about(askwhy):
    talk = askwhy.open("adult", "1")
    talk.mean("<feature_effect> did [capital](name) matter")
    assert set(talk.state.awaited.offered) == {"capital_gain", "capital_loss"}


@pytest.mark.parametrize("name", ["religion", "star sign", "accent"])
def test_what_the_model_does_not_see_is_taken_for_nothing_that_it_does(talk, name):
    assert talk.mean(f"<feature_effect> did my [{name}](name) matter")["understood"]["features"] == []


PASTED = {
    "lines": lambda row: "\n".join(f"{name}: {value}" for name, value in row.items()),
    "pairs": lambda row: ", ".join(f"{name}={value}" for name, value in row.items()),
    "json": json.dumps,
    "cells": lambda row: pd.DataFrame([row]).to_csv(index=False, header=False),
    "table": lambda row: pd.DataFrame([row]).to_csv(index=False, sep="\t"),
}


@pytest.mark.parametrize("name", CASES)
@pytest.mark.parametrize("form", PASTED)
def test_a_pasted_row_is_read_back_exactly(askwhy, name, form):
    system = askwhy.catalogue.get(name)
    lexicon = Lexicon(system.description, system.terms_and_rules, Translation(), "en")
    for row in system.cases.dropna().sample(60, random_state=0).to_dict("records"):
        act, rest = take_record(PASTED[form](row), lexicon)
        assert ({one.feature: one.value for one in act.mentions}, rest.strip()) == (row, "")


def test_a_table_with_no_described_features_is_known_by_its_columns():
    table = pd.DataFrame({"DriverAge": [19, 70], "annual_mileage": [2000, 40000], "smoker": [True, False]})
    description = Description(name="motor", title="Motor", data="", model="")
    lexicon = Lexicon(description, terms_of(description, table), Translation(), "en")
    found = [lexicon.by_words(text) for text in ("age", "milage", "non-smoker")]
    assert [max(fits, key=fits.get) for fits in found] == [
        Sense("DriverAge"),
        Sense("annual_mileage"),
        Sense("smoker", False),
    ]


@pytest.mark.parametrize(
    ("label", "text", "expected"),
    [
        ("set_context", "I am not an expert", {"profile": "lay_user"}),
        ("set_context", "as an engineer I want to improve it", {"profile": "technical_expert", "objective": "improve"}),
        ("contest", "can an auditor look at this", {}),
        ("other_format", "not a tree, a rule", {"format": "rule"}),
        ("set_requirements", "tree > rule", {"format": "tree", "preference": ["tree", "rule"]}),
        ("set_requirements", "set simplicity to 7 and generality to two", {"simplicity": 7, "generality": 2}),
        ("set_requirements", "high realism", {"realism": 3}),
        ("set_requirements", "realism 3 > 2 > 1", {"realism": 3, "preference": [3, 2, 1]}),
        ("set_requirements", "use LIME with 2k samples", {"method": "lime", "samples": 2000}),
        ("set_requirements", "no percentages", {"nature": False}),
        ("set_requirements", "actionability off", {"actionability": False}),
        ("define", "what does fidelity mean", {"term": "fidelity"}),
        ("set_language", "können wir Spanisch sprechen", {"language": "es"}),
    ],
)  # fmt: skip
def test_askwhys_own_words_choose_only_in_an_act_about_them(label, text, expected):
    assert choices_in(text, label, words_of("en")) == expected
