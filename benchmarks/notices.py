"""The time of `askwhy notices`, or its memory as the table grows.

python -m benchmarks.notices [--memory]
"""

import argparse
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import numpy as np
import pandas as pd
import psutil

from actions.systems.catalogue import BUILT_IN, Catalogue

TABLE = BUILT_IN / "german_credit" / "german_credit.csv"
REJECTED_IN_THE_MEMORY_RUN = 0.02
"""Fewer than the table's one in four, so that 100,000 rows take minutes."""


def command(home: Path, table: Path, out: Path) -> tuple[float, int]:
    """Its seconds from start to end, and the peak memory of all its processes."""
    began, peak = time.perf_counter(), 0
    arguments = ["notices", "german_credit", str(table), "--out", str(out), "--home", str(home)]
    run = psutil.Popen([sys.executable, "-m", "bot", *arguments], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    while run.poll() is None:
        with suppress(psutil.Error):
            peak = max(peak, sum(one.memory_info().rss for one in (run, *run.children(recursive=True))))
        time.sleep(0.25)
    assert run.returncode == 0
    return time.perf_counter() - began, peak


def throughput(home: Path) -> None:
    """It first runs on one row, so that training the model is not counted."""
    pd.read_csv(TABLE)[:1].to_csv(home / "one.csv", index=False)
    command(home, home / "one.csv", home / "one")
    seconds = command(home, TABLE, home / "all")[0]
    print(f"{len(list((home / 'all').glob('*.html')))} notices in {seconds:.0f} s, on {psutil.cpu_count()} cores")


def memory(home: Path) -> None:
    system = Catalogue(home).get("german_credit")
    source, favoured, peaks = pd.read_csv(TABLE), system.population.favoured.to_numpy(), []
    weights = np.where(
        favoured, (1 - REJECTED_IN_THE_MEMORY_RUN) / favoured.sum(), REJECTED_IN_THE_MEMORY_RUN / (~favoured).sum()
    )
    for rows in (10_000, 100_000):
        table, rng = home / f"{rows}.csv", np.random.default_rng(0)
        drawn = source.iloc[rng.choice(len(source), rows, p=weights)]
        drawn.assign(application=range(rows, 2 * rows), amount=drawn["amount"] + rng.integers(0, 50, rows)).to_csv(
            table, index=False
        )
        peaks.append(command(home, table, home / f"out-{rows}")[1])
        print(f"{rows:,} rows: {peaks[-1] / 2**20:.0f} MB at the peak")
    print(f"{peaks[1] / peaks[0]:.2f} times the memory for ten times the rows")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--memory", action="store_true")
    asked = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        memory(Path(folder)) if asked.memory else throughput(Path(folder))


if __name__ == "__main__":
    main()
