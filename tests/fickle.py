"""A public system whose model approves an income from 40,000, and can be made to hang or to raise."""

import time
from contextlib import contextmanager

import joblib
import numpy as np
import pandas as pd

CONTACT = "fickle@example.org"
DESCRIPTION = f"""
name = "{{name}}"
title = "The {{name}} lender"
data = "loans.csv"
model = "model.joblib"
public = true
contact = "{CONTACT}"
[outcomes.approved]
favourable = true
[outcomes.rejected]
[features.income]
change = "up"
"""


class Fickle:
    """It runs in the service's process, so it is steered through files."""

    classes_ = np.array(["approved", "rejected"])

    def __init__(self, folder):
        self.folder = folder

    def add_to(self, server, name="fickle"):
        self.folder.mkdir(exist_ok=True)
        pd.DataFrame({"income": np.arange(10_000, 90_000, 400)}).to_csv(self.folder / "loans.csv", index=False)
        joblib.dump(self, self.folder / "model.joblib")
        (self.folder / "loans.toml").write_text(DESCRIPTION.format(name=name))
        done = server.run("add", self.folder / "loans.toml", "--sample", 0)
        assert done.returncode == 0, done.stderr
        return self

    def predict(self, rows):
        incomes = np.asarray(rows, dtype=float)[:, 0]
        if self._told_to("raise", incomes):
            raise ValueError(f"cannot score the incomes {incomes.astype(int).tolist()}")
        if self._told_to("hang", incomes):
            with (self.folder / "hung").open("a") as marks:
                marks.write("!")
            while self._told_to("hang", incomes):
                time.sleep(0.1)
        return np.where(incomes >= 40_000, "approved", "rejected")

    @contextmanager
    def made_to(self, fault, income="all"):
        """`hang` or `raise`, for every call or for those with one income."""
        (self.folder / "hung").write_text("")
        (order := self.folder / f"{fault}-{income}").touch()
        try:
            yield
        finally:
            order.unlink()

    def calls_hung(self):
        return len((self.folder / "hung").read_text())

    def _told_to(self, fault, incomes):
        told = [path.name.partition("-")[2] for path in self.folder.glob(f"{fault}-*")]
        return any(income == "all" or float(income) in incomes for income in told)
