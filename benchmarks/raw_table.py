"""Analysts' questions on a table with flags, dummies and long column names, whose description names no feature.

python -m benchmarks.raw_table benchmarks/analysts/fresh.jsonl [--failures]
"""

import json
from pathlib import Path
from typing import Annotated

import numpy as np
import pandas as pd
import typer
from sklearn.ensemble import GradientBoostingClassifier

from benchmarks.talk_to_model.asking import register, report
from benchmarks.talk_to_model.scoring import Parse
from bot.settings import Settings

ROWS = 3000
DUMMIES = ["home_ownership", "loan_purpose"]
DESCRIPTION = """
name = "raw_table"
title = "Loans"
data = "raw_table.csv"
model = "raw_table.joblib"
id = "id"
target = "y"
unseen = "id > 2000"
outcomes.1 = { label = "approved", favourable = true }
outcomes.0 = { label = "declined" }
"""


def made_up_table() -> pd.DataFrame:
    """With one column for each set of dummies."""
    rng = np.random.default_rng(0)
    table = pd.DataFrame(
        {
            "id": range(1, ROWS + 1),
            "applicant_age_in_years": rng.integers(19, 76, ROWS),
            "annual_gross_income": 500 * rng.integers(24, 361, ROWS),
            "requested_loan_amount": 100 * rng.integers(10, 501, ROWS),
            "months_with_current_employer": rng.integers(0, 361, ROWS),
            "num_late_payments_last_24_months": rng.geometric(0.4, ROWS).clip(max=10) - 1,
            "debt_to_income_ratio_pct": rng.integers(2, 66, ROWS),
            "has_cosigner": rng.binomial(1, 0.3, ROWS),
            "is_first_time_borrower": rng.binomial(1, 0.4, ROWS),
            "has_prior_bankruptcy": rng.binomial(1, 0.15, ROWS),
            "home_ownership": rng.choice(["rent", "own", "mortgage"], ROWS),
            "loan_purpose": rng.choice(["car", "education", "debt_consolidation", "home_improvement"], ROWS),
        }
    )
    burden = table.requested_loan_amount / table.annual_gross_income + table.debt_to_income_ratio_pct / 40
    risk = burden + table.num_late_payments_last_24_months / 4 + table.has_prior_bankruptcy - table.has_cosigner / 2
    return table.assign(y=(risk + rng.normal(0, 0.3, ROWS) < 1.6).astype(int))


def add(table: pd.DataFrame, settings: Settings) -> None:
    raw = pd.get_dummies(table, columns=DUMMIES, dtype=int)
    seen = raw[raw.id <= 2000]
    model = GradientBoostingClassifier(random_state=0).fit(seen.drop(columns=["id", "y"]), seen.y)
    register("raw_table", raw, model, DESCRIPTION, settings)


def main(
    file: Annotated[Path, typer.Argument(exists=True, dir_okay=False, help="Labelled questions, as JSON lines.")],
    url: Annotated[
        str, typer.Option(help="Of an Askwhy on ASKWHY_HOME, with no rate limit.")
    ] = "http://127.0.0.1:8000",
    failures: bool = False,
) -> None:
    settings, table = Settings(), made_up_table()
    add(table, settings)
    lines = map(json.loads, file.read_text(encoding="utf-8").splitlines())
    questions = [(one["text"], Parse.labelled(one, table)) for one in lines]
    link = settings.store().links.issue("raw_table", None, 1, staff=True)
    print(*report(url, link, questions, table, failures), sep="\n")


if __name__ == "__main__":
    typer.run(main)
