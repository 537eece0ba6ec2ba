"""Anchors beside alibi's, with the precision of both measured again on fresh samples."""

from collections.abc import Sequence
from statistics import mean

import numpy as np
import pandas as pd

from benchmarks.peers.environment import side_by_side
from benchmarks.peers.findings import Finding, count, speed, table
from benchmarks.peers.stopwatch import Readable
from benchmarks.peers.systems import System
from explain_engine import Explainer

CASES = 10
PRECISION = 0.95
FRESH_SAMPLES = 10_000


def compare(system: System) -> str:
    watched, cases = Readable(system.model), system.cases(CASES)
    explainer = Explainer(watched, system.data, system.source.favourable)
    tool = watched.tool(lambda case: explainer.anchor(case, PRECISION), cases)
    ours, peer = side_by_side("alibi", system, len(cases), tool)
    rules = (
        [[(one.feature.name, one.covers(system.data)) for one in run.answer.conditions] for run in ours],
        [[_read(system, one) for one in run.answer["conditions"]] for run in peer],
    )
    claims = [run.answer.precision for run in ours], [run.answer["precision"] for run in peer]
    sizes = [mean(map(len, side)) for side in rules]
    below = np.array([[_precision(system, rule) for rule in side] for side in rules]) < PRECISION
    silent = (below & (np.array(claims) >= PRECISION)).sum(axis=1)
    covered = np.array([[np.all([passes for _, passes in rule], axis=0) for rule in side] for side in rules])
    coverage, refused = covered.mean(axis=(1, 2)), system.model.predict(system.data) != system.source.favourable
    real = (covered & refused).sum(axis=2) / covered.sum(axis=2)
    findings = [
        speed(ours, peer),
        count("calls", ours, peer),
        count("rows", ours, peer),
        Finding("conditions, mean", f"{sizes[0]:.1f}", f"{sizes[1]:.1f}"),
        Finding("coverage, mean", f"{coverage[0]:.3f}", f"{coverage[1]:.3f}"),
        Finding("below 0.95 on fresh samples", str(below[0].sum()), str(below[1].sum())),
        Finding("of those, not reported", str(silent[0]), str(silent[1])),
        Finding("precision on the real rows covered, mean", f"{real[0].mean():.3f}", f"{real[1].mean():.3f}"),
        Finding("below 0.95 on those rows", str((real[0] < PRECISION).sum()), str((real[1] < PRECISION).sum())),
    ]
    return table(f"Anchors, {system.source.title}, {len(cases)} cases", findings, "alibi")


def _read(system: System, expression: str) -> tuple[str, np.ndarray]:
    name = next(word for word in expression.split() if word in system.data)
    return name, np.asarray(system.data.eval(expression, engine="python"))


def _precision(system: System, rule: Sequence[tuple[str, np.ndarray]]) -> float:
    """On real rows in which each value that fails the rule gives way to a real one that passes."""
    rng = np.random.default_rng(1)
    drawn = rng.integers(len(system.data), size=FRESH_SAMPLES)
    columns = {}
    for name in system.data:
        passes = np.all([np.ones(len(system.data), bool), *(mask for of, mask in rule if of == name)], axis=0)
        donors = np.where(passes[drawn], drawn, rng.choice(np.flatnonzero(passes), len(drawn)))
        columns[name] = system.data[name].array.take(donors)
    return float(np.mean(system.model.predict(pd.DataFrame(columns)) != system.source.favourable))
