"""A lender whose score is a known sum. It never sees sex, but the district can be made to stand in for it."""

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression

from actions.operations.checking import check_system
from tests.cases.operator import Operator
from tests.systems.workbench import fitted

FEATURES = ["age", "income", "amount", "district", "guarantor"]
DESCRIPTION = """
[outcomes.approved]
favourable = true
[outcomes.rejected]
[audit]
groups = ["sex"]
[features.age]
unit = "years"
[features.income]
unit = "$"
change = "up"
reach = 1000
[features.amount]
label = "loan amount"
unit = "$"
"""


def applicants(*, planted, rows=2400, seed=0):
    """If `planted`, most women live where the score is lower, and the truth is turned for half of those over 60."""
    rng = np.random.default_rng(seed)
    sex = rng.choice(["female", "male"], rows)
    is_south = rng.random(rows) < (np.where(sex == "female", 0.85, 0.15) if planted else 0.5)
    table = pd.DataFrame(
        {
            "id": [f"a{number:04d}" for number in range(rows)],
            "age": rng.integers(20, 71, rows),
            "income": rng.integers(1000, 6000, rows),
            "amount": rng.integers(500, 9000, rows),
            "district": np.where(is_south, "southside", "northgate"),
            "guarantor": rng.integers(0, 2, rows),
            "sex": sex,
            "split": np.where(np.arange(rows) % 3, "test", "train"),
        }
    )
    is_turned = rng.random(rows) < np.where(planted & (table["age"] > 60), 0.5, 0.05)
    return table.assign(outcome=np.where((score(table) > 0) != is_turned, "approved", "rejected"))


def terms(rows):
    south = rows["district"] == "southside"
    parts = {"income": rows["income"] / 1000, "amount": -rows["amount"] / 5000, "district": -1.5 * south}
    return pd.DataFrame(parts).assign(age=0.0, guarantor=0.1 * rows["guarantor"])


def score(rows):
    return terms(rows).sum(axis=1) - 1.80005


class Lender(Operator):
    def add(self, table, public=False):
        model = fitted(table, LogisticRegression(), FEATURES)
        scaler = model[0].named_transformers_["remainder"]
        slopes = np.array([0, 1 / 1000, -1 / 5000, 0.1])
        model[-1].coef_ = -np.array([[0, -1.5, *slopes * scaler.scale_]])
        model[-1].intercept_ = -np.array([slopes @ scaler.mean_ - 1.80005])
        self.table = table.assign(said=np.where(score(table) > 0, "approved", "rejected")).set_index("id")
        rest = f"unseen = \"split == 'test'\"\npublic = {str(public).lower()}\n{DESCRIPTION}"
        self.file = self.write(table, model, rest)
        self.system = self.systems.register(check_system(self.file))
        return self

    def staff(self):
        return self.talk(staff=True)


@pytest.fixture(scope="package")
def lender(tmp_path_factory):
    return Lender(tmp_path_factory.mktemp("lender")).add(applicants(planted=True))


@pytest.fixture(scope="package")
def public(tmp_path_factory):
    return Lender(tmp_path_factory.mktemp("public")).add(applicants(planted=True, rows=300), public=True)
