"""A notice for every unfavourable row of a table, in memory that does not grow with its length."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from datetime import date
from itertools import islice

from actions.notices.batch import Batch, RowResult
from actions.notices.folder import NoticeFolder, RowStatus
from actions.notices.workers import Workers
from actions.systems.rows import CaseLine

ROWS_A_BATCH = 64
BATCHES_A_WORKER = 3


def write_notices(
    rows: Iterable[CaseLine], folder: NoticeFolder, workers: Workers, contact: str, advance: Callable[[int], None]
) -> int:
    """Write the notices that the folder lacks, and give the number that it then has."""
    under_way: deque[tuple[list[CaseLine], Future[list[RowResult]]]] = deque()

    def save_the_oldest() -> None:
        batch, result = under_way.popleft()
        folder.save(batch, result.result())
        advance(len(batch))

    needed, today = _rows_to_write(rows, folder, advance), date.today()
    while batch := list(islice(needed, ROWS_A_BATCH)):
        under_way.append((batch, workers.submit(Batch(batch, contact, today))))
        if len(under_way) > BATCHES_A_WORKER * workers.count:
            save_the_oldest()
    while under_way:
        save_the_oldest()
    return folder.finish()


def _rows_to_write(
    rows: Iterable[CaseLine], folder: NoticeFolder, advance: Callable[[int], None]
) -> Iterator[CaseLine]:
    for row in rows:
        if folder.register(row) is RowStatus.TO_WRITE:
            yield row
        else:
            advance(1)
