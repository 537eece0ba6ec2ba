"""What a first "why" costs beside one call of the model, and what the same question costs again."""

import runpy
from collections.abc import Callable, Iterator
from functools import partial
from itertools import count
from typing import Any

import pandas as pd

from benchmarks.service.calling import Caller, interleaved, timed
from benchmarks.service.figures import Figure, times
from tests.running import ROOT, metrics

CASES = 20
FIRST_CASE = 700


def asking_why(url: str) -> Callable[[], float]:
    """Each call times a whole turn, on the next case."""
    cases = count(FIRST_CASE)

    def ask() -> float:
        caller, replies = Caller(url, case=None), []
        seconds = timed(lambda: replies.append(caller.say(f"why this decision for application {next(cases)}?")))
        if replies[0]["explanation"]["format"] != "importance":
            raise RuntimeError("The question was not answered with reasons.")
        return seconds

    return ask


def first_why(server: Any) -> Iterator[Figure]:
    folder = ROOT / "data" / "german_credit"
    table, recipe = pd.read_csv(folder / "german_credit.csv"), runpy.run_path(str(folder / "recipe.py"))
    rows, seen = table.drop(columns=["application", "risk"]), ~recipe["unseen"](table)
    forest = recipe["train"](rows[seen], table["risk"][seen])
    key = server.run("keys", "create", "benchmark", "--scope", "metrics").stdout.strip()

    def calls() -> float:
        return float(metrics(server, key)("askwhy_model_calls_total", system="german_credit"))

    before = calls()
    one_row = partial(timed, partial(forest.predict_proba, rows.iloc[[0]]))
    why, call = interleaved(CASES, asking_why(server.url), one_row)
    yield times("A first “why” / one single-row call of the forest", why, call)
    first = calls()
    interleaved(CASES, asking_why(server.url))
    yield Figure("Model calls for the same questions again / at first", calls() - first, first - before, "calls")
