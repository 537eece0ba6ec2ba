"""Questions on a table with flags, dummies and long names, whose description is as `askwhy describe` drafted it."""

import joblib
import numpy as np
import pandas as pd
import pytest
from sklearn.tree import DecisionTreeClassifier

from actions.operations.checking import check_system
from tests.cases.operator import Operator
from tests.without_rasa import misread

INCOME = "applicant_annual_gross_income_usd"


@pytest.fixture(scope="module")
def lender(tmp_path_factory):
    lender, rng, rows = Operator(tmp_path_factory.mktemp("raw")), np.random.default_rng(0), 600
    home = rng.choice(["RENT", "OWN", "MORTGAGE"], rows)
    lender.table = pd.DataFrame(
        {
            INCOME: rng.integers(15, 150, rows) * 1000,
            "number_of_delinquencies_last_24_months": rng.poisson(0.8, rows),
            "has_cosigner_flag": rng.integers(0, 2, rows),
            "is_self_employed": rng.integers(0, 2, rows),
            "age_at_application": rng.integers(19, 75, rows),
            "debt_to_income_ratio_pct": rng.integers(2, 66, rows),
            "requested_loan_amount": rng.integers(10, 500, rows) * 100,
            **{f"home_ownership_{level}": (home == level).astype(int) for level in ("RENT", "OWN", "MORTGAGE")},
        }
    )
    outcome, folder = np.where(lender.table.iloc[:, 0] > 60_000, "approved", "rejected"), lender.folder
    joblib.dump(DecisionTreeClassifier().fit(lender.table, outcome), folder / "raw.joblib")
    lender.table.to_csv(folder / "loans.csv", index=False)
    lender.run("describe", folder / "loans.csv", "--model", folder / "raw.joblib", "--out", folder / "raw.toml")
    lender.system = lender.systems.register(check_system(folder / "raw.toml"))
    return lender


def test_the_draft_has_labels_that_people_would_say(lender):
    labels = {term.label: term.described.unit for term in lender.system.terms.values()}
    assert {"cosigner": "", "self employed": "", "number of delinquencies last 24 months": ""}.items() <= labels.items()


@pytest.mark.parametrize(
    ("text", "query"),
    [
        ("how many self employed people get approved", "is_self_employed == 1"),
        ("how many renters with no cosigner", "home_ownership_RENT == 1 and has_cosigner_flag == 0"),
        ("how many people who own their home", "home_ownership_OWN == 1"),
        ("how many people with home_ownership_OWN = 1", "home_ownership_OWN == 1"),
        ("how many people with home_ownership_OWN = 0", "home_ownership_OWN == 0"),
        (
            "how many people with an age over 40 aren't self-employed",
            "age_at_application > 40 and is_self_employed == 0",
        ),
        ("how many people over 40 are not approved", "age_at_application > 40"),
        ("how many people with no cosigner over 40", "has_cosigner_flag == 0 and age_at_application > 40"),
        ("how many without a cosigner have an income above 50k", f"has_cosigner_flag == 0 and {INCOME} > 50_000"),
        ("how many who are not self employed earn over 100k", f"is_self_employed == 0 and {INCOME} > 100_000"),
        ("how many people do not earn over 100k", f"{INCOME} <= 100_000"),
        ("how many people with more than 1 delinquency", "number_of_delinquencies_last_24_months > 1"),
        ("approval rate, income >= 90000", f"{INCOME} >= 90_000"),
        ("how many people have a DTI under 20", "debt_to_income_ratio_pct < 20"),
        ("how many with a debt ratio of 50 or more", "debt_to_income_ratio_pct >= 50"),
        ("approval rate for loans above $40,000", "requested_loan_amount > 40_000"),
        ("how many over-60s w/o a cosigner", "age_at_application > 60 and has_cosigner_flag == 0"),
        ("how many people in their forties", "40 <= age_at_application <= 49"),
        ("how many people with six-figure incomes", f"{INCOME} >= 100_000"),
        ("how many people other than renters", "home_ownership_RENT == 0"),
        ("how many applicants 30 or younger", "age_at_application <= 30"),
        misread(
            "looking at people with no cosigner who ask for no more than $12,000, how many are approved?",
            "has_cosigner_flag == 0 and requested_loan_amount <= 12_000",
        ),
    ],
)
def test_a_group_is_that_of_its_own_words_whatever_was_asked_before(lender, text, query):
    talk = lender.talk(staff=True)
    talk.say("how many people have an income over 100k")
    talk.say(text)
    assert (talk.unused, f"hold {len(lender.table.query(query))} applicants" in talk.text) == ([], True)


def test_people_whom_no_feature_knows_are_not_dropped_silently(lender):
    (talk := lender.talk(staff=True)).say("average income of farmers with a cosigner")
    assert talk.unused == ["farmers"]


def told(talk):
    """Each request's intent, cases, conditions and changes."""
    return [
        (one["intent"], *one["cases"], *(tuple(own.values()) for own in (*one["group"], *one["changes"])))
        for one in talk.requests
    ]


RENTERS, COSIGNER = ("home_ownership", "=", "RENT"), "has_cosigner_flag"


@pytest.mark.parametrize(
    ("text", "requests"),
    [
        (
            "for renters give the approval rate and the top reasons",
            [("ask_data", RENTERS), ("why", RENTERS)],
        ),
        (
            "renters: accuracy and typical mistakes",
            [("how_reliable", RENTERS), ("mistakes", RENTERS)],
        ),
        ("does having a cosigner matter for renters?", [("feature_effect", RENTERS)]),
        (
            "Give every applicant a cosigner. How many are approved?",
            [("what_if", (COSIGNER, "1"))],
        ),
        ("if renters lost their cosigner, how many are approved?", [("what_if", RENTERS, (COSIGNER, "0"))]),
        (
            "for renters, cut dti by 5 and the loan amount by 1000",
            [("what_if", RENTERS, ("debt_to_income_ratio_pct", -5), ("requested_loan_amount", -1000))],
        ),
        ("Would 523 be approved with a cosigner?", [("what_if", "523", (COSIGNER, "1"))]),
        ("what would it take for 470 to be approved?", [("what_to_change", "470")]),
        ("how confident is it about aplicant 95", [("decision", "95")]),
        ("does 533 still pass with a cosigner?", [("what_if", "533", (COSIGNER, "1"))]),
        ("if nobody had a cosigner, how many are approved?", [("what_if", (COSIGNER, "0"))]),
        (
            "if the renters owned their homes, how many are approved?",
            [("what_if", RENTERS, ("home_ownership", "OWN"))],
        ),
        ("with everyone's income multiplied by 1.1, how many pass?", [("what_if", (INCOME, 1.1))]),
        ("wat should 440 do diffrently", [("what_to_change", "440")]),
        ("if everyone asked for 15000, how many pass?", [("what_if", ("requested_loan_amount", 15000))]),
        (
            "how many renters and homeowners are there?",
            [("ask_data", ("home_ownership", "=", one)) for one in ("RENT", "OWN")],
        ),
        ("overall accuracy", [("how_reliable",)]),
        ("decisions for 301, 50 and 299", [("decision", "301"), ("decision", "50"), ("decision", "299")]),
        ("what was the true outcome for application 87?", [("mistakes", "87")]),
    ],
)
def test_each_question_has_its_cases_its_group_and_its_changes(lender, text, requests):
    (talk := lender.talk(staff=True)).say(text)
    assert (told(talk), talk.unused) == (requests, [])


def test_a_bare_id_turns_staff_to_that_case_but_a_bare_amount_does_not(lender):
    (talk := lender.talk(staff=True)).say("show application 12")
    talk.say("why was 40 rejected?")
    assert told(talk) == [("why", "40")]
    talk.say("would 500 be approved?")
    assert not any(one["cases"] for one in talk.requests)


def test_a_second_question_stays_with_the_group_before(lender):
    (talk := lender.talk(staff=True)).say("how many renters are there?")
    talk.say("how accurate is it on them, and what does it get wrong?")
    assert told(talk) == [("how_reliable", RENTERS), ("mistakes", RENTERS)]


def test_a_relative_clause_that_names_nothing_known_is_reported(lender):
    (talk := lender.talk(staff=True)).say("how many people who keep bees are approved")
    assert " ".join(talk.unused).endswith("keep bees")
