"""What a first "why" costs beside one call of the model, and what the same question costs again."""

import runpy
from collections.abc import Iterator
from functools import partial
from itertools import count
from typing import Any

import pandas as pd

from benchmarks.service.calling import Caller, interleaved, timed
from benchmarks.service.figures import Figure, times
from tests.running import ROOT, metrics

CASES = 20
FIRST_CASE = 700


def first_why(server: Any) -> Iterator[Figure]:
    folder = ROOT / "data" / "german_credit"
    table, recipe = pd.read_csv(folder / "german_credit.csv"), runpy.run_path(str(folder / "recipe.py"))
    rows, seen = table.drop(columns=["application", "risk"]), ~recipe["unseen"](table)
    forest = recipe["train"](rows[seen], table["risk"][seen])
    key = server.run("keys", "create", "benchmark", "--scope", "metrics").stdout.strip()

    def calls() -> float:
        return float(metrics(server, key)("askwhy_model_calls_total", system="german_credit"))

    def ask(cases: Iterator[int]) -> float:
        caller, replies = Caller(server.url, case=None), []
        seconds = timed(lambda: replies.append(caller.say(f"why this decision for application {next(cases)}?")))
        if replies[0]["explanation"]["format"] != "importance":
            raise RuntimeError("The question was not answered with reasons.")
        return seconds

    before = calls()
    one_row = partial(timed, partial(forest.predict_proba, rows.iloc[[0]]))
    why, call = interleaved(CASES, partial(ask, count(FIRST_CASE)), one_row)
    yield times("A first “why” / one single-row call of the forest", why, call, most=50)
    first = calls()
    interleaved(CASES, partial(ask, count(FIRST_CASE)))
    yield Figure(
        "Model calls for the same questions again / at first", calls() - first, first - before, "calls", most=0
    )
