"""Small tables and fitted models, saved as an operator would save them."""

import joblib
import numpy as np
import pandas as pd
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from typer.testing import CliRunner

from actions.operations import offline_answers
from actions.operations.checking import check_system
from actions.systems.catalogue import Catalogue
from bot.cli.app import app

FEATURES = ["income", "rate", "savings", "city", "gender"]
OUTCOMES = "[outcomes.approved]\nfavourable = true\n"
ADVICE = '[features.income]\nchange = "up"\nstep = 50\n'


def loans(rows=120):
    rng = np.random.default_rng(0)
    table = pd.DataFrame(
        {
            "id": [f"{number:04d}" for number in range(1, rows + 1)],
            "income": rng.integers(800, 6000, rows),
            "rate": rng.uniform(1, 9, rows).round(2),
            "savings": rng.choice(["None", "NA", "some money"], rows),
            "city": rng.choice(["Zürich", "Besançon"], rows),
            "gender": rng.choice(["female", "male"], rows),
        }
    )
    merit = table["income"] / 1000 - table["rate"] / 3 + (table["savings"] == "some money")
    return table.assign(outcome=np.where(merit > 2, "approved", "rejected"))


def fitted(table, estimator=None, features=FEATURES, outcomes=None, unknown="ignore"):
    levels = OneHotEncoder(handle_unknown=unknown, sparse_output=False), make_column_selector(dtype_exclude="number")
    columns = make_column_transformer(levels, remainder=StandardScaler())
    pipeline = make_pipeline(columns, LogisticRegression() if estimator is None else estimator)
    return pipeline.fit(table[features], table["outcome"] if outcomes is None else outcomes)


class Workbench:
    def __init__(self, folder):
        self.folder, self.home = folder, folder / "home"

    def catalogue(self):
        """A new one each time, as after a restart."""
        return Catalogue(self.home, demos=False)

    def write(self, table=None, estimator=None, rest=OUTCOMES, **keys):
        if table is not None:
            table.to_csv(self.folder / "loans.csv", index=False)
        if estimator is not None:
            joblib.dump(estimator, self.folder / "model.joblib")
        usual = {"name": "loans", "title": "Loans", "data": "loans.csv", "model": "model.joblib"}
        lines = (usual | {"id": "id", "target": "outcome"} | keys).items()
        path = self.folder / "loans.toml"
        path.write_text("".join(f"{key} = '{value}'\n" for key, value in lines if value) + rest, encoding="utf-8")
        return path

    def add(self, *given, **keys):
        """The system as it comes back from the stored files."""
        return self.catalogue().get(self.catalogue().register(check_system(self.write(*given, **keys))).name)

    def run(self, *arguments):
        settings = {"ASKWHY_HOME": str(self.home), "COLUMNS": "200"}
        return CliRunner().invoke(app, list(map(str, arguments)), env=settings, catch_exceptions=False)


def advised_rows(system, count=3):
    """What the first few people who were refused are told to reach."""
    refused = system.population.favoured.index[~system.population.favoured][:count]
    points = [offline_answers.advice(system, case).points for case in refused]
    assert all(len(rows) for rows in points)
    return pd.concat(points, ignore_index=True)
