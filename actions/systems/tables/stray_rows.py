"""Finds the rows of a report that are no cases: its totals and its notes, wherever they stand."""

from collections.abc import Collection, Iterator, Mapping
from pathlib import Path
from typing import Any

import pandas as pd

from actions.systems.errors import TableError
from actions.systems.tables.numbers import MARKS, Notation, is_blank
from actions.systems.tables.signs import bare_numbers

WORD = (
    r"(?:grand |sub-? ?|sous-|gesamt|teil|zwischen)?"
    r"(?:totals?|totale|totaal|sum|summe|suma|somme|ergebnis|gesamt|insgesamt|average|mean|mittelwert|promedio)"
)
ONLY_THE_WORD = rf"{WORD} ?:?(?: ?\(.*\):?)?"
AMONG_WORDS = rf"^{WORD}[ :]| {WORD}:?$"
LABEL_COLUMNS = 2
MOST_CELLS_OF_A_NOTE = 2
FEWEST_SUMMED, LEAST_SUM = 5, 100
"""Below these, a case's own number may equal the sum by chance."""
MOST_NAMED = 5


def refuse_stray_rows(file: Path, cells: pd.DataFrame, levels: Mapping[str, Collection[Any]] | None = None) -> None:
    """Refuse a table that has such rows, and name them. A cell that is one of its column's `levels` marks none."""
    texts = [column for _, column in cells.items() if isinstance(column.dtype, pd.StringDtype)]
    filled = sum((_is_filled(column) for _, column in cells.items()), pd.Series(0, cells.index))
    found: dict[int, str] = {}
    for column in reversed(texts[:LABEL_COLUMNS]):
        labels = column.str.strip().fillna("")
        for row, what in _stray(labels, filled, texts):
            if labels[row] not in (levels or {}).get(str(column.name), ()):
                found[row] = f"{file.name}, row {row}: {labels[row][:60]!r} marks {what}. Remove it."
    if found:
        raise TableError("\n".join(found[row] for row in sorted(found)[:MOST_NAMED]))


def _stray(labels: pd.Series, filled: pd.Series, texts: list[pd.Series]) -> Iterator[tuple[int, str]]:
    """Yield each row whose label is unlike a case's, and that is nearly empty, is named a total or adds the rest up."""
    is_worded = labels.str.contains(r"[A-Za-z]")
    if not is_worded.any():
        return
    is_sparse = (filled <= MOST_CELLS_OF_A_NOTE) & (2 * filled <= filled.max())
    has_gaps, shapes = filled < filled.max(), _shapes(labels)
    # A shape is a case's if two full rows have it, or the only full row.
    counts = shapes[~is_sparse].value_counts()
    is_odd = is_worded & ~shapes.isin(counts.index[counts >= min(2, counts.sum())])
    is_alone, lowered = ~labels.duplicated(keep=False), labels.str.lower()
    # Among levels that recur, a full row with a rare "average" is a case, unless it stands where a report has its own.
    is_at_an_end = labels.index.isin([*labels.index[:1], *labels.index[-2:]])
    is_total = lowered.str.fullmatch(ONLY_THE_WORD) & (is_odd | (is_alone & (has_gaps | is_alone.all() | is_at_an_end)))
    is_odd |= is_worded & is_alone & (is_alone.mean() < 0.5)
    is_total |= lowered.str.contains(AMONG_WORDS) & has_gaps & is_odd
    if 0 < (is_odd & ~is_sparse).sum() <= MOST_NAMED:
        is_total |= is_odd & _holds_a_sum(texts, ~(is_odd | is_total))
    for row in labels.index[is_total | (is_odd & is_sparse)]:
        yield row, "a row of totals" if is_total[row] else "a note, and no case"


def _is_filled(column: pd.Series) -> pd.Series:
    return column.str.strip().fillna("").ne("") if isinstance(column.dtype, pd.StringDtype) else column.notna()


def _shapes(labels: pd.Series) -> pd.Series:
    """Reduce each label to its pattern: "APP-0042" to "a-9", and "Exported 2026-12-01" to "a 9-9-9"."""
    with_digits = labels.str.replace(r"[^ -/:-@]*[0-9][^ -/:-@]*", "9", regex=True)
    return with_digits.str.replace(r"[^ -@]+", "a", regex=True)


def _holds_a_sum(texts: list[pd.Series], is_case: pd.Series) -> pd.Series:
    """Mark the other rows in which some number is the sum of the cases' numbers in its column."""
    found = pd.Series(False, is_case.index)
    for column in texts:
        given = column.str.strip()
        bare = bare_numbers(given[~is_blank(given)])[0]
        for numbers in (Notation(mark).numbers(bare) for mark in MARKS if len(bare)):
            if numbers is None:
                continue
            summed = numbers[is_case[numbers.index]]
            if (summed > 0).sum() >= FEWEST_SUMMED and summed.sum() >= LEAST_SUM:
                found |= (numbers.reindex(found.index) / summed.sum() - 1).abs() < 1e-4
    return found
