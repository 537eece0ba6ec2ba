"""The peak memory and the time of `askwhy add` on a large CSV file: python -m benchmarks.large_table [ROWS]."""

import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import joblib
import numpy as np
import pandas as pd
import pyarrow as pa
from pyarrow import csv
from sklearn.compose import make_column_transformer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

ROWS_A_PART = 50_000
LEVELS = ["owns a home", "rents privately", "social housing", "lives with family", "other"]
DESCRIPTION = """
name = "large"
title = "Large"
data = "large.csv"
model = "model.joblib"
id = "id"
target = "outcome"
unseen = true
outcomes.approved.favourable = true
features.amount_0.change = "up"
features.kind_0.protected = true
"""


def part(first: int, rows: int) -> pd.DataFrame:
    """Thirty columns: an id, twelve amounts, eight counts, eight features with levels, and the outcome."""
    rng = np.random.default_rng(first)
    table = pd.DataFrame({"id": [f"A{number:08d}" for number in range(first, first + rows)]})
    table = table.assign(**{f"amount_{at}": rng.lognormal(8, 1, rows).round(2) for at in range(12)})
    table = table.assign(**{f"count_{at}": rng.integers(0, 100, rows) for at in range(8)})
    table = table.assign(**{f"kind_{at}": rng.choice(LEVELS, rows) for at in range(8)})
    return table.assign(outcome=np.where(table["amount_0"] > 30 * table["count_0"], "approved", "rejected"))


def main(rows: int) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        folder, sample = Path(scratch), part(0, 5000)
        levels = (OneHotEncoder(), [name for name in sample.columns if name.startswith("kind")])
        model = make_pipeline(make_column_transformer(levels, remainder=StandardScaler()), LogisticRegression())
        joblib.dump(model.fit(sample.drop(columns=["id", "outcome"]), sample["outcome"]), folder / "model.joblib")
        (folder / "large.toml").write_text(DESCRIPTION)
        with csv.CSVWriter(folder / "large.csv", pa.Schema.from_pandas(sample)) as writer:
            for first in range(0, rows, ROWS_A_PART):
                writer.write(pa.Table.from_pandas(part(first, min(ROWS_A_PART, rows - first))))

        started = time.monotonic()
        subprocess.run([sys.executable, "-m", "bot", "add", folder / "large.toml", "--home", folder], check=True)
        used = resource.getrusage(resource.RUSAGE_CHILDREN)
        peak = used.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
        print(
            f"{rows:,} rows, {(folder / 'large.csv').stat().st_size / 1e6:.0f} MB: peak memory {peak / 1e9:.2f} GB, "
            f"{used.ru_utime + used.ru_stime:.0f} s of processor time, {time.monotonic() - started:.0f} s in all"
        )


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 1_000_000)
