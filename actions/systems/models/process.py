"""A model in a process of its own. If that crashes or hangs, the call fails, and the next one starts it again."""

import os
import subprocess
import sys
import weakref
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from threading import Lock, Timer
from typing import Any

import pandas as pd

from actions.systems.errors import ModelUnavailable
from actions.systems.models.portable import wire
from actions.systems.models.portable.expectations import Expectations
from actions.systems.models.portable.formats import LoadingError
from explain_engine import Linear, Reading, Trees, Unreadable

START = Path(wire.__file__).with_name("start.py")
LOAD_SECONDS = 300.0
CALL_SECONDS = 30.0
ROWS_A_FURTHER_SECOND = 2000


class ModelRaised(Exception):
    """The model itself has raised an exception, whose type and message this holds."""


class ModelProcess:
    """Has the methods, the classes and the type of the model that it stands for."""

    def __init__(self, python: Path, folder: Path, source: Sequence[Any]) -> None:
        """`source` has the arguments of `formats.load`."""
        self._python, self._folder, self._source, self._lock = python, folder, source, Lock()
        self._process: subprocess.Popen[bytes] | None = None
        offered = self._start()
        for method in ("predict", *offered["methods"]):
            # By a weak reference, so that the process ends as soon as its version is let go.
            setattr(self, method, partial(ModelProcess._call, weakref.proxy(self), method))
        self.classes_, self._estimator_type = offered["classes"], "regressor" if offered["is_regressor"] else None

    def expectations(self) -> Expectations:
        told = self._ask(LOAD_SECONDS, "expectations")
        return Expectations(**told | {"categorical": set(told["categorical"])})

    def askwhy_reading(self) -> Reading:
        kind, parts, is_columnwise, margins_decide = self._ask(LOAD_SECONDS, "structure")
        structure = Trees(*parts) if kind == "Trees" else Linear(*parts)
        columns, margins = (partial(self._ask_of_rows, "inside", part) for part in ("columns", "margins"))
        return Reading(structure, columns, margins, is_columnwise=is_columnwise, margins_decide=margins_decide)

    def _call(self, method: str, rows: Any) -> pd.DataFrame:
        answers: pd.DataFrame = self._ask_of_rows("call", method, rows)
        return answers

    def _ask_of_rows(self, request: str, part: str, rows: Any) -> Any:
        return self._ask(CALL_SECONDS + len(rows) / ROWS_A_FURTHER_SECOND, request, part, rows)

    def _ask(self, seconds: float, *request: Any) -> Any:
        with self._lock:
            if self._process is None or self._process.poll() is not None:
                self._start()
            return self._exchange(seconds, request)

    def _start(self) -> Any:
        hidden = ("ASKWHY_",) if self._python == Path(sys.executable) else ("ASKWHY_", "PYTHONPATH", "PYTHONHOME")
        self._process = subprocess.Popen(
            [self._python, START, self._folder],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            cwd=self._folder if self._folder.is_dir() else None,
            env={name: value for name, value in os.environ.items() if not name.startswith(hidden)},
            start_new_session=True,  # Ctrl-C is for Askwhy, whose last turns still need the model
        )
        self._end = weakref.finalize(self, _end, self._process)
        try:
            return self._exchange(LOAD_SECONDS, ("load", *self._source))
        except BaseException:
            self._end()
            raise

    def _exchange(self, seconds: float, request: Sequence[Any]) -> Any:
        process = self._process
        assert process and process.stdin and process.stdout
        timer = Timer(seconds, process.kill)
        timer.start()
        try:
            wire.send(process.stdin, request)
            outcome, content = wire.receive(process.stdout)
        except BaseException as error:
            self._end()  # or its reply would be taken for that to the next request
            if not isinstance(error, EOFError | OSError):
                raise
            raise ModelUnavailable(f"model: {self._failure(request[0], seconds, timer)}") from None
        finally:
            timer.cancel()
        if outcome == "missing":
            raise ModuleNotFoundError(f"No module named {content!r}", name=content)
        if outcome != "done":
            raise {"refused": LoadingError, "unreadable": Unreadable, "raised": ModelRaised}[outcome](content)
        return content

    def _failure(self, request: str, seconds: float, timer: Timer) -> str:
        if timer.finished.wait(0.01):
            return f"its process did not answer within {seconds:.0f} s, and was stopped."
        hint = f" Does {self._python} have Python 3.9 or later, NumPy and pandas?" if request == "load" else ""
        return f"its process ended with status {self._process and self._process.returncode}.{hint}"


def _end(process: subprocess.Popen[bytes]) -> None:
    process.kill()
    process.wait()
    for stream in filter(None, (process.stdin, process.stdout)):
        with suppress(OSError):
            stream.close()
