"""Three invented systems for the labelled messages: their tables and models."""

import shutil
from collections.abc import Callable
from pathlib import Path

import joblib
import numpy as np
import pandas as pd
from sklearn.compose import ColumnTransformer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

ROWS = 500
Row = list[float | str]
Maker = Callable[[np.random.Generator], tuple[pd.DataFrame, pd.Series]]


def _steps(values: np.ndarray, low: int, high: int, step: int) -> np.ndarray:
    return np.asarray(np.round(np.clip(values, low, high) / step) * step, int)


def _flag(rng: np.random.Generator, share: float) -> np.ndarray:
    return np.where(rng.random(ROWS) < share, "yes", "no")


def _plant(table: pd.DataFrame, cases: dict[int, Row]) -> None:
    """Fix the cases that the messages are about, whatever the generator draws."""
    for case, row in cases.items():
        for column, value in zip(table.columns, row, strict=True):
            table.loc[case - 1, column] = value


def _car_insurance(rng: np.random.Generator) -> tuple[pd.DataFrame, pd.Series]:
    age = rng.integers(18, 78, ROWS)
    t = pd.DataFrame(
        {
            "driver_age": age,
            "licence_years": np.maximum(age - 18 - rng.integers(0, 12, ROWS), 0),
            "annual_km": _steps(rng.lognormal(9.5, 0.5, ROWS), 2000, 50000, 500),
            "car_value": _steps(rng.lognormal(9.75, 0.55, ROWS), 2000, 70000, 500),
            "excess": rng.choice([0, 150, 250, 300, 500, 750, 1000, 1500], ROWS),
            "claims_5y": np.minimum(rng.poisson(0.7, ROWS), 5),
            "parking": rng.choice(["street", "driveway", "garage"], ROWS),
            "car_use": rng.choice(["leisure", "commuting", "business", "delivery"], ROWS, p=[0.35, 0.4, 0.15, 0.1]),
            "telematics": _flag(rng, 0.3),
            "modified": _flag(rng, 0.15),
        }
    )
    _plant(
        t,
        {
            17: [24, 4, 24000, 28000, 250, 1, "street", "commuting", "no", "no"],
            203: [46, 20, 30000, 18000, 300, 2, "driveway", "delivery", "no", "yes"],
        },
    )
    score = (
        1.7
        + 0.04 * t.licence_years
        - t.annual_km / 9000
        - t.car_value / 16000
        + t.excess / 600
        - 0.8 * t.claims_5y
        + t.parking.map({"street": 0, "driveway": 0.6, "garage": 1.3})
        + t.car_use.map({"leisure": 0.4, "commuting": 0, "business": -0.3, "delivery": -1.0})
        + 1.3 * (t.telematics == "yes")
        - 1.1 * (t.modified == "yes")
    )
    return t, score


def _admissions(rng: np.random.Generator) -> tuple[pd.DataFrame, pd.Series]:
    t = pd.DataFrame(
        {
            "gpa": np.round(np.clip(rng.normal(3.2, 0.4, ROWS), 2, 4), 1),
            "entrance_test": _steps(rng.normal(590, 85, ROWS), 200, 800, 10),
            "ielts": np.round(np.clip(rng.normal(6.9, 0.9, ROWS), 4, 9) * 2) / 2,
            "work_months": _steps(rng.exponential(16, ROWS), 0, 60, 1),
            "references": rng.choice(5, ROWS, p=[0.05, 0.25, 0.4, 0.22, 0.08]),
            "essay": rng.choice(["weak", "fair", "good", "excellent"], ROWS, p=[0.15, 0.35, 0.35, 0.15]),
            "first_degree": rng.choice(["engineering", "science", "business", "humanities"], ROWS),
            "interview": _flag(rng, 0.55),
            "scholarship": _flag(rng, 0.35),
            "age": rng.integers(21, 42, ROWS),
        }
    )
    _plant(
        t,
        {
            42: [3.1, 540, 6.5, 12, 2, "fair", "business", "no", "yes", 26],
            315: [2.8, 600, 6.0, 6, 1, "weak", "engineering", "yes", "no", 34],
        },
    )
    score = (
        -0.5
        + 1.8 * (t.gpa - 3.2)
        + (t.entrance_test - 590) / 65
        + 0.8 * (t.ielts - 6.9)
        + (t.work_months - 16) / 22
        + 0.5 * (t.references - 2)
        + t.essay.map({"weak": -1.0, "fair": 0, "good": 0.8, "excellent": 1.6})
        + t.first_degree.map({"engineering": 0.3, "science": 0.3, "business": 0, "humanities": -0.3})
        + 1.1 * (t.interview == "yes")
        - 0.8 * (t.scholarship == "yes")
    )
    return t, score


def _tenancy(rng: np.random.Generator) -> tuple[pd.DataFrame, pd.Series]:
    kinds = ["permanent", "temporary", "self-employed", "student", "retired"]
    t = pd.DataFrame(
        {
            "monthly_income": _steps(rng.lognormal(7.85, 0.35, ROWS), 800, 7000, 50),
            "rent": _steps(rng.normal(1050, 300, ROWS), 400, 2500, 25),
            "deposit": _steps(rng.normal(1400, 650, ROWS), 0, 4000, 100),
            "lease_months": rng.choice([6, 12, 18, 24, 36], ROWS, p=[0.2, 0.4, 0.15, 0.17, 0.08]),
            "missed_payments": np.minimum(rng.poisson(0.7, ROWS), 6),
            "employment": rng.choice(kinds, ROWS, p=[0.45, 0.17, 0.16, 0.12, 0.1]),
            "landlord_reference": rng.choice(["poor", "none", "fair", "good"], ROWS, p=[0.1, 0.25, 0.25, 0.4]),
            "guarantor": _flag(rng, 0.3),
            "pets": _flag(rng, 0.3),
            "smoker": _flag(rng, 0.2),
            "occupants": rng.integers(1, 6, ROWS),
        }
    )
    _plant(
        t,
        {
            108: [2200, 1200, 1000, 12, 1, "temporary", "fair", "no", "yes", "no", 2],
            260: [3000, 1500, 1400, 6, 2, "self-employed", "none", "no", "no", "yes", 4],
        },
    )
    score = (
        0.8
        + (t.monthly_income - 2700) / 700
        - (t.rent - 1050) / 260
        + (t.deposit - 1400) / 800
        + (t.lease_months - 15) / 16
        - 0.7 * t.missed_payments
        + t.employment.map(dict(zip(kinds, [0.6, -0.3, -0.2, -0.5, 0.2], strict=True)))
        + t.landlord_reference.map({"poor": -1.2, "none": -0.3, "fair": 0.1, "good": 0.8})
        + 1.7 * (t.guarantor == "yes")
        - 0.8 * (t.pets == "yes")
        - 0.7 * (t.smoker == "yes")
        - 0.1 * (t.occupants - 3)
    )
    return t, score


# name: (maker, seed, id column, favourable outcome, the other outcome)
SYSTEMS: dict[str, tuple[Maker, int, str, str, str]] = {
    "car_insurance": (_car_insurance, 11, "quote", "accept", "decline"),
    "admissions": (_admissions, 12, "applicant_no", "admit", "reject"),
    "tenancy": (_tenancy, 13, "ref", "pass", "fail"),
}


def write(folder: Path) -> list[Path]:
    """Write each system's table, model and description, and return the descriptions' paths."""
    folder.mkdir(parents=True, exist_ok=True)
    paths = []
    for name, (make, seed, key, good, bad) in SYSTEMS.items():
        rng = np.random.default_rng(seed)
        table, score = make(rng)
        truth = np.where(score + rng.logistic(0, 0.6, ROWS) > 0, good, bad)
        numbers = list(table.select_dtypes("number").columns)
        levels = [column for column in table.columns if column not in numbers]
        columns = ColumnTransformer(
            [("numbers", StandardScaler(), numbers), ("levels", OneHotEncoder(handle_unknown="ignore"), levels)]
        )
        model = make_pipeline(columns, LogisticRegression(max_iter=500)).fit(table, truth)
        joblib.dump(model, folder / f"{name}.joblib")
        table.insert(0, key, np.arange(1, ROWS + 1))
        table.assign(result=truth).to_csv(folder / f"{name}.csv", index=False)
        path = Path(shutil.copy(Path(__file__).with_name("systems") / f"{name}.toml", folder))
        paths.append(path)
    return paths
