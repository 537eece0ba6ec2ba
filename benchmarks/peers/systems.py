"""The models, populations and cases that every tool is measured on."""

import runpy
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import pandas as pd

ROOT = Path(__file__).parents[2]
BACKGROUND_ROWS = 25


@dataclass(frozen=True)
class Source:
    title: str
    file: str
    target: str
    ignored: str
    favourable: str
    free: tuple[str, ...]
    """The features that a counterfactual may change."""


SOURCES = {
    "german_credit": Source(
        "German credit",
        "german_credit.csv",
        "risk",
        "application",
        "good",
        ("amount", "duration", "credits_at_bank", "job", "telephone"),
    ),
    "adult": Source(
        "Adult",
        "adult.csv.gz",
        "income",
        "education_years",
        ">50K",
        ("hours_per_week", "capital_gain", "education", "occupation", "workclass"),
    ),
}


@dataclass(frozen=True)
class System:
    name: str
    source: Source
    model: Any
    data: pd.DataFrame
    outcomes: pd.Series
    refused: pd.DataFrame
    """The cases: rows that the model was not trained on, and that get the unfavourable outcome."""

    @property
    def background(self) -> pd.DataFrame:
        return self.data.sample(BACKGROUND_ROWS, random_state=0)

    @property
    def numbers(self) -> list[str]:
        return list(self.data.select_dtypes("number").columns)

    @property
    def refusal(self) -> int:
        """The position of the unfavourable class."""
        return 1 - list(self.model.classes_).index(self.source.favourable)

    @property
    def fingerprint(self) -> list[float]:
        """The same in another environment only if the recipe gave the same model there."""
        return list(self.model.predict_proba(self.refused)[:, 0].round(8).tolist())

    def cases(self, count: int) -> list[pd.DataFrame]:
        return [self.refused.iloc[[at]] for at in range(min(count, len(self.refused)))]


@cache
def load(name: str, width: int | None = None) -> System:
    """`width` keeps only the first features. Rows with blanks are left out, because the peers cannot take them."""
    source, folder = SOURCES[name], ROOT / "data" / name
    table = pd.read_csv(folder / source.file).dropna().reset_index(drop=True)
    recipe = runpy.run_path(str(folder / "recipe.py"))
    features, unseen = table.drop(columns=[source.target, source.ignored]).iloc[:, :width], recipe["unseen"](table)
    model = recipe["train"](features[~unseen], table[source.target][~unseen])
    refused = features[unseen][model.predict(features[unseen]) != source.favourable]
    return System(name, source, model, features, table[source.target], refused)
