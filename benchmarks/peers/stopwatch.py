"""What an explanation costs, seen from outside the tool. All times are CPU times."""

import gc
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from statistics import median
from time import process_time
from typing import Any

import pandas as pd

Explain = Callable[[pd.DataFrame], Any]
Tool = Callable[[int], "Run"]
"""Explains the case of that number."""


@dataclass(frozen=True)
class Run:
    answer: Any
    seconds: float
    model_seconds: float
    calls: int
    rows: int


class Watched:
    """A model that counts and times its calls."""

    def __init__(self, model: Any) -> None:
        self._model = model
        self.classes_ = model.classes_
        self._calls: list[tuple[int, float]] = []

    def predict(self, frame: pd.DataFrame) -> Any:
        return self._timed(self._model.predict, frame)

    def predict_proba(self, frame: pd.DataFrame) -> Any:
        return self._timed(self._model.predict_proba, frame)

    def run(self, explain: Explain, case: pd.DataFrame) -> Run:
        gc.collect()
        self._calls, start = [], process_time()
        answer = explain(case)
        seconds = process_time() - start
        rows, model_seconds = map(sum, zip((0, 0.0), *self._calls, strict=True))
        return Run(answer, seconds, model_seconds, len(self._calls), int(rows))

    def tool(self, explain: Explain, cases: Sequence[pd.DataFrame]) -> Tool:
        return lambda at: self.run(explain, cases[at])

    def _timed(self, method: Callable[[pd.DataFrame], Any], frame: pd.DataFrame) -> Any:
        start = process_time()
        answers = method(frame)
        self._calls.append((len(frame), process_time() - start))
        return answers


class Readable(Watched):
    """Lets the engine read the model through the watch, as it would without one."""

    def askwhy_reading(self) -> Any:
        from explain_engine import read_model  # the peers' environments lack it

        return read_model(self._model)


def in_turns(count: int, *tools: Tool) -> list[list[Run]]:
    """Each tool's runs. They take turns, since even CPU time drifts with the machine's load.

    The first case is also explained once beforehand, so that no tool is charged for its imports.
    """
    rounds = [[tool(at) for tool in tools] for at in (0, *range(count))]
    return [list(runs) for runs in zip(*rounds[1:], strict=True)]


def middle(runs: Sequence[Run], field: str) -> float:
    return float(median(getattr(run, field) for run in runs))
