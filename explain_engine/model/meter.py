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

from explain_engine.features.feature import Floats
from explain_engine.features.schema import Schema
from explain_engine.model.black_box import BlackBox

MOST_CELLS_A_CALL = 4_000_000
ROWS_IN_CACHE = 1024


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
        self._others: list[int] = []

    @property
    def cost(self) -> Cost:
        return Cost(len(self._answers) + len(self._others), len(self._keys) + sum(self._others))

    def of_frame(self, frame: pd.DataFrame) -> NDArray[Any]:
        """Ask whether or not the rows are known."""
        self._others.append(len(frame))
        return self._ask(frame)

    def __call__(self, rows: Floats) -> NDArray[Any]:
        known = len(self._keys)
        positions, keys = pd.factorize(np.concatenate([self._keys, _fingerprints(rows)]))
        positions = positions[known:]
        # Rows are numbered as they first appear, so a new one is one that raises the highest number so far.
        is_new = np.diff(np.maximum.accumulate(np.append(known - 1, positions))) > 0
        new = rows if is_new.all() else rows[is_new]
        batch = batch_size(self._schema)
        self._answers += [self._ask(self._schema.decode(new[at : at + batch])) for at in range(0, len(new), batch)]
        self._keys = np.asarray(keys)
        return np.concatenate(self._answers)[positions] if self._answers else np.empty(0)


def batch_size(schema: Schema) -> int:
    return max(1, MOST_CELLS_A_CALL // schema.width)


def _fingerprints(rows: Floats) -> NDArray[np.uint64]:
    """64 bits a row. Hashing column by column with pandas takes as long as a fast model does."""
    multipliers = np.random.default_rng(0).integers(2**64, size=rows.shape[1] + 1, dtype=np.uint64) | np.uint64(1)
    keys = np.empty(len(rows), np.uint64)
    for at in range(0, len(rows), ROWS_IN_CACHE):
        # Adding zero makes a copy, and makes -0.0 the same as 0.0.
        bits = np.add(rows[at : at + ROWS_IN_CACHE], 0.0, dtype=float).view(np.uint64)
        bits ^= bits >> np.uint64(32)
        bits *= multipliers[-1]
        bits ^= bits >> np.uint64(29)
        keys[at : at + ROWS_IN_CACHE] = bits @ multipliers[:-1]
    return keys


class Meter:
    def __init__(self, box: BlackBox, schema: Schema) -> None:
        self.decisions = Answers(box.decide, schema)
        self.scores = Answers(box.score, schema)

    @property
    def cost(self) -> Cost:
        decisions, scores = self.decisions.cost, self.scores.cost
        return Cost(decisions.calls + scores.calls, decisions.rows + scores.rows)
