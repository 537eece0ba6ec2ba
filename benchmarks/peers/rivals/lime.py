"""lime's tabular explainer, allowed every feature, which is both its fastest setting and its best fit."""

from typing import Any

import numpy as np
import pandas as pd
from lime.lime_tabular import LimeTabularExplainer

from benchmarks.peers.rivals.coding import Coding
from benchmarks.peers.stopwatch import Watched
from benchmarks.peers.systems import System

FRESH_SAMPLES = 2000


class Rival:
    def __init__(self, system: System, model: Watched) -> None:
        self._coding, self._model, self._label = Coding(system), model, system.refusal
        self._lime = LimeTabularExplainer(
            self._coding.encode(system.data),
            feature_names=self._coding.names,
            categorical_features=list(self._coding.levels),
            feature_selection="none",
            random_state=0,
        )

    def explain(self, case: pd.DataFrame) -> Any:
        return self._lime.explain_instance(
            self._coding.encode(case)[0],
            lambda rows: self._model.predict_proba(self._coding.decode(rows)),
            labels=[self._label],
        )

    def report(self, found: Any, case: pd.DataFrame) -> dict[str, Any]:
        """Fresh samples of lime's own neighbourhood, with its kernel's weight and its model's estimate for each."""
        # lime has no public way to draw samples.
        same, rows = self._lime._LimeTabularExplainer__data_inverse(self._coding.encode(case)[0], FRESH_SAMPLES + 1)
        weights = np.array([weight for _, weight in sorted(found.local_exp[self._label])])
        return {
            "samples": self._coding.decode(rows[1:]).to_dict("list"),
            "closeness": self._lime.base.kernel_fn(np.linalg.norm(same[1:] - same[0], axis=1)).tolist(),
            "estimates": (found.intercept[self._label] + same[1:] @ weights).tolist(),
        }
