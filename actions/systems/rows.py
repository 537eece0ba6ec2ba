"""Another table of a system's cases, row by row, in memory that does not grow with its length."""

from collections.abc import Iterator
from dataclasses import dataclass
from heapq import merge
from pathlib import Path
from typing import Any

from actions.systems.errors import TableError
from actions.systems.system import System
from actions.systems.tables.columns import written
from actions.systems.tables.files import Sheet, open_sheet
from actions.systems.tables.numbers import Notation
from actions.systems.values import BadValues, ValueReader
from explain_engine.features.values import native


@dataclass(frozen=True)
class CaseLine:
    number: int
    """As an editor counts rows."""
    id: str
    """From the system's id column, or if the table has none, the row's place among the cases. Empty if unknown."""
    values: dict[str, Any] | None = None
    fault: str | None = None
    """Why there are no values."""


def read_rows(system: System, file: Path) -> Iterator[CaseLine]:
    """Read a file's cases, passing over unknown columns. A file that cannot be used at all is refused at once."""
    reader, id_column = ValueReader(system), system.description.id
    sheet = open_sheet(file, [*reader.columns, *filter(None, [id_column])])
    if lacking := reader.lacking(dict.fromkeys(sheet.columns)):
        raise TableError(f"{file.name} lacks the columns {', '.join(lacking)}.")
    return _rows(system, reader, sheet, id_column if id_column in sheet.columns else None)


def _rows(system: System, reader: ValueReader, sheet: Sheet, id_column: str | None) -> Iterator[CaseLine]:
    used = [name for name in sheet.columns if name in reader.columns]
    numeric = [name for name in used if name in system.terms and system.terms[name].numeric]
    notation, count = Notation(system.description.decimal), 0
    for chunk in sheet.chunks:
        notation = Notation.of((chunk.cells[name] for name in numeric), sheet.separator, notation.mark)
        records: Iterator[tuple[int, Any]] = zip(chunk.cells.index, chunk.cells.to_dict("records"), strict=True)
        for number, cells in merge(records, chunk.faults.items(), key=lambda row: row[0]):
            count += 1
            if isinstance(cells, str):
                yield CaseLine(number, "" if id_column else str(count), fault=cells)
                continue
            named = native(cells[id_column]) if id_column else count
            case = "" if named is None else written(named).strip()
            try:
                if not case:
                    raise BadValues(f"{id_column}: it is empty, and every row needs an id.")
                row = CaseLine(number, case, reader.read({name: _plain(cells[name]) for name in used}, notation))
            except BadValues as error:
                row = CaseLine(number, case, fault=str(error).removeprefix("values."))
            yield row


def _plain(cell: Any) -> Any:
    """Turn a cell into a text, a number or None. Parquet also has decimals and dates."""
    value = native(cell)
    return value if isinstance(value, str | int | float | None) else str(value)
