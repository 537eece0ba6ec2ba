"""A notice for every unfavourable row of a table, in memory that does not grow with its length."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from datetime import date
from itertools import islice

from actions.notices.batch import Batch, Written
from actions.notices.folder import Folder
from actions.notices.workers import Workers
from actions.systems.rows import CaseLine

ROWS_A_BATCH = 64
BATCHES_A_WORKER = 3


def write_notices(
    rows: Iterable[CaseLine], folder: Folder, workers: Workers, contact: str, advance: Callable[[int], None]
) -> int:
    """Gives the number of notices in the folder."""
    under_way: deque[tuple[list[CaseLine], Future[list[Written]]]] = deque()

    def keep_the_oldest() -> None:
        batch, result = under_way.popleft()
        folder.keep(batch, result.result())
        advance(len(batch))

    needed, today = _needed(rows, folder, advance), date.today()
    while batch := list(islice(needed, ROWS_A_BATCH)):
        under_way.append((batch, workers.submit(Batch(batch, contact, today))))
        if len(under_way) > BATCHES_A_WORKER * workers.count:
            keep_the_oldest()
    while under_way:
        keep_the_oldest()
    return folder.finish()


def _needed(rows: Iterable[CaseLine], folder: Folder, advance: Callable[[int], None]) -> Iterator[CaseLine]:
    for row in rows:
        if folder.needs(row):
            yield row
        else:
            advance(1)
