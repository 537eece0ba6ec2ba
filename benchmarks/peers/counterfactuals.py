"""Counterfactuals beside DiCE's, both judged by the model and by brute force."""

from itertools import combinations

import numpy as np
import pandas as pd

from benchmarks.peers.environment import side_by_side
from benchmarks.peers.findings import Finding, count, speed, table
from benchmarks.peers.stopwatch import Readable
from benchmarks.peers.systems import System
from explain_engine import Explainer

CASES = 30
VALUES_ALONE, VALUES_TOGETHER = 2000, 100


def compare(system: System) -> str:
    watched, cases = Readable(system.model), system.cases(CASES)
    explainer = Explainer(watched, system.data, system.source.favourable)
    tool = watched.tool(lambda case: explainer.counterfactuals(case, system.source.free).points, cases)
    ours, peer = side_by_side("dice", system, len(cases), tool)
    offers = [run.answer for run in ours], [pd.DataFrame(run.answer, columns=system.data.columns) for run in peer]
    sizes = [[_valid_sizes(system, *pair) for pair in zip(cases, offered, strict=True)] for offered in offers]
    valid, offered = [sum(map(len, side)) for side in sizes], [sum(map(len, side)) for side in offers]
    best = np.array([[min(found, default=np.inf) for found in side] for side in sizes])
    # A tool may land between the values of the grid, so its valid answers count as known too.
    fewest = np.minimum([_brute_force(system, case) for case in cases], best.min(axis=0))
    possible = int(np.isfinite(fewest).sum())
    sparsest = ((best == fewest) & np.isfinite(fewest)).sum(axis=1)
    findings = [
        speed(ours, peer),
        count("calls", ours, peer),
        count("rows", ours, peer),
        Finding("valid", f"{valid[0]} of {offered[0]}", f"{valid[1]} of {offered[1]}"),
        Finding("as sparse as brute force", f"{sparsest[0]} of {possible}", f"{sparsest[1]} of {possible}"),
    ]
    return table(f"Counterfactuals, {system.source.title}, {len(cases)} cases", findings, "DiCE")


def _valid_sizes(system: System, case: pd.DataFrame, offered: pd.DataFrame) -> list[int]:
    """The number of changes in each row that the model accepts."""
    if offered.empty:
        return []
    accepted = offered[system.model.predict(offered) == system.source.favourable]
    return list((accepted.to_numpy() != case.to_numpy()).sum(axis=1))


def _brute_force(system: System, case: pd.DataFrame) -> float:
    """The fewest changes that turn the outcome."""
    for size in range(1, len(system.source.free) + 1):
        for names in combinations(system.source.free, size):
            values = [_values(system, name, VALUES_ALONE if size == 1 else VALUES_TOGETHER) for name in names]
            changed = pd.MultiIndex.from_product(values, names=names).to_frame(index=False)
            rows = changed.merge(case.drop(columns=list(names)), how="cross")[list(case)]
            if (system.model.predict(rows) == system.source.favourable).any():
                return size
    return np.inf


def _values(system: System, name: str, most: int) -> list[object]:
    column = system.data[name]
    if name not in system.numbers:
        return list(column.unique())
    return list(np.unique(np.linspace(column.min(), column.max(), most).round().astype(int)))
