"""Work that no peer does, beside the last release or a plain baseline, each in a process of its own."""

import json
import os
import subprocess
import sys
import tarfile
import tempfile
from collections.abc import Iterator
from pathlib import Path
from statistics import median
from typing import NamedTuple

import joblib
import numpy as np
import pandas as pd
from sklearn.compose import make_column_transformer
from sklearn.ensemble import RandomForestClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder

from benchmarks.peers.environment import HOMES, ONE_THREAD
from benchmarks.peers.findings import Finding, table
from benchmarks.peers.systems import ROOT, SOURCES

RELEASE = "db33c6f"
WORKLOADS = str(Path(__file__).with_name("workloads.py"))
ROUNDS, ROWS_WITH_LEVELS = 5, 10_000
MEASURED = """import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True)
used = resource.getrusage(resource.RUSAGE_CHILDREN)
print(used.ru_utime + used.ru_stime, used.ru_maxrss, sep="\\n")"""
"""A small process in between, since a child's peak memory begins at its parent's."""
DESCRIPTION = """name = "levels"
title = "Levels"
data = "table.csv"
model = "model.joblib"
target = "result"
outcomes.yes.favourable = true
outcomes.no.favourable = false
"""


class Ended(NamedTuple):
    output: str
    seconds: float
    megabytes: float


def run(tree: Path, *arguments: object) -> Ended:
    """Python, on the code in `tree`. Its processor time takes in that of its own processes."""
    HOMES.mkdir(parents=True, exist_ok=True)
    own = {name: value for name, value in os.environ.items() if not name.startswith(("ASKWHY_", "PYTHON"))}
    command, env = [sys.executable, *map(str, arguments)], own | ONE_THREAD | {"PYTHONPATH": str(tree)}
    with (HOMES / "baselines.log").open("w") as noise:
        ended = subprocess.run(
            [sys.executable, "-c", MEASURED, *command],
            cwd=tree,
            env=env,
            stdout=subprocess.PIPE,
            stderr=noise,
            text=True,
            check=False,
        )
    if ended.returncode:
        raise SystemExit(f"{' '.join(command)} failed; see {noise.name}.")
    *output, seconds, kilobytes = ended.stdout.splitlines()
    return Ended("\n".join(output), float(seconds), float(kilobytes) / 1024)


def against_the_release() -> str:
    released = HOMES / RELEASE
    if not released.exists():
        with tempfile.NamedTemporaryFile() as archive:
            subprocess.run(["git", "archive", "--output", archive.name, RELEASE], cwd=ROOT, check=True)
            with tarfile.open(archive.name) as files:
                files.extractall(released, filter="data")
    with tempfile.TemporaryDirectory() as folder:
        return table("Beside the last release", _findings(Path(folder), released), "the release")


def _findings(folder: Path, released: Path) -> Iterator[Finding]:
    sides = (ROOT, folder / "ours"), (released, folder / "theirs")
    ours, theirs = (json.loads(run(tree, WORKLOADS, "wide", home).output) for tree, home in sides)
    yield _times("`counterfactual_table`, 200 columns: a row", ours["seconds"], theirs["seconds"])
    yield Finding("of 32 rows, unfinished", str(ours["unfinished"]), str(theirs["unfinished"]))
    yield Finding("changes in the best option, mean", f"{ours['changes']:.2f}", f"{theirs['changes']:.2f}")
    for name, source in SOURCES.items():
        seconds = (json.loads(run(tree, WORKLOADS, "why", home, name).output)["seconds"] for tree, home in sides)
        yield _times(f"a first “why”, {source.title}", *seconds)
    cases = ROOT / "data" / "german_credit" / "german_credit.csv"
    notices = ("-m", "bot", "notices", "german_credit", cases, "--workers", 1)
    seconds = (run(tree, *notices, "--home", home, "--out", home / "notices").seconds for tree, home in sides)
    yield _times("`askwhy notices`, German credit's 1,000 rows", *seconds)


def commands() -> str:
    with tempfile.TemporaryDirectory() as home:
        asked = {"reviews": ["reviews"], "keys": ["keys", "list"], "link": ["link", "german_credit", "286"]}
        lines = {name: ["-m", "bot", *one, "--home", home] for name, one in asked.items()}
        lines["import"] = ["-c", "import pandas, sqlalchemy"]
        rounds = [{name: run(ROOT, *line).seconds for name, line in lines.items()} for _ in range(1 + ROUNDS)]
    time = {name: 1000 * median(one[name] for one in rounds[1:]) for name in lines}
    findings = (
        Finding(
            f"`askwhy {name}`",
            f"{time[name]:,.0f} ms ({time[name] / time['import']:.1f} times as long)",
            f"{time['import']:,.0f} ms",
        )
        for name in asked
    )
    return table("Short commands", findings, "importing pandas and SQLAlchemy")


def levels() -> str:
    many, few = _peaks(5000), _peaks(5)
    findings = (
        Finding(f"`askwhy {name}`", f"{own:,.0f} MB ({own / few[name]:.2f} times as much)", f"{few[name]:,.0f} MB")
        for name, own in many.items()
    )
    return table("Peak memory with a one-hot feature of 5,000 levels, and 10,000 rows", findings, "with 5 levels")


def _peaks(count: int) -> dict[str, float]:
    rng = np.random.default_rng(0)
    data = pd.DataFrame(rng.integers(0, 100, (ROWS_WITH_LEVELS, 6))).add_prefix("x")
    data["place"] = [f"place {one % count}" for one in rng.permutation(ROWS_WITH_LEVELS)]
    result = np.where(data["x0"] + data["x1"] + rng.normal(0, 20, len(data)) > 100, "yes", "no")
    columns = make_column_transformer((OneHotEncoder(handle_unknown="ignore"), ["place"]), remainder="passthrough")
    model = make_pipeline(columns, RandomForestClassifier(30, max_depth=10, random_state=0)).fit(data, result)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        data.assign(result=result).to_csv(folder / "table.csv", index=False)
        joblib.dump(model, folder / "model.joblib")
        (folder / "system.toml").write_text(DESCRIPTION)
        lines = {"add": ["add", f"{name}/system.toml"], "explain": ["explain", "levels", "1"]}
        return {
            name: run(ROOT, "-m", "bot", *line, "--home", folder / "home").megabytes for name, line in lines.items()
        }


def _times(measure: str, ours: float, theirs: float) -> Finding:
    return Finding(measure, f"{1000 * ours:,.0f} ms ({theirs / ours:.1f}×)", f"{1000 * theirs:,.0f} ms")
