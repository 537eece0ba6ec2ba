"""LIME beside lime's. Both are judged on fresh samples of lime's neighbourhood, weighted by lime's kernel."""

from statistics import median
from typing import Any

import pandas as pd
from sklearn.metrics import r2_score

from benchmarks.peers.environment import side_by_side
from benchmarks.peers.findings import Finding, count, speed, table
from benchmarks.peers.stopwatch import Watched
from benchmarks.peers.systems import System
from explain_engine import Explainer

CASES = 20


def compare(system: System) -> str:
    watched, cases = Watched(system.model), system.cases(CASES)
    explainer = Explainer(watched, system.data, system.source.favourable)
    tool = watched.tool(explainer.lime, cases)
    plain: list[Any] = [explainer.run("lime", case, sampler="marginals", pieces=1) for case in cases]
    ours, peer = side_by_side("lime", system, len(cases), tool)
    fits = []
    for our, plainer, their in zip(ours, plain, peer, strict=True):
        fresh = pd.DataFrame(their.answer["samples"])
        scores = system.model.predict_proba(fresh)[:, system.refusal]
        estimates = our.answer.predict(fresh), plainer.predict(fresh), their.answer["estimates"]
        fits.append([r2_score(scores, one, sample_weight=their.answer["closeness"]) for one in estimates])
    our_fit, plain_fit, their_fit = map(median, zip(*fits, strict=True))
    findings = [
        speed(ours, peer),
        count("calls", ours, peer),
        count("rows", ours, peer),
        Finding("R² in lime's neighbourhood", f"{our_fit:.2f}", f"{their_fit:.2f}"),
        Finding("the same, fitted there with one variable a feature", f"{plain_fit:.2f}", f"{their_fit:.2f}"),
        Finding("R² in our neighbourhood, as reported", f"{median(run.answer.quality['fit'] for run in ours):.2f}"),
    ]
    return table(f"LIME, {system.source.title}, {len(cases)} cases", findings, "lime")
