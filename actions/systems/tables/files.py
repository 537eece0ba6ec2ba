"""A file's rows in chunks, under their header: CSV, TSV, Excel or Parquet. No cell is interpreted here."""

import csv
import gzip
import zlib
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import datetime, time
from itertools import chain, islice
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa
from charset_normalizer import from_bytes
from pyarrow.parquet import ParquetFile
from python_calamine import CalamineError, CalamineWorkbook

from actions.systems.errors import TableError
from actions.systems.spelling import KnownSpellings, fold_name, tidy

MOST_BYTES = 2**30
MOST_WORKBOOK_BYTES = 100 * 2**20
MOST_ROWS = 5_000_000
MOST_COLUMNS = 2_000
MOST_CELLS = 100_000_000
CELLS_A_CHUNK = 300_000
ROWS_SEARCHED_FOR_HEADER = 50
BLOCK = 2**16
WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
UNNAMED = "Unnamed: "
"""As pandas calls a column with no name, so that a model that was fitted on one finds it."""

NumberedCells = tuple[int, Sequence[str]]


@dataclass(frozen=True)
class Chunk:
    cells: pd.DataFrame
    """By row number, as an editor counts. All texts, unless the file is Parquet."""
    faults: dict[int, str] = field(default_factory=dict)
    """The rows that do not fit the header."""


@dataclass(frozen=True)
class Sheet:
    columns: list[str]
    chunks: Iterator[Chunk]
    separator: str | None = None
    """None for a file whose numbers are stored as numbers."""


def open_sheet(file: Path, names: Collection[str] = ()) -> Sheet:
    """Open a table.

    The header is the row with the most of `names`, and a column with one of them gets that spelling.
    """
    if not file.is_file():
        raise TableError(f"There is no file {file}.")
    suffix = file.suffix.lower()
    _check_limit(file, file.stat().st_size, MOST_WORKBOOK_BYTES if suffix in WORKBOOKS else MOST_BYTES, "bytes")
    read = _workbook if suffix in WORKBOOKS else _parquet if suffix in (".parquet", ".pq") else _text
    with _reading(file):
        sheet = read(file, KnownSpellings(names, fold_name))

    def chunks() -> Iterator[Chunk]:
        with _reading(file):
            yield from sheet.chunks

    return Sheet(sheet.columns, chunks(), sheet.separator)


@contextmanager
def _reading(file: Path) -> Iterator[None]:
    try:
        yield
    except UnicodeError:
        raise TableError(f"{file.name} is not text in one encoding. Save it as CSV in UTF-8.") from None
    except (OSError, EOFError, zlib.error, pa.ArrowException, CalamineError) as error:
        raise _damaged(file, error) from None


def _damaged(file: Path, error: Exception) -> TableError:
    return TableError(f"{file.name} is damaged, or is not what its name says: {error}")


def _separator_in(start: str, file: Path) -> str:
    import clevercsv  # which takes a fifth of a second, and most commands read no table

    try:
        dialect = clevercsv.Detector().detect(start, delimiters=[",", ";", "\t", "|"]) if start else None
    except clevercsv.Error as error:
        raise _damaged(file, error) from None
    return (dialect and dialect.delimiter) or ","


def _parquet(file: Path, spell: KnownSpellings) -> Sheet:
    stored = ParquetFile(file)
    names = [name for name in stored.schema_arrow.names if not name.startswith("__index_level_")]
    _check_size(file, stored.metadata.num_rows, len(names))
    columns = _named(file, names, spell)

    def chunks() -> Iterator[Chunk]:
        done = 1
        for batch in stored.iter_batches(CELLS_A_CHUNK // len(names), columns=names):
            cells = batch.to_pandas(ignore_metadata=True).set_axis(columns, axis=1)
            yield Chunk(cells.set_axis(range(done, done + len(cells))).dropna(how="all"))
            done += len(cells)

    return Sheet(columns, chunks())


def _workbook(file: Path, spell: KnownSpellings) -> Sheet:
    book, found = CalamineWorkbook.from_path(file), {}
    for name in book.sheet_names:
        page = book.get_sheet_by_name(name)
        if page.height > 1:
            rows = enumerate(([_written(cell) for cell in row] for row in page.iter_rows()), 1)
            found[name] = _sheet(file, rows, page.height, spell)
    if not found:
        raise TableError(f"{file.name} has no rows.")
    known = {name: sum(spell(column) is not None for column in sheet.columns) for name, sheet in found.items()}
    best = [name for name in found if known[name] == max(known.values())]
    if len(best) > 1:
        raise TableError(f"{file.name} has a table on the sheets {', '.join(best)}. Save one as a file of its own.")
    return found[best[0]]


def _written(cell: Any) -> str:
    if isinstance(cell, datetime) and cell.time() == time():
        return str(cell.date())
    if not isinstance(cell, float):
        return str(cell)
    # The number 1.234 is written 1.2340, which unlike the text "1.234" cannot be taken for a thousand and more.
    text = str(cell).removesuffix(".0")
    return f"{text}0" if text[-4:-3] == "." else text


def _text(file: Path, spell: KnownSpellings) -> Sheet:
    opened: Any = gzip.open if file.suffix.lower() == ".gz" else open
    lines, sample = 0, b""
    with opened(file, "rb") as stream:
        while block := stream.read(BLOCK) + stream.readline(BLOCK):
            lines += block.count(b"\n") or block.count(b"\r")
            # The encoding shows only beyond ASCII, which may come late in the file.
            sample = block if sample.isascii() else sample
            _check_limit(file, stream.tell(), MOST_BYTES, "bytes")
            _check_limit(file, lines - 1, MOST_ROWS, "rows")
    even = sample + b" " * (len(sample) % 2)  # UTF-16 comes in pairs of bytes
    found = from_bytes(even, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1).best()
    if found is None:
        raise UnicodeError
    encoding = "utf-8-sig" if found.encoding == "utf_8" else found.encoding
    with opened(file, "rt", encoding=encoding) as stream:
        start = "".join(islice(filter(str.strip, stream), ROWS_SEARCHED_FOR_HEADER))[:BLOCK]
    if "\0" in start:
        raise TableError(f"{file.name} has NUL characters, so it is not plain text. Save it as CSV in UTF-8.")
    separator = _separator_in(start, file)

    def rows() -> Iterator[NumberedCells]:
        with opened(file, "rt", encoding=encoding, newline="") as stream:
            reader, line = csv.reader(stream, delimiter=separator, skipinitialspace=True, strict=True), 1
            try:
                for cells in reader:
                    yield line, cells
                    line = reader.line_num + 1
            except csv.Error as error:
                raise TableError(f"{file.name}, row {line}: check its quotation marks ({error}).") from None

    return _sheet(file, rows(), lines - 1, spell, separator)


def _sheet(
    file: Path, rows: Iterable[NumberedCells], count: int, spell: KnownSpellings, separator: str | None = None
) -> Sheet:
    filled = (row for row in rows if any(map(str.strip, row[1])))
    top = list(islice(filled, ROWS_SEARCHED_FOR_HEADER))
    if not top:
        raise TableError(f"{file.name} is empty.")
    _check_limit(file, max(len(cells) for _, cells in top), MOST_COLUMNS, "columns")
    at = _header([cells for _, cells in top], spell)
    header = list(top[at][1])
    while not header[-1].strip():
        header.pop()
    _check_size(file, count, len(header))
    columns = _named(file, header, spell)
    return Sheet(columns, _chunks(chain(top[at + 1 :], filled), columns), separator)


def _header(top: list[Sequence[str]], spell: KnownSpellings) -> int:
    """Find the header: the row with the most known names, or else the first about as full as any, unlike a title."""
    known = [len({spell(cell) for cell in cells} - {None}) for cells in top]
    if max(known):
        return known.index(max(known))
    full = [sum(bool(cell.strip()) for cell in cells) for cells in top]
    return next(at for at, count in enumerate(full) if count >= max(full) - 1 and 2 * count > max(full))


def _named(file: Path, header: Sequence[str], spell: KnownSpellings) -> list[str]:
    written = [tidy(name) or f"{UNNAMED}{at}" for at, name in enumerate(header)]
    columns = pd.Index([spell(name) or name for name in written])
    if columns.has_duplicates:
        raise TableError(f"{file.name} has two columns called {columns[columns.duplicated()][0]!r}. Rename one.")
    return list(columns)


def _chunks(rows: Iterator[NumberedCells], columns: list[str]) -> Iterator[Chunk]:
    width = len(columns)
    while taken := dict(islice(rows, CELLS_A_CHUNK // width)):
        faults = {
            number: f"it has {len(cells)} cells, and the header has {width}. Is a separator missing, or unquoted?"
            for number, cells in taken.items()
            if len(cells) != width and (len(cells) < width or any(map(str.strip, cells[width:])))
        }
        for number in faults:
            del taken[number]
        cells = zip(*taken.values(), strict=False) if taken else [()] * width
        texts = {name: pd.array(column, dtype="str") for name, column in zip(columns, cells, strict=False)}
        yield Chunk(pd.DataFrame(texts, index=list(taken)), faults)


def _check_size(file: Path, rows: int, columns: int) -> None:
    if not columns:
        raise TableError(f"{file.name} is empty.")
    _check_limit(file, rows, MOST_ROWS, "rows")
    _check_limit(file, columns, MOST_COLUMNS, "columns")
    _check_limit(file, rows * columns, MOST_CELLS, "cells")


def _check_limit(file: Path, count: int, most: int, what: str) -> None:
    if count > most:
        raise TableError(f"{file.name} has more than {most:,} {what}, which is the limit. Use a part of it.")
