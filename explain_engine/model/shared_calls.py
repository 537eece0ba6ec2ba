"""Runs many questions side by side, so that their small calls to the model become one.

A call costs a forest about as much as a thousand rows do, and a remote model far more. No method knows of this: each
question runs in a greenlet, which is set aside at a call until all the others have come to theirs.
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

ENOUGH_ROWS = 5000
"""A call this large gains nothing from company, and holding it back would only take memory."""

Result = TypeVar("Result")
Method = Callable[[pd.DataFrame], NDArray[Any]]


@dataclass(frozen=True)
class Call:
    method: Method
    rows: pd.DataFrame


class Runner(greenlet):
    pass


def shared(method: Method) -> Method:
    """Have a method's small calls wait for others, when they are made under `side_by_side`."""
    return partial(_call, method)


def alone(task: Callable[[], Result]) -> Result:
    """Run a task whose calls wait for nobody, or each question beside it would start on the same meanwhile."""
    result: Result = greenlet(task).switch()
    return result


def side_by_side(tasks: Sequence[Callable[[], Result]]) -> list[Result]:
    runners = [Runner(task) for task in tasks]
    given: list[Any] = [runner.switch() for runner in runners]
    while waiting := [at for at, runner in enumerate(runners) if not runner.dead]:
        alike = defaultdict(list)
        for at in waiting:
            alike[given[at].method, *given[at].rows.dtypes].append(at)
        for places in alike.values():
            for at, answer in zip(places, _call_together([given[at] for at in places]), strict=True):
                given[at] = runners[at].switch(answer)
    return given


def _call(method: Method, rows: pd.DataFrame) -> NDArray[Any]:
    runner = getcurrent()
    waits = isinstance(runner, Runner) and len(rows) < ENOUGH_ROWS
    answer = runner.parent.switch(Call(method, rows)) if waits and runner.parent is not None else None
    return method(rows) if answer is None else np.asarray(answer)


def _call_together(calls: Sequence[Call]) -> Sequence[NDArray[Any] | None]:
    """Make the calls as one. If that fails, each question asks for itself, so that the failure falls on its cause."""
    try:
        together = np.asarray(calls[0].method(pd.concat([call.rows for call in calls], ignore_index=True)))
    except Exception:
        return [None] * len(calls)
    return np.split(together, np.cumsum([len(call.rows) for call in calls])[:-1])
