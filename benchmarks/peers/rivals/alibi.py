"""alibi's tabular anchors, with its defaults."""

import re
from typing import Any

import pandas as pd
from alibi.explainers import AnchorTabular

from benchmarks.peers.rivals.coding import Coding
from benchmarks.peers.stopwatch import Watched
from benchmarks.peers.systems import System


class Rival:
    def __init__(self, system: System, model: Watched) -> None:
        self._coding = coding = Coding(system)
        self._anchors = AnchorTabular(
            lambda rows: (model.predict(coding.decode(rows)) == model.classes_[1]).astype(int),
            coding.names,
            coding.levels,
            seed=0,
        ).fit(coding.encode(system.data))

    def explain(self, case: pd.DataFrame) -> Any:
        return self._anchors.explain(self._coding.encode(case)[0], threshold=0.95)

    def report(self, found: Any, case: pd.DataFrame) -> dict[str, Any]:
        """Each condition as a pandas expression. alibi writes "a < x <= b" for a number and "x = level" otherwise."""
        conditions = [re.sub(r" = (.*)", lambda level: f" == {level[1]!r}", one) for one in found.anchor]
        return {"conditions": conditions, "precision": float(found.precision)}
