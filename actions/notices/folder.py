"""The folder that notices go to. A small database in it knows what is done, so a run can go on after any break."""

import csv
import hashlib
import json
import re
import sqlite3
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from pathlib import Path
from typing import Any

from actions.errors import UserFacingError
from actions.notices.batch import RowResult
from actions.notices.notice import MOST_REASONS
from actions.notices.page import notice_page
from actions.notices.records import DecidedRow

SUMMARY, BAD_ROWS, PROGRESS = "summary.csv", "bad_rows.csv", ".progress"
TABLES = """
    PRAGMA locking_mode = EXCLUSIVE;
    CREATE TABLE IF NOT EXISTS cases (key TEXT PRIMARY KEY, row INTEGER, made_from TEXT, file TEXT, summary TEXT);
    CREATE TABLE IF NOT EXISTS faults (row INTEGER PRIMARY KEY, id TEXT, fault TEXT);
    UPDATE cases SET row = NULL;
    DELETE FROM faults;
"""
MOST_WARNINGS = 20
FORMULA = re.compile(r"\s*[=+\-@]|[\t\r]")


class RowStatus(Enum):
    TO_WRITE = auto()
    DONE = auto()
    BAD = auto()


@dataclass(frozen=True)
class Counts:
    notices: int
    favourable: int
    bad: int

    @property
    def rows(self) -> int:
        return self.notices + self.favourable + self.bad


class NoticeFolder:
    def __init__(self, path: Path, made_with: str) -> None:
        """Open or make the folder. A notice is written again if its row or `made_with` has changed."""
        path.mkdir(parents=True, exist_ok=True)
        self._path, self._made_with = path, made_with
        self.warnings: Counter[str] = Counter()
        """How many rows have each. Only the first few different ones are kept."""
        self._progress = sqlite3.connect(path / PROGRESS, timeout=0)
        try:
            self._progress.executescript(TABLES)
        except sqlite3.DatabaseError as error:
            raise UserFacingError(
                f"{path / PROGRESS} cannot be used ({error}). Is another run writing to {path}?"
            ) from None
        # Until this run is complete, an earlier summary would describe other notices.
        for name in (SUMMARY, BAD_ROWS):
            (path / name).unlink(missing_ok=True)

    def register(self, row: DecidedRow) -> RowStatus:
        """Record that the table has this row, and say whether its notice is still to be written."""
        known = self._progress.execute("SELECT row, made_from, file FROM cases WHERE key = ?", [_key(row)]).fetchone()
        earlier, made_from, file = known or (None, None, None)
        if row.fault or earlier is not None:
            self._fault(row, row.fault or f"Its id is that of row {earlier} too.")
            return RowStatus.BAD
        self.warnings.update(one for one in row.warnings if one in self.warnings or len(self.warnings) < MOST_WARNINGS)
        self._progress.execute(
            "INSERT INTO cases (key, row) VALUES (?1, ?2) ON CONFLICT DO UPDATE SET row = ?2", [_key(row), row.number]
        )
        is_done = made_from == self._fingerprint(row) and (file is None or (self._path / file).exists())
        return RowStatus.DONE if is_done else RowStatus.TO_WRITE

    def save(self, rows: Sequence[DecidedRow], results: Sequence[RowResult]) -> None:
        """Write a batch's notices, and record its rows as done."""
        for row, written in zip(rows, results, strict=True):
            page, summary = self._path / _file_name(row.id), None
            if written.notice:
                page.with_suffix(".part").write_text(notice_page(written.notice), encoding="utf-8")
                page.with_suffix(".part").replace(page)
                reasons, advice = written.notice.reasons.items, written.notice.advice
                summary = [
                    row.id,
                    written.outcome,
                    *(reasons + [""] * MOST_REASONS)[:MOST_REASONS],
                    advice.items[0] if advice and advice.items else "",
                    page.name,
                    *(written.notice.codes + [""] * MOST_REASONS)[:MOST_REASONS],
                ]
            else:
                page.unlink(missing_ok=True)
            if written.fault:
                self._fault(row, written.fault)
            done = (
                None if written.fault else self._fingerprint(row),
                summary and page.name,
                json.dumps(summary),
                _key(row),
            )
            self._progress.execute("UPDATE cases SET made_from = ?, file = ?, summary = ? WHERE key = ?", done)
        self._progress.commit()

    def finish(self) -> Counts:
        """Remove the notices of rows that have left the table, and write the lists."""
        query = self._progress.execute
        for (file,) in query("SELECT file FROM cases WHERE row IS NULL AND file IS NOT NULL"):
            (self._path / file).unlink(missing_ok=True)
        query("DELETE FROM cases WHERE row IS NULL")
        self._progress.commit()
        if query("SELECT 1 FROM faults").fetchone():
            self._write(BAD_ROWS, ["row", "case", "fault"], self.faults())
        headings = ["case", "decision", *(f"reason_{place + 1}" for place in range(MOST_REASONS)), "advice", "file"]
        headings += [f"code_{place + 1}" for place in range(MOST_REASONS)]
        self._write(
            SUMMARY,
            headings,
            (json.loads(one) for (one,) in query("SELECT summary FROM cases WHERE file IS NOT NULL ORDER BY row")),
        )
        notices, done = query("SELECT count(file), count(made_from) FROM cases").fetchone()
        return Counts(notices, done - notices, query("SELECT count(*) FROM faults").fetchone()[0])

    def faults(self) -> Iterable[tuple[int, str, str]]:
        return self._progress.execute("SELECT * FROM faults ORDER BY row")

    def close(self) -> None:
        self._progress.close()

    def _fault(self, row: DecidedRow, fault: str) -> None:
        self._progress.execute("INSERT INTO faults VALUES (?, ?, ?)", [row.number, row.id, fault])

    def _fingerprint(self, row: DecidedRow) -> str:
        return hashlib.sha256(
            repr([self._made_with, row.id, row.version, row.decided, row.language]).encode()
        ).hexdigest()

    def _write(self, name: str, headings: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
        # With the mark by which a spreadsheet knows UTF-8, and the apostrophe that keeps it from running a cell.
        with (self._path / name).open("w", encoding="utf-8-sig", newline="") as file:
            writer = csv.writer(file)
            writer.writerow(headings)
            writer.writerows([f"'{cell}" if FORMULA.match(str(cell)) else cell for cell in row] for row in rows)


def _key(row: DecidedRow) -> str:
    """Give a row's id without letter case, which some file systems do not tell apart."""
    return row.id.casefold()


def _file_name(case: str) -> str:
    safe = re.sub(r"[^A-Za-z0-9_-]|^-", "_", case)[:80]
    return f"{safe}.html" if safe == case else f"{safe}-{hashlib.sha256(case.encode()).hexdigest()[:10]}.html"
