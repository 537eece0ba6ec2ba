"""Answers Askwhy's requests about one model, until its input ends."""

from __future__ import annotations

from dataclasses import asdict
from typing import IO, Any

import numpy as np
import pandas as pd

from explain_engine.reading.kinds import classes_of, is_regressor
from explain_engine.reading.models import read_model
from explain_engine.reading.structures import Reading, Unreadable

from . import formats, wire
from .expectations import expectations_of

METHODS = ("predict", "predict_proba", "decision_function")


class Served:
    """Each method is a request."""

    def __init__(self) -> None:
        self._model: Any = None
        self._reading: Reading | None = None

    def load(self, *source: Any) -> dict[str, Any]:
        model = self._model = formats.load(*source)
        methods = [name for name in METHODS[1:] if hasattr(model, name)]
        return {"methods": methods, "classes": classes_of(model), "is_regressor": is_regressor(model)}

    def expectations(self) -> dict[str, Any]:
        return asdict(expectations_of(self._model))

    def call(self, method: str, rows: Any) -> pd.DataFrame:
        return pd.DataFrame(getattr(self._model, method, self._model)(rows))

    def structure(self) -> tuple[str, Any, bool, bool]:
        reading = self._read()
        return type(reading.structure).__name__, reading.structure, reading.is_columnwise, reading.margins_decide

    def inside(self, part: str, rows: Any) -> Any:
        return np.asarray(getattr(self._read(), part)(rows))

    def _read(self) -> Reading:
        self._reading = self._reading or read_model(self._model)
        return self._reading


def serve(requests: IO[bytes], replies: IO[bytes]) -> None:
    served = Served()
    while True:
        try:
            name, *arguments = wire.receive(requests)
        except EOFError:
            return
        try:
            reply = ["done", getattr(served, name)(*arguments)]
        except ModuleNotFoundError as error:
            reply = ["missing", error.name]
        except formats.LoadingError as error:
            reply = ["refused", str(error)]
        except Unreadable as error:
            reply = ["unreadable", str(error)]
        except Exception as error:
            reply = ["raised", f"{type(error).__name__}: {error}"]
        wire.send(replies, reply)
