"""An operator with a private system, whose model approves an income from 40,000 with a debt under 20,000."""

import httpx
import joblib
import numpy as np
import pandas as pd
from sklearn.tree import DecisionTreeClassifier

DESCRIPTION = """
name = "{name}"
title = "Private loans"
data = "loans.csv"
model = "model.joblib"
target = "outcome"
unseen = true
contact = "reviews@example.org"
[outcomes.approved]
favourable = true
[outcomes.rejected]
[features.income]
change = "up"
step = 1000
[features.debt]
change = "down"
"""


class Lender:
    REFUSED = {"income": 23_417, "debt": 5_000}  # noqa: RUF012
    APPROVED = {"income": 70_000, "debt": 5_000}  # noqa: RUF012

    def __init__(self, server, folder, name):
        self.server, self.folder, self.name = server, folder, name
        self.add(least_income=40_000)
        self.key = self._run("keys", "create", name, "--scope", "cases", "--scope", "reviews", "--system", name)
        self.headers = {"Authorization": f"Bearer {self.key}"}

    def add(self, least_income):
        rng = np.random.default_rng(0)
        loans = pd.DataFrame({"income": rng.integers(10_000, 90_000, 400), "debt": rng.integers(0, 25_000, 400)})
        outcome = np.where((loans["income"] >= least_income) & (loans["debt"] < 20_000), "approved", "rejected")
        joblib.dump(DecisionTreeClassifier(random_state=0).fit(loans, outcome), self.folder / "model.joblib")
        loans.assign(outcome=outcome).to_csv(self.folder / "loans.csv", index=False)
        (self.folder / "loans.toml").write_text(DESCRIPTION.format(name=self.name))
        self._run("add", self.folder / "loans.toml", "--sample", 0)

    def post(self, **sent):
        body = {"system": self.name, "values": self.REFUSED} | sent
        return httpx.post(f"{self.server.url}/api/cases", json=body, headers=self.headers, timeout=60)

    def link(self, **sent):
        return self.post(**sent).raise_for_status().json()["link"]

    def reviews(self, path=""):
        return httpx.get(f"{self.server.url}/api/reviews{path}", headers=self.headers).raise_for_status().json()

    def _run(self, *arguments):
        done = self.server.run(*arguments)
        assert done.returncode == 0, done.stderr
        return done.stdout.strip()
