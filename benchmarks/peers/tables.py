"""Exact Shapley values for a whole table, beside shap's TreeExplainer and woodelf. Preparation is timed too."""

from statistics import median
from time import process_time
from typing import Any

import numpy as np

from benchmarks.peers.environment import HOMES, run_in
from benchmarks.peers.findings import Finding, table
from benchmarks.peers.systems import System
from benchmarks.peers.tree_tables import TreeTable, small_table, tree_table
from explain_engine import Explainer

ROUNDS = 3
PEERS = {"interventional": "shap", "woodelf": "woodelf", "path_dependent": "shap, path-dependent"}


def compare(system: System) -> str:
    work, findings = tree_table(system), []
    # Behind a pipeline the peers explain dummies, so their values are not ours. woodelf is left out there.
    same_features = work.scale == "raw"
    tools = [tool for tool in PEERS if same_features or tool != "woodelf"]
    rounds = [{"ours": _ours(work)} | {tool: _theirs(tool, system) for tool in tools} for _ in range(ROUNDS)]
    time = {tool: 1000 * median(one[tool][0] for one in rounds) for tool in rounds[0]}
    for tool in tools:
        ratio = time[tool] / time["ours"]
        ours = f"{time['ours']:.2f} ms ({ratio:.2f}×)"
        findings.append(Finding(f"CPU time a row: {PEERS[tool]}", ours, f"{time[tool]:.2f} ms"))
    for tool in tools[:2] if same_features else ():
        theirs = rounds[0][tool][1]
        gap = np.abs(rounds[0]["ours"][1][: len(theirs)] - theirs).max()
        findings.append(Finding(f"largest difference from {PEERS[tool]}", f"{gap:.0e}"))
    return table(f"A table: {work.title}", findings, "the peer")


def by_default(system: System) -> str:
    """shap's default is the log-odds. Asked for probabilities, it gives the same quantity as ours."""
    if system.name != "adult":
        return ""
    work, names = small_table(system), {"small": "its default", "small_probability": "probabilities"}
    rounds = [{"ours": _ours(work)} | {tool: _theirs(tool, system) for tool in names} for _ in range(ROUNDS)]
    time = {tool: 1000 * median(one[tool][0] for one in rounds) for tool in rounds[0]}
    findings = [
        Finding(
            f"CPU time a row: {name}",
            f"{time['ours']:.2f} ms ({time[tool] / time['ours']:.1f}×)",
            f"{time[tool]:.2f} ms",
        )
        for tool, name in names.items()
    ]
    gap = np.abs(rounds[0]["ours"][1] - rounds[0]["small_probability"][1]).max()
    return table(f"A table: {work.title}", [*findings, Finding("largest difference", f"{gap:.0e}")], "shap")


def _ours(work: TreeTable) -> tuple[float, Any]:
    began = process_time()
    explainer = Explainer(work.model, work.background, work.model.classes_[1])
    weights = explainer.shapley_table(work.rows, work.background, scale=work.scale, progress=False).weights
    return (process_time() - began) / len(work.rows), weights.to_numpy()


def _theirs(tool: str, system: System) -> tuple[float, Any]:
    file = HOMES / "trees.npz"
    run_in("trees", tool, system.name, str(file))
    with np.load(file) as saved:
        return float(saved["seconds"]), saved["values"]
