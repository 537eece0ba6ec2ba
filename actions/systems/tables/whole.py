"""A whole table in memory, with the faults that only show across its rows."""

from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

import pandas as pd
from pandas.api import types

from actions.systems.errors import TableError
from actions.systems.tables.columns import as_text, cell_error
from actions.systems.tables.files import UNNAMED, open_sheet
from actions.systems.tables.numbers import Notation
from actions.systems.tables.stray_rows import refuse_stray_rows


@dataclass(frozen=True)
class Table:
    cells: dict[str, pd.Series]
    """By column, so that each can be let go once it is read."""
    rows: pd.Index
    notation: Notation


def read_table(file: Path, names: Collection[str], decimal: str | None = None) -> Table:
    sheet = open_sheet(file, names)
    if all(Notation(".").number(name) is not None for name in sheet.columns) and sheet.separator and not names:
        raise TableError(f"{file.name} starts with numbers. Its first row must name the columns.")
    parts = []
    for chunk in sheet.chunks:
        for number, fault in chunk.faults.items():
            raise TableError(f"{file.name}, row {number}: {fault}")
        parts.append(chunk.cells)
    if not sum(map(len, parts)):
        raise TableError(f"{file.name} has no rows under its header.")
    frame = pd.concat(parts)
    refuse_stray_rows(file, frame)
    cells = {name: frame[name] for name in sheet.columns if not (name.startswith(UNNAMED) and frame[name].eq("").all())}
    texts = [column for column in cells.values() if isinstance(column.dtype, pd.StringDtype)]
    return Table(cells, frame.index, Notation.of(texts, sheet.separator, decimal))


def read_ids(cells: pd.Series) -> pd.Index:
    """Read ids as texts, so that leading zeros stay. An empty or repeated one is refused."""
    ids = (cells if types.is_string_dtype(cells) else as_text(cells)).astype("str").str.strip().fillna("")
    if (empty := ids == "").any():
        raise cell_error(ids, empty, "is empty, and every row needs an id.")
    if (again := ids.duplicated()).any():
        first = (ids == ids[again].iloc[0]).idxmax()
        raise cell_error(ids, again, f"is also the id of row {first}, and every row needs its own.")
    return pd.Index(ids.array)
