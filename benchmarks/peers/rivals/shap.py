"""KernelSHAP with 14,000 rows, and without the selection of features that would add to its error."""

from typing import Any

import numpy as np
import pandas as pd
from shap import KernelExplainer

from benchmarks.peers.rivals.coding import Coding
from benchmarks.peers.stopwatch import Watched
from benchmarks.peers.systems import BACKGROUND_ROWS, System

ROWS = 14_000


class Rival:
    def __init__(self, system: System, model: Watched) -> None:
        np.random.seed(0)  # noqa: NPY002 (shap draws from the global generator)
        self._coding = coding = Coding(system)
        self._kernel = KernelExplainer(
            lambda rows: model.predict_proba(coding.decode(rows))[:, system.refusal], coding.encode(system.background)
        )

    def explain(self, case: pd.DataFrame) -> Any:
        point = self._coding.encode(case)[0]
        return self._kernel.shap_values(point, nsamples=ROWS // BACKGROUND_ROWS, l1_reg=False, silent=True)

    def report(self, found: Any, case: pd.DataFrame) -> list[float]:
        return list(found.tolist())
