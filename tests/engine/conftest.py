import runpy
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

DATA = Path(__file__).parents[2] / "data"


def trained(folder, file, target, *dropped):
    table = pd.read_csv(DATA / folder / file)
    recipe = runpy.run_path(str(DATA / folder / "recipe.py"))
    features, unseen = table.drop(columns=[target, *dropped]), recipe["unseen"](table)
    model = recipe["train"](features[~unseen], table[target][~unseen])
    return SimpleNamespace(model=model, data=features, seen=features[~unseen], unseen=features[unseen])


@pytest.fixture(scope="session")
def german():
    system = trained("german_credit", "german_credit.csv", "risk", "application")
    system.point = system.data.iloc[[285]]
    return system


@pytest.fixture(scope="session")
def adult():
    return trained("adult", "adult.csv.gz", "income", "education_years")


@pytest.fixture(scope="session")
def people():
    rng = np.random.default_rng(1)
    return pd.DataFrame(
        {
            "income": rng.integers(10, 101, 1500),
            "debt": rng.integers(0, 51, 1500),
            "age": rng.integers(18, 81, 1500),
            "area": rng.choice(["town", "city", "country"], 1500),
            "owner": rng.random(1500) < 0.4,
        }
    )


@pytest.fixture(scope="session")
def planted():
    """Approves an income over 50 with a debt up to 30."""
    return lambda frame: np.where((frame["income"] > 50) & (frame["debt"] <= 30), "approved", "rejected")


class Linear:
    """A probability that is linear in the features, so that Shapley values and curves have a closed form."""

    classes_ = np.array(["approved", "rejected"])

    def predict_proba(self, frame):
        approved = 0.3 + 0.005 * frame["income"] - 0.004 * frame["debt"] + 0.05 * frame["owner"] + 0.0005 * frame["age"]
        return np.column_stack([approved, 1 - approved])

    def predict(self, frame):
        return self.classes_[self.predict_proba(frame).argmax(axis=1)]


@pytest.fixture(scope="session")
def linear():
    return Linear()


@pytest.fixture
def refused():
    return {"income": 20, "debt": 45, "age": 25, "area": "town", "owner": False}


@pytest.fixture(scope="session")
def spam():
    return trained("sms_spam", "sms_spam.csv", "label")
