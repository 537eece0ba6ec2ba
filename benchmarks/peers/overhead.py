"""Every method's time against the model's own, and against its time on ten times the rows."""

from functools import partial
from statistics import median

import pandas as pd

from benchmarks.peers.findings import Finding, table
from benchmarks.peers.stopwatch import Tool, Watched, in_turns, middle
from benchmarks.peers.systems import System
from explain_engine import Explainer

CASES = 9
SETTING_UP = "making the explainer, once"
GLOBAL = ("trepan", "beta", "goldeneye", "vin", "partial_dependence")
LOCAL = ("ice", "qii", "anchors", "lime", "shapley", "lemna", "local_gradient", "counterfactuals")


def against_the_model(system: System) -> str:
    findings = []
    for method in GLOBAL + LOCAL:
        (runs,) = in_turns(CASES if method in LOCAL else 3, _tool(system, system.data, method))
        ratio = median(run.seconds / run.model_seconds for run in runs)
        calls, rows = middle(runs, "calls"), middle(runs, "rows")
        model = f"{1000 * middle(runs, 'model_seconds'):,.0f} ms; calls {calls:.0f}, rows {rows:,.0f}"
        findings.append(Finding(method, f"{ratio:.2f}×", model))
    return table(f"Time against the model's own, {system.source.title}", findings, "the model")


def against_more_rows(system: System) -> str:
    """Only for Adult, which is above the engine's largest population either way."""
    if system.name != "adult":
        return ""
    larger = pd.concat([system.data] * 10, ignore_index=True)
    findings = []
    for method in (*LOCAL, SETTING_UP):
        few, many = in_turns(CASES, *(_tool(system, data, method) for data in (system.data, larger)))
        before, after = middle(few, "seconds"), middle(many, "seconds")
        findings.append(Finding(method, f"{after / before:.2f}×", f"{1000 * before:,.0f} ms"))
    return table(f"Time on {len(larger):,} rows, {system.source.title}", findings, f"on {len(system.data):,} rows")


def _tool(system: System, data: pd.DataFrame, method: str) -> Tool:
    watched, cases = Watched(system.model), system.cases(CASES)
    if method == SETTING_UP:
        return watched.tool(lambda _: Explainer(watched, data), cases)
    free = system.source.free if method == "counterfactuals" else None
    return watched.tool(partial(Explainer(watched, data, system.source.favourable).run, method, features=free), cases)
