"""Which feature each of the model's inner columns comes from, found by trying whatever lies in between."""

from collections.abc import Callable

import numpy as np

from explain_engine.exact.masks import Indices
from explain_engine.features.feature import Floats, Mask, differs
from explain_engine.reading.structures import Unreadable

SEVERAL = "a column that the model works on is made of several features"
MOST_MIXTURES_FOR_ALL = 2000
CELLS_AT_ONCE = 4_000_000


def owners_of(columns_of: Callable[[Floats], Floats], rows: Floats, columns: Floats) -> Indices:
    """Give each column's feature, or 0 if it is the same for all these rows.

    For each binary digit of a feature's position, the features with that digit set are taken from the next row. A
    column with one owner then is either wholly its own row's, or wholly the next one's, which spells the owner out.
    """
    positions, moved_rows, moved = np.arange(rows.shape[1]), np.roll(rows, 1, axis=0), np.roll(columns, 1, axis=0)
    owners = np.zeros(columns.shape[1], np.intp)
    for digit in range(int(positions[-1]).bit_length()):
        mixed = columns_of(np.where(positions >> digit & 1, moved_rows, rows))
        has_changed = differs(mixed, columns).any(axis=0)
        if differs(mixed, moved)[:, has_changed].any():
            raise Unreadable(SEVERAL)
        owners |= has_changed.astype(np.intp) << digit
    return owners


def check_owners(
    columns_of: Callable[[Floats], Floats],
    owners: Indices,
    rows: Floats,
    columns: Floats,
    background: Floats,
    theirs: Floats,
) -> None:
    """Try mixtures of each row with each background row: every column must be that of the row which gave its owner.

    The owners were found on other rows, among which a second feature may never have shown, as when it is constant.
    """
    taken, against = _mixtures(len(background), rows.shape[1])
    total, size = len(rows) * len(taken), max(1, CELLS_AT_ONCE // max(len(owners), rows.shape[1]))
    for start in range(0, total, size):
        own, at = np.divmod(np.arange(start, min(total, start + size)), len(taken))
        mixed = columns_of(np.where(taken[at], rows[own], background[against[at]]))
        if differs(mixed, np.where(taken[at][:, owners], columns[own], theirs[against[at]])).any():
            raise Unreadable(SEVERAL)


def _mixtures(count: int, features: int) -> tuple[Mask, Indices]:
    """For each mixture, the features that are taken from the row, and the background row that gives the rest.

    Where not all can be tried, any two features are still parted both ways against every background row, since their
    seats differ in some binary digit. Each background row has its own seating, which parts larger sets in many ways.
    """
    if count * 2**features <= MOST_MIXTURES_FOR_ALL:
        every = np.arange(1, 2**features - 1)[:, None] >> np.arange(features) & 1
        taken = np.broadcast_to(every, (count, *every.shape))
    else:
        seats = np.random.default_rng(0).permuted(np.tile(np.arange(features), (count, 1)), axis=1)
        digits = seats[:, None] >> np.arange((features - 1).bit_length())[:, None] & 1
        taken = np.concatenate([digits, 1 - digits], axis=1)
    return taken.reshape(-1, features).astype(bool), np.repeat(np.arange(count), taken.shape[1])
