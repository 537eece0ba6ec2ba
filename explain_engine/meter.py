"""All calls to the model for one question: counted, and never for the same row twice.

Nothing is remembered from one question to the next. A model's last digits can depend on the batch that a row came
in, so a shared cache would let an answer depend on what was asked before.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from explain_engine.black_box import BlackBox
from explain_engine.feature import Floats
from explain_engine.schema import Schema

MOST_CELLS_A_CALL = 4_000_000


@dataclass(frozen=True)
class Cost:
    calls: int = 0
    rows: int = 0

    def to_dict(self) -> dict[str, int]:
        return {"calls": self.calls, "rows": self.rows}


class Answers:
    """What one of the model's methods has said so far."""

    def __init__(self, ask: Callable[[pd.DataFrame], NDArray[Any]], schema: Schema) -> None:
        self._ask = ask
        self._schema = schema
        self._keys = np.empty(0, np.uint64)
        self._answers: list[NDArray[Any]] = []

    @property
    def cost(self) -> Cost:
        return Cost(len(self._answers), len(self._keys))

    def __call__(self, rows: Floats) -> NDArray[Any]:
        keys = pd.util.hash_pandas_object(pd.DataFrame(rows, copy=False), index=False).to_numpy()
        known = len(self._keys)
        positions, all_keys = pd.factorize(np.concatenate([self._keys, keys]))
        positions = positions[known:]
        distinct, first = np.unique(positions, return_index=True)
        new = rows[first[distinct >= known]]
        batch = max(1, MOST_CELLS_A_CALL // len(self._schema))
        self._answers += [self._ask(self._schema.decode(new[at : at + batch])) for at in range(0, len(new), batch)]
        self._keys = np.asarray(all_keys)
        return np.concatenate(self._answers)[positions] if self._answers else np.empty(0)


class Meter:
    def __init__(self, box: BlackBox, schema: Schema) -> None:
        self.decisions = Answers(box.decide, schema)
        self.scores = Answers(box.score, schema)

    @property
    def cost(self) -> Cost:
        decisions, scores = self.decisions.cost, self.scores.cost
        return Cost(decisions.calls + scores.calls, decisions.rows + scores.rows)
