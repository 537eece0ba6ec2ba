"""Tables as arrays of numbers, which is what alibi, shap and lime work on."""

from typing import Any

import numpy as np
import pandas as pd

from benchmarks.peers.systems import System


class Coding:
    def __init__(self, system: System) -> None:
        self.names = list(system.data)
        self.levels = {
            at: sorted(system.data[name].unique()) for at, name in enumerate(self.names) if name not in system.numbers
        }
        self._arrays = {at: pd.Series(levels).array for at, levels in self.levels.items()}

    def encode(self, frame: pd.DataFrame) -> Any:
        columns = [
            pd.Index(self.levels[at]).get_indexer(pd.Index(frame[name])) if at in self.levels else frame[name]
            for at, name in enumerate(self.names)
        ]
        return np.column_stack(columns).astype(float)

    def decode(self, rows: Any) -> pd.DataFrame:
        columns = {
            name: self._arrays[at].take(rows[:, at].astype(int)) if at in self.levels else rows[:, at]
            for at, name in enumerate(self.names)
        }
        return pd.DataFrame(columns, copy=False)
