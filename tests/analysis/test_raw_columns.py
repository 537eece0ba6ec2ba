"""Questions on a table with flags, dummies and long names, whose description is as `askwhy describe` drafted it."""

import joblib
import numpy as np
import pandas as pd
import pytest
from sklearn.tree import DecisionTreeClassifier

from actions.operations.checking import check_system
from tests.cases.operator import Operator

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
    ],
)
def test_a_group_is_that_of_its_own_words_whatever_was_asked_before(lender, text, query):
    talk = lender.talk(staff=True)
    talk.say("how many people have an income over 100k", "ask_data")
    talk.say(text, "ask_data")
    assert (talk.unused, f"hold {len(lender.table.query(query))} applicants" in talk.text) == ([], True)


def test_people_whom_no_feature_knows_are_not_dropped_silently(lender):
    (talk := lender.talk(staff=True)).say("average income of farmers with a cosigner", "ask_data")
    assert talk.unused == ["farmers"]
