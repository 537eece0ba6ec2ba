"""The folder that notices go to. A small database in it knows what is done, so a run can go on after any break."""

import hashlib
import json
import sqlite3
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from enum import Enum, auto
from pathlib import Path
from typing import Any, NamedTuple

from actions.errors import UserFacingError
from actions.notices import files
from actions.notices.batch import RowResult
from actions.notices.letters import Letters
from actions.notices.page import notice_page
from actions.notices.post_room import Listed
from actions.notices.records import DecidedRow
from actions.store.permissions import make_private

TABLES = """
    PRAGMA locking_mode = EXCLUSIVE;
    PRAGMA secure_delete = ON;
    CREATE TABLE IF NOT EXISTS cases (key TEXT PRIMARY KEY, row INTEGER, made_from TEXT, file TEXT, summary TEXT);
    CREATE TABLE IF NOT EXISTS faults (row INTEGER PRIMARY KEY, id TEXT, fault TEXT);
    DELETE FROM faults;
    UPDATE cases SET row = NULL;
"""
"""Format 0, which `_upgrade` brings up to date. `row` is a case's number in the table of this run."""
MOST_WARNINGS = 20
KEPT = "Its notice in the folder says something else, and stays as it is. Delete it to have the row done anew."


class RowStatus(Enum):
    TO_WRITE = auto()
    DONE = auto()
    BAD = auto()


class Entry(NamedTuple):
    """What the folder knows of a case."""

    row: int | None = None
    made_from: str | None = None
    file: str | None = None
    summary: str | None = None
    version: str | None = None
    details: str | None = None
    """A digest of its values."""
    link: str | None = None


@dataclass(frozen=True)
class Counts:
    notices: int
    favourable: int
    bad: int
    earlier: int
    """The folder's other notices."""
    pruned: int

    @property
    def rows(self) -> int:
        return self.notices + self.favourable + self.bad


@contextmanager
def open_folder(
    path: Path, letters: Letters, made_with: str, *, prune: bool, pdf: bool = False
) -> Iterator["NoticeFolder"]:
    """Open or make the folder, for this run alone."""
    files.make_folder(path)
    try:
        with closing(sqlite3.connect(path / files.PROGRESS, timeout=0)) as progress:
            yield NoticeFolder(path, progress, letters, made_with, prune, pdf)
    except sqlite3.DatabaseError as error:
        if error.sqlite_errorname == "SQLITE_BUSY":
            raise UserFacingError(f"Another run is writing to {path}. Wait for it, or name another folder.") from None
        is_damaged = error.sqlite_errorname in ("SQLITE_NOTADB", "SQLITE_CORRUPT")
        mend = "Delete it, which loses no notice" if is_damaged else "Check that its disk has room"
        raise UserFacingError(f"{path / files.PROGRESS} cannot be written: {error}. {mend}, and try again.") from None


class NoticeFolder:
    """A notice in it is replaced by one with the same reasons if `made_with` changes, and set aside after a review."""

    def __init__(
        self, path: Path, progress: sqlite3.Connection, letters: Letters, made_with: str, prune: bool, pdf: bool
    ) -> None:
        self._path, self._progress, self._letters = path, progress, letters
        self._made_with, self._prune, self._pdf = _digest(made_with), prune, pdf
        self._favourable = self._pruned = 0
        self.warnings: Counter[str] = Counter()
        """How many rows have each. Only the first few different ones are kept."""
        progress.executescript(TABLES)
        if not progress.execute("PRAGMA user_version").fetchone()[0]:
            self._upgrade()
        if "link" not in (column for _, column, *_ in progress.execute("PRAGMA table_info(cases)")):
            progress.execute("ALTER TABLE cases ADD COLUMN link TEXT")
        progress.execute("UPDATE cases SET listed = NULL")
        # Until this run is complete, an earlier summary would describe other notices.
        for name in files.LISTS:
            (path / name).unlink(missing_ok=True)

    def version_of(self, case: str, values: Mapping[str, Any]) -> str | None:
        """Find the version that decided this case, with these values, in an earlier run."""
        entry, page = self._entry(case), self._page(case)
        if entry.details is not None:
            version = entry.version if entry.details == self._details(values) else None
        elif page.exists():
            version = self._letters.version_if_about(page, values)
        else:  # a favourable row of format 0, whose number may be another case's by now
            version = entry.version if self._letters.system.description.id or not self._prune else None
        return version if version in self._letters.versions else None

    def link_of(self, case: str) -> str | None:
        return self._entry(case).link

    def gets_pdf(self, case: str) -> bool:
        """One that is there is written again with its page, so that the two never differ."""
        return self._pdf or _pdf_of(self._page(case)).exists()

    def listed(self) -> Iterator[Listed]:
        """The notices of this table, once the run is complete."""
        for summary, file, link in self._progress.execute(
            "SELECT summary, file, link FROM cases WHERE listed ORDER BY row"
        ):
            yield Listed(json.loads(summary)[0], link, _pdf_of(self._path / file))

    def is_final(self, case: str) -> bool:
        """Whether it has a notice that is never written again, and so keeps the advice of the version that decided."""
        return self._entry(case).details is None and self._page(case).exists()

    def register(self, row: DecidedRow) -> RowStatus:
        """Record that the table has this row, and say whether its notice is still to be written."""
        entry, page = self._entry(row.id), self._page(row.id)
        if row.id and entry.row is None:
            self._set(row, row=row.number)
        if row.fault or entry.row is not None:
            return self._fault(row, row.fault or f"Its id is that of row {entry.row} too.")
        if page.exists() and not row.is_in_folder:
            if not self._prune:
                return self._fault(row, f"{page.name} is the notice of another case. Name another folder.")
            _remove(page)
            self._set(row, link=None)
            self._pruned += 1
        self._warn(row.warnings)
        is_whole = page.exists() and (not self._pdf or _pdf_of(page).exists())
        if entry.made_from != self._fingerprint(row) or (entry.file and not is_whole):
            return RowStatus.TO_WRITE
        self._set(row, listed=entry.file is not None)
        self._favourable += entry.file is None
        return RowStatus.DONE

    def save(self, rows: Sequence[DecidedRow], results: Sequence[RowResult]) -> None:
        """Write a batch's notices, and record its rows as done."""
        for row, result in zip(rows, results, strict=True):
            if result.fault:
                self._fault(row, result.fault)
            else:
                self._save(row, result)
        self._progress.commit()

    def finish(self) -> Counts:
        """Write the lists. If it was asked for, first remove the notices of rows that have left the table."""
        query = self._progress.execute
        # A row whose id cannot be read may be any of them.
        if self._prune and not query("SELECT 1 FROM faults WHERE id = ''").fetchone():
            for (file,) in query("SELECT file FROM cases WHERE row IS NULL AND file IS NOT NULL"):
                self._pruned += (self._path / file).exists()
                _remove(self._path / file)
            query("DELETE FROM cases WHERE row IS NULL")
        others = "file IS NOT NULL AND listed IS NOT 1"
        for key, file in query(f"SELECT key, file FROM cases WHERE {others}").fetchall():
            if not (self._path / file).exists():
                query("UPDATE cases SET made_from = NULL, file = NULL, summary = NULL WHERE key = ?", [key])
        self._progress.commit()
        notices, earlier = query(f"SELECT total(listed), total({others}) FROM cases").fetchone()
        (bad,) = query("SELECT count(*) FROM faults").fetchone()
        if bad:
            files.write_list(self._path / files.BAD_ROWS, ["row", "case", "fault"], self.faults())
        if earlier:
            self._list(files.EARLIER, f"{others} ORDER BY rowid")
        self._list(files.SUMMARY, "listed ORDER BY row")
        return Counts(int(notices), self._favourable, bad, int(earlier), self._pruned)

    def faults(self) -> Iterable[tuple[int, str, str]]:
        return self._progress.execute("SELECT * FROM faults ORDER BY row")

    def _save(self, row: DecidedRow, result: RowResult) -> None:
        entry, page = self._entry(row.id), self._page(row.id)
        summary = json.dumps(files.summary_of(row.id, result.outcome, result.notice)) if result.notice else None
        if result.notice and result.notice.supersedes and page.exists() and not _is_alike(entry.summary, summary):
            files.set_aside(page, result.notice.supersedes)
        is_there = page.exists()
        is_kept = is_there and entry.file and not (entry.details and _is_alike(entry.summary, summary))
        standing = entry.summary if is_kept else summary
        # A page of which the database has no details is never replaced: nothing shows what else would change.
        is_written = not is_there or bool(entry.details and standing == summary)
        if result.pdf and standing == summary:
            with files.new_file(_pdf_of(page), encoding=None) as file:
                file.write(result.pdf)
        if result.notice and is_written:
            with files.new_file(page) as file:
                file.write(notice_page(result.notice))
        make_private(page)
        self._warn(result.warnings)
        if result.notice and result.notice.invitation:
            self._set(row, link=result.notice.invitation.link)
        is_told = bool(summary and standing and json.loads(standing)[1] == result.outcome)
        self._favourable += not summary
        if summary and not is_told:
            self._fault(row, KEPT)
        elif standing != summary:
            self._warn([KEPT])
        self._set(
            row,
            made_from=self._fingerprint(row) if is_told or not standing else None,
            file=standing and page.name,
            summary=standing,
            version=row.version,
            details=self._details(row.values),
            listed=is_told,
        )

    def _upgrade(self) -> None:
        """Bring the database from format 0, which has no versions, to format 1."""
        query = self._progress.execute
        pages = [self._path / file for (file,) in query("SELECT file FROM cases WHERE file IS NOT NULL")]
        for page in pages:
            make_private(page)
        query("BEGIN")
        for column in ("version TEXT", "details TEXT", "listed INTEGER"):
            query(f"ALTER TABLE cases ADD COLUMN {column}")
        # One run decided all of its rows. A notice names its own version, and the favourable rows have no such trace.
        version = self._letters.latest_version(filter(Path.exists, pages))
        query("UPDATE cases SET version = ? WHERE made_from IS NOT NULL", [version])
        query("PRAGMA user_version = 1")
        self._progress.commit()

    def _entry(self, case: str) -> Entry:
        found = self._progress.execute(f"SELECT {', '.join(Entry._fields)} FROM cases WHERE key = ?", [_key(case)])
        return Entry(*found.fetchone() or ())

    def _page(self, case: str) -> Path:
        return self._path / files.file_name(case)

    def _set(self, of: DecidedRow, **columns: Any) -> None:
        self._progress.execute("INSERT OR IGNORE INTO cases (key) VALUES (?)", [_key(of.id)])
        settings = ", ".join(f"{name} = ?" for name in columns)
        self._progress.execute(f"UPDATE cases SET {settings} WHERE key = ?", [*columns.values(), _key(of.id)])

    def _fault(self, row: DecidedRow, fault: str) -> RowStatus:
        self._progress.execute("INSERT INTO faults VALUES (?, ?, ?)", [row.number, row.id, fault])
        return RowStatus.BAD

    def _warn(self, warnings: Iterable[str]) -> None:
        self.warnings.update(one for one in warnings if one in self.warnings or len(self.warnings) < MOST_WARNINGS)

    def _details(self, values: Mapping[str, Any]) -> str:
        """Digest a case's values, but for the last digits that saving a file can change."""
        told = {name: f"{one:.12g}" if isinstance(one, int | float) else one for name, one in values.items()}
        return _digest(self._letters.system.name, sorted(told.items()))

    def _fingerprint(self, row: DecidedRow) -> str:
        assert row.decided is not None
        stated = row.decided.decision, row.decided.reasons, self._details(row.decided.values)
        more = row.decided.by_person and row.decided.number + 1, row.origin.person, *vars(row.recipient).values()
        return _digest(self._made_with, row.id, row.version, row.language, *stated, *filter(None, more))

    def _list(self, name: str, which: str) -> None:
        lines = self._progress.execute(f"SELECT summary, link FROM cases WHERE {which}")
        rows = ([*json.loads(line), link or ""] for line, link in lines)
        files.write_list(self._path / name, [*files.HEADINGS, "link"], rows)


def _is_alike(summary: str | None, other: str | None) -> bool:
    """Whether two notices differ in no more than their advice, which is that of the day on which each is written."""
    if not (summary and other):
        return False
    lines = zip(files.HEADINGS, json.loads(summary), json.loads(other), strict=False)
    return all(own == theirs for heading, own, theirs in lines if heading != "advice")


def _pdf_of(page: Path) -> Path:
    return page.with_suffix(".pdf")


def _remove(page: Path) -> None:
    for file in (_pdf_of(page), page):
        file.unlink(missing_ok=True)


def _key(case: str) -> str:
    """Give an id without letter case, which some file systems do not tell apart."""
    return case.casefold()


def _digest(*parts: Any) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()
