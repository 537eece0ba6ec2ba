"""`askwhy notices` beside a loop over single explanations, and its memory as the table grows.

python -m benchmarks.notices [--rows 1000] [--memory]
"""

import argparse
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from datetime import date
from pathlib import Path

import numpy as np
import pandas as pd
import psutil

from actions.dialogue.state import Decided
from actions.notices.batch import Batch, write_row
from actions.notices.notice import Sender
from actions.notices.page import notice_page
from actions.notices.records import DecidedRow
from actions.systems.catalogue import BUILT_IN, Catalogue
from actions.systems.description import NoticeDescription
from actions.systems.rows import read_rows
from actions.systems.system import System

TABLE = BUILT_IN / "german_credit" / "german_credit.csv"
REJECTED_IN_THE_MEMORY_RUN = 0.04
"""Fewer than the table's one in four, so that 10,000 rows take minutes."""


def command(home: Path, table: Path, out: Path, *flags: str) -> tuple[float, int]:
    """Its seconds from start to end, and the peak memory of all its processes."""
    began, peak = time.perf_counter(), 0
    arguments = ["notices", "german_credit", str(table), "--out", str(out), "--home", str(home), *flags]
    run = psutil.Popen([sys.executable, "-m", "bot", *arguments], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    while run.poll() is None:
        with suppress(psutil.Error):
            peak = max(peak, sum(one.memory_info().rss for one in (run, *run.children(recursive=True))))
        time.sleep(0.25)
    assert run.returncode == 0
    return time.perf_counter() - began, peak


def throughput(system: System, home: Path, rows: int) -> None:
    table = home / "table.csv"
    pd.read_csv(TABLE)[:rows].to_csv(table, index=False)
    began, batch = time.perf_counter(), Batch([], Sender("", NoticeDescription(), date.today()))
    decided = (DecidedRow(one.number, one.id, "", Decided(values=one.values)) for one in read_rows(system, table))
    singles = {row.id: write_row(system, batch, row).notice for row in decided}
    looped = time.perf_counter() - began
    seconds, _ = command(home, table, home / "out")
    pages = {f"{case}.html": notice_page(notice) for case, notice in singles.items() if notice}
    same = pages == {file.name: file.read_text(encoding="utf-8") for file in (home / "out").glob("*.html")}
    print(f"{rows:,} rows, {len(pages)} notices: the loop {looped:.0f} s, the command {seconds:.0f} s")
    print(f"{looped / seconds:.1f} times the throughput on {psutil.cpu_count()} cores; the same notices: {same}")


def memory(system: System, home: Path) -> None:
    source, favoured, peaks = pd.read_csv(TABLE), system.population.favoured.to_numpy(), []
    weights = np.where(
        favoured, (1 - REJECTED_IN_THE_MEMORY_RUN) / favoured.sum(), REJECTED_IN_THE_MEMORY_RUN / (~favoured).sum()
    )
    for rows in (1000, 10_000):
        table, rng = home / f"{rows}.csv", np.random.default_rng(0)
        drawn = source.iloc[rng.choice(len(source), rows, p=weights)]
        drawn.assign(application=range(rows), amount=drawn["amount"] + rng.integers(0, 50, rows)).to_csv(
            table, index=False
        )
        peaks.append(command(home, table, home / f"out-{rows}")[1])
        print(f"{rows:,} rows: {peaks[-1] / 2**20:.0f} MB at the peak")
    print(f"{peaks[1] / peaks[0]:.2f} times the memory for ten times the rows")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=1000)
    parser.add_argument("--memory", action="store_true")
    asked = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        system = Catalogue(Path(folder)).get("german_credit")
        memory(system, Path(folder)) if asked.memory else throughput(system, Path(folder), asked.rows)


if __name__ == "__main__":
    main()
