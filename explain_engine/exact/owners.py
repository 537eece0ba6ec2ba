"""Which feature each of the model's inner columns comes from, found by trying whatever lies in between."""

from collections.abc import Callable

import numpy as np

from explain_engine.exact.masks import Indices
from explain_engine.features.feature import Floats, differs
from explain_engine.reading.structures import Unreadable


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
            raise Unreadable("a column that the model works on is made of several features")
        owners |= has_changed.astype(np.intp) << digit
    return owners
