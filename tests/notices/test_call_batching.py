from dataclasses import replace
from datetime import date

import pytest

from actions.dialogue.state import Decided
from actions.notices.batch import Batch, write_batch, write_row
from actions.notices.notice import Sender
from actions.notices.records import DecidedRow
from actions.systems.catalogue import Catalogue
from actions.systems.describing.description import NoticeDescription


class Watched:
    """Counts its calls, and fails on one amount."""

    def __init__(self, model):
        self.model, self.classes_, self.calls = model, model.classes_, 0

    def predict(self, rows):
        self.calls += 1
        if (rows["amount"] == 13).any():
            raise ValueError("unlucky")
        return self.model.predict(rows)

    def predict_proba(self, rows):
        self.calls += 1
        return self.model.predict_proba(rows)


@pytest.fixture(scope="module")
def system(tmp_path_factory):
    return Catalogue(tmp_path_factory.mktemp("home")).get("german_credit")


def batch_of(system, count):
    return Batch(
        [
            DecidedRow(at, case, "", Decided(values=system.record(case)))
            for at, case in enumerate(system.cases.index[:count])
        ],
        Sender("", NoticeDescription(), date(2026, 1, 1)),
        {},
    )


def test_shared_calls_give_the_notices_of_a_loop_with_far_fewer_calls(system):
    batch, alone, together = batch_of(system, 40), system.over(Watched), system.over(Watched)
    assert write_batch(together, batch) == [write_row(alone, batch, row) for row in batch.rows]
    assert 5 * together.model.calls < alone.model.calls


def test_a_row_that_the_model_fails_on_spoils_no_other(system):
    batch = batch_of(system, 3)
    bad = DecidedRow(9, "9", "", Decided(values=batch.rows[0].decided.values | {"amount": 13}))
    *good, failed = write_batch(system.over(Watched), replace(batch, rows=[*batch.rows, bad]))
    assert (good, failed.fault) == (write_batch(system.over(Watched), batch), "The model fails on it: unlucky")
