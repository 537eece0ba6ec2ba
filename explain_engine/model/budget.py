"""How much one run of a method may ask of the model.

It counts what is asked, also where the answer is already known. So where a search stops never depends on what ran
before it, and the true cost is at most the budget.
"""

import sys

from explain_engine.errors import ExplainError


class Budget:
    def __init__(self, rows: int = sys.maxsize, calls: int = sys.maxsize, batch: int = sys.maxsize) -> None:
        self.note = f"It stopped at its budget of {rows:,} rows and {calls:,} calls, so it may have missed something."
        self.reached = False
        self._refusal = f"This question needs more than its budget of {rows:,} rows and {calls:,} calls."
        # One of each is set aside for the point's own decision.
        self._rows, self._calls, self._batch = rows - 1, calls - 1, batch

    @property
    def left(self) -> int:
        """Rows."""
        return min(self._rows, self._calls * self._batch)

    def grant(self, rows: int, share: float = 1.0) -> int:
        """As many of these rows as a share of what is left will pay for."""
        granted = min(rows, int(share * self.left))
        self.reached |= granted < rows
        return granted

    def allows(self, rows: int, calls: int = 1) -> bool:
        """Whether a search may take a further step. If not, it must stop, and the explanation says so."""
        allowed = rows <= self._rows and calls + rows // self._batch <= self._calls
        self.reached |= not allowed
        return allowed

    def spend(self, rows: int) -> None:
        self._rows -= rows
        self._calls -= -(-rows // self._batch)
        if min(self._rows, self._calls) < 0:
            raise ExplainError(self._refusal)
