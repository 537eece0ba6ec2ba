"""Shapley values beside KernelSHAP's, both against exact enumeration."""

from math import comb

import numpy as np
import pandas as pd

from benchmarks.peers.environment import side_by_side
from benchmarks.peers.findings import Finding, count, speed, table
from benchmarks.peers.stopwatch import Watched
from benchmarks.peers.systems import System, load
from explain_engine import Explainer

CASES = 10
NARROW = 12


def compare(system: System) -> str:
    narrower = [load(system.name, NARROW)] if system.data.shape[1] > NARROW else []
    return "\n".join(map(_compare, [*narrower, system]))


def _compare(system: System) -> str:
    watched, cases, background = Watched(system.model), system.cases(CASES), system.background
    explainer = Explainer(watched, system.data, system.source.favourable)
    tool = watched.tool(lambda case: explainer.shapley(case, background).weights, cases)
    ours, peer = side_by_side("shap", system, len(cases), tool)
    exact = np.array([_exact(system, case) for case in cases])
    values = np.array([[run.answer[list(system.data)] for run in ours], [run.answer for run in peer]])
    errors = (np.linalg.norm(values - exact, axis=2) / np.linalg.norm(exact, axis=1)).mean(axis=1)
    width = system.data.shape[1]
    findings = [
        speed(ours, peer),
        count("calls", ours, peer),
        count("rows", ours, peer),
        Finding("relative error, mean", f"{errors[0]:.4f}", f"{errors[1]:.4f}"),
    ]
    return table(f"Shapley values, {system.source.title}, {width} features, {len(cases)} cases", findings, "KernelSHAP")


def _exact(system: System, case: pd.DataFrame) -> np.ndarray:
    """Shapley's formula over every coalition. A feature that a background row shares with the case adds nothing."""
    background = system.background
    values = np.zeros(case.shape[1])
    for at in range(len(background)):
        pair = pd.concat([background.iloc[[at]], case])
        players = np.flatnonzero(pair.iloc[0] != pair.iloc[1])
        coalitions = np.arange(2 ** len(players))
        joined = np.zeros((case.shape[1], len(coalitions)), np.intp)
        joined[players] = coalitions >> np.arange(len(players))[:, None] & 1
        rows = pd.DataFrame({name: pair[name].array.take(side) for name, side in zip(pair, joined, strict=True)})
        payoffs = system.model.predict_proba(rows)[:, system.refusal]
        weights = np.array([1 / (len(players) * comb(len(players) - 1, size)) for size in range(len(players))])
        sizes = joined.sum(axis=0)
        for bit, player in enumerate(players):
            without = coalitions[joined[player] == 0]
            values[player] += weights[sizes[without]] @ (payoffs[without | 1 << bit] - payoffs[without])
    return values / len(background)
