"""A lender whose score is a known sum, so that each right answer can be worked out by hand."""

import numpy as np
import pandas as pd
import pytest

from actions.operations.cases import SentCase, check_case, post_case
from actions.operations.checking import check_system
from tests.cases.operator import Operator

MODEL = """
import numpy as np, pandas as pd

def points(rows):
    months = rows["months"].where(rows["months"] != -9, 6).clip(upper=60)
    is_new = pd.to_datetime(rows["opened"]) >= "2024-01-01"
    ratio = rows["ratio"].fillna(80).sub(42).clip(lower=0)
    return rows["pay"].clip(upper=5000) / 100 + months / 2 - 5 * ratio - 40 * is_new + rows["phone"] / 100
"""
DESCRIPTION = """
[outcomes.approved]
favourable = true
at_least = 60
[outcomes.referred]
at_least = 45
below = 60
[outcomes.declined]
below = 45
[[policies]]
when = "age < 18"
outcome = "declined"
reason = "You must be 18 or older."
[[policies]]
when = "months < 3"
outcome = "declined"
reason = "We need three months of history."
[notice]
name = "Example Lending"
address = "1 Example Street\\nExampletown"
paragraphs = ["A <legal> paragraph."]
signed_off = true
[features.pay]
unit = "$"
change = "up"
step = 50
{pay}
[features.ratio]
label = "debt ratio"
unit = "%"
change = "down"
step = 1
[features.months]
label = "credit history"
unit = "months"
special = {{ "-9" = "no credit file" }}
change = "up"
with_time = true
[features.opened]
label = "opening date"
{rest}
"""
SOUND = {"age": 40, "pay": 4000, "ratio": 30.0, "months": 60, "opened": "2020-05-17", "phone": 1}


def applicants(rows=240):
    rng = np.random.default_rng(0)
    table = pd.DataFrame(
        {
            "id": [f"A{number}" for number in range(rows)],
            "age": rng.integers(17, 70, rows),
            "pay": rng.integers(900, 9000, rows),
            "ratio": np.where(rng.random(rows) < 0.04, np.nan, rng.uniform(10, 46, rows)),
            "months": np.where(rng.random(rows) < 0.1, -9, rng.integers(0, 200, rows)),
            "opened": pd.Timestamp("2015-01-01") + pd.to_timedelta(rng.integers(0, 3650, rows), "D"),
            "phone": rng.integers(0, 2, rows),
        }
    )
    return table.assign(opened=table["opened"].dt.strftime("%Y-%m-%d"))


class Lending(Operator):
    def add(self, table=None, pay="", rest=""):
        (self.folder / "scoring.py").write_text(MODEL)
        table, rest = applicants() if table is None else table, DESCRIPTION.format(pay=pay, rest=rest)
        self.file = self.write(table, None, f"ignore = ['age']\n{rest}", model="scoring:points", target=None)
        self.system = self.systems.register(check_system(self.file))
        return self

    def person(self, **values):
        checked = check_case(self.store, self.systems, "loans", SentCase(SOUND | values))
        row, _ = post_case(self.store, self.systems, checked)
        return self.talk(row.case_id)


@pytest.fixture(scope="package")
def lending(tmp_path_factory):
    return Lending(tmp_path_factory.mktemp("lending")).add()


@pytest.fixture
def new_lending(tmp_path):
    return Lending(tmp_path)
