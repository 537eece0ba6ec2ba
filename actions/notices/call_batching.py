"""Runs many cases side by side, so that their small calls to the model become one.

A call costs a forest about as much as a thousand rows do, and a remote model far more. The engine knows nothing of
this: each case runs in a greenlet, which is set aside at a call until all the others have come to theirs.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeVar

import numpy as np
import pandas as pd
from greenlet import getcurrent, greenlet
from numpy.typing import NDArray

METHODS = ("predict", "predict_proba", "decision_function")
ENOUGH_ROWS = 5000
"""A call this large gains nothing from company, and holding it back would only take memory."""

Result = TypeVar("Result")


@dataclass(frozen=True)
class Call:
    method: Callable[[pd.DataFrame], NDArray[Any]]
    rows: pd.DataFrame


class BatchingModel:
    """A model whose small calls wait to be joined with others. For use inside `run_batched` only."""

    def __init__(self, model: Any) -> None:
        self.classes_ = model.classes_
        for name in METHODS:
            if hasattr(model, name):
                setattr(self, name, partial(_call_when_batched, getattr(model, name)))


def run_batched(tasks: Sequence[Callable[[], Result]]) -> list[Result]:
    runners = [greenlet(task) for task in tasks]
    given: list[Any] = [runner.switch() for runner in runners]
    while waiting := [at for at, runner in enumerate(runners) if not runner.dead]:
        alike = defaultdict(list)
        for at in waiting:
            alike[given[at].method, *given[at].rows.dtypes].append(at)
        for places in alike.values():
            for at, answer in zip(places, _call_together([given[at] for at in places]), strict=True):
                given[at] = runners[at].switch(answer)
    return given


def _call_when_batched(method: Callable[[pd.DataFrame], NDArray[Any]], rows: pd.DataFrame) -> NDArray[Any]:
    scheduler = getcurrent().parent
    answer = scheduler.switch(Call(method, rows)) if scheduler is not None and len(rows) < ENOUGH_ROWS else None
    return method(rows) if answer is None else np.asarray(answer)


def _call_together(calls: Sequence[Call]) -> Sequence[NDArray[Any] | None]:
    """Make the calls as one. If that fails, each case asks for itself, so that the failure falls on its cause."""
    try:
        together = np.asarray(calls[0].method(pd.concat([call.rows for call in calls], ignore_index=True)))
    except Exception:
        return [None] * len(calls)
    return np.split(together, np.cumsum([len(call.rows) for call in calls])[:-1])
