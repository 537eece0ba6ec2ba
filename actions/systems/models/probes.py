"""Rows whose answers are kept, to reveal a model that no longer decides as it did."""

import math
import time
from threading import RLock
from typing import Any

import numpy as np
import pandas as pd
from pydantic import BaseModel

from actions.systems.errors import ModelChanged
from actions.systems.models.adapter import Adapter

PROBE_ROWS = 200
RECHECK_SECONDS = 60.0
TOLERANCE = 1e-5
"""Of the largest score. A model's last digits can depend on the machine."""
IF_REPLACED = "Put the earlier model back, or add the new one as a new version with `askwhy add`."
IF_KEPT = (
    "Its file is the same, but a library, a module that it needs or Askwhy itself has changed. "
    "Run `askwhy add` on its description again, which makes a version with today's answers."
)


class Probes(BaseModel, frozen=True):
    positions: list[int]
    """Among the cases."""
    decisions: list[Any]
    scores: list[list[float]]

    @classmethod
    def record(cls, model: Adapter, cases: pd.DataFrame, positions: list[int] | None = None) -> "Probes":
        positions = positions or np.unique(np.linspace(0, len(cases) - 1, PROBE_ROWS).astype(int)).tolist()
        rows = cases.iloc[positions]
        scores = model.scores(rows).tolist() if model.scored else []
        return cls(positions=positions, decisions=model.predict(rows).tolist(), scores=scores)

    def still_match(self, model: Adapter, cases: pd.DataFrame) -> bool:
        now = Probes.record(model, cases, self.positions)
        slack = TOLERANCE * np.abs(self.scores).max(initial=0)
        alike = np.shape(now.scores) == np.shape(self.scores) and np.allclose(now.scores, self.scores, 0, slack)
        return now.decisions == self.decisions and (alike or not self.scores)


class ModelDriftCheck:
    """Checks the probes before a model's first call, and if it may change, again whenever they are due."""

    def __init__(self, name: str, model: Adapter, cases: pd.DataFrame, probes: Probes, *, may_change: bool) -> None:
        self._name, self._model, self._cases, self._probes = name, model, cases, probes
        self._may_change = may_change
        self._checked = -math.inf
        self._checking = False
        self._lock = RLock()

    def __call__(self) -> None:
        if self._checked > -math.inf and not (self._may_change and time.monotonic() - self._checked >= RECHECK_SECONDS):
            return
        asked = time.monotonic()
        with self._lock:
            # The check itself calls the model, and another thread may have made it while this one waited.
            if self._checking or self._checked > asked:
                return
            self._checking = True
            try:
                unchanged = self._probes.still_match(self._model, self._cases)
            finally:
                self._checking = False
            if not unchanged:
                raise ModelChanged(
                    f"The model of “{self._name}” no longer answers as it did when this version was added. "
                    + (IF_REPLACED if self._may_change else IF_KEPT)
                )
            self._checked = time.monotonic()
