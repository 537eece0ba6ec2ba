"""A batch of rows into notices. This is all that a worker does."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from functools import partial

from actions.dialogue.state import Decided
from actions.notices.call_batching import BatchingModel, run_batched
from actions.notices.notice import Notice, notice_of
from actions.systems.errors import ModelUnavailable
from actions.systems.rows import CaseLine
from actions.systems.system import System


@dataclass(frozen=True)
class Batch:
    rows: Sequence[CaseLine]
    contact: str
    today: date


@dataclass(frozen=True)
class RowResult:
    outcome: str = ""
    notice: Notice | None = None
    """None for a favourable row."""
    fault: str | None = None


def write_batch(system: System, batch: Batch) -> list[RowResult]:
    shared = system.over(BatchingModel)
    return run_batched([partial(write_row, shared, batch, row) for row in batch.rows])


def write_row(system: System, batch: Batch, row: CaseLine) -> RowResult:
    decided = Decided(values=row.values or {})
    try:
        verdict = system.decide(decided.values)
        notice = None if verdict.favourable else notice_of(system, row.id, decided, batch.contact, batch.today)
    except ModelUnavailable:
        raise  # every other row would fail too
    except Exception as error:
        return RowResult(fault=f"The model fails on it: {error}"[:300])
    return RowResult(system.outcome(verdict.decision), notice)
