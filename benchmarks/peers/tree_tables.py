"""The tables that TreeSHAP's tools are given. They are built alike in our environment and in the peers'."""

from dataclasses import dataclass
from typing import Any

import lightgbm
import pandas as pd

from benchmarks.peers.systems import System


@dataclass(frozen=True)
class TreeTable:
    title: str
    model: Any
    rows: pd.DataFrame
    background: pd.DataFrame
    scale: str

    def as_numbers(self) -> tuple[Any, pd.DataFrame, pd.DataFrame]:
        """The trees, the rows and the background, for tools that cannot see through a pipeline."""
        if not hasattr(self.model, "steps"):
            return self.model, self.rows, self.background
        rows, background = (pd.DataFrame(self.model[0].transform(one)) for one in (self.rows, self.background))
        return self.model[-1], rows, background


def tree_table(system: System) -> TreeTable:
    if system.name == "german_credit":
        title = "German credit's one-hot forest, 60 rows against 700"
        return TreeTable(title, system.model, system.data[700:760], system.data[:700], "probability")
    levels = system.data.columns.difference(system.numbers)
    data = system.data.assign(**{name: system.data[name].factorize(sort=True)[0] for name in levels}).astype(float)
    model = lightgbm.LGBMClassifier(n_estimators=300, n_jobs=1, random_state=0, verbose=-1).fit(data, system.outcomes)
    return TreeTable(
        "LightGBM with 300 trees on Adult, 5,000 rows against 1,000", model, data[-5000:], data[:1000], "raw"
    )


def small_table(system: System) -> TreeTable:
    whole, title = tree_table(system), "the same with default arguments, 200 rows against 100"
    return TreeTable(title, whole.model, whole.rows[:200], whole.background[:100], "probability")
