"""The coding of texts as rows.

A row has one code for each word in question: 1 if the text has it, 0 if not, and below 0 for what stands in its
place. The last code names the text that these edits are made to, so a real message is a row like any other.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from explain_engine.errors import ExplainError
from explain_engine.features.feature import Feature, Floats
from explain_engine.features.schema import Schema
from explain_engine.features.tables import named
from explain_engine.text.pieces import CUTTERS, UNSPACED, Piece, Unit

ABSENT, PRESENT = 0.0, 1.0


@dataclass(frozen=True, kw_only=True)
class Word(Feature):
    """A word, in any case and wherever it occurs, or a part of an email."""

    column: str
    unit: Unit

    @property
    def key(self) -> str:
        return self.name.lower()

    def code(self, value: Any) -> float:
        return PRESENT if value else ABSENT

    def read(self, frame: pd.DataFrame) -> Floats:
        cut = CUTTERS[self.unit]
        return np.array([any(one.key == self.key for one in cut(text)) for text in texts_of(frame, self.column)], float)

    def describe(self, levels: Sequence[Any]) -> str:
        return f"the text {'has' if True in levels else 'lacks'} “{self.name}”"


@dataclass(frozen=True, eq=False)
class TextSchema(Schema):
    textual = True

    unit: Unit = "word"
    dtype: Any = object
    texts: list[tuple[str, list[Piece]]] = field(default_factory=list)
    """Those that rows are edits of, with their pieces."""
    spellings: Sequence[str] = ()
    """What is added to a text that lacks a feature and should have it."""
    _substitutes: dict[str, int] = field(default_factory=dict)

    @cached_property
    def seats(self) -> dict[str, int]:
        """The position of each word or part, by its key."""
        return {name.lower(): at for at, name in enumerate(self.names[:-1])}

    def positions(self, names: Iterable[str] | None) -> list[int]:
        """A list of words may serve many texts, so one that this text lacks is no error."""
        keys = self.seats if names is None else {name.lower() for name in names}
        return sorted(self.seats[key] for key in keys if key in self.seats)

    def substitutes(self, strings: Iterable[str]) -> Floats:
        """The codes that put these strings in a word's place."""
        return np.array([-1.0 - self._substitutes.setdefault(one, len(self._substitutes)) for one in strings])

    def rows(self, numbers: Sequence[int]) -> Floats:
        """Known texts as they are."""
        rows, seats = np.zeros((len(numbers), len(self))), self.seats
        held = [(at, seats[key]) for at, n in enumerate(numbers) for key, _, _ in self.texts[n][1] if key in seats]
        rows[tuple(np.array(held, np.intp).reshape(-1, 2).T)] = PRESENT
        rows[:, -1] = numbers
        return rows

    def encode(self, frame: pd.DataFrame) -> Floats:
        first = len(self.texts)
        self.texts.extend((text, CUTTERS[self.unit](text)) for text in texts_of(frame, str(self.columns[0])))
        return self.rows(range(first, len(self.texts)))

    def encode_record(self, record: Mapping[str, Any]) -> Floats:
        return np.asarray(self.encode(pd.DataFrame([record]))[0])

    def decode(self, rows: Floats) -> pd.DataFrame:
        substitutes = list(self._substitutes)
        texts = np.empty(len(rows), object)
        for number, members in pd.Series(rows[:, -1]).groupby(rows[:, -1]).indices.items():
            texts[members] = self._edited(int(number), rows[members, :-1], substitutes)  # type: ignore[call-overload]
        return pd.DataFrame({self.columns[0]: pd.Series(texts, dtype=self.dtype)})

    def distance(self, rows: Floats, origin: Floats) -> Floats:
        """The number of words that one has and the other has not."""
        return np.asarray((rows[:, :-1] != origin[:-1]).sum(axis=1), float)

    def _edited(self, number: int, rows: Floats, substitutes: Sequence[str]) -> list[str]:
        text, pieces = self.texts[number]
        seats = [self.seats.get(piece.key, -1) for piece in pieces]
        ends = [piece.start for piece in pieces[1:]] + [len(text)] * bool(pieces)
        kept = [text[piece.start : end] for piece, end in zip(pieces, ends, strict=True)]
        gaps = [text[piece.end : end] for piece, end in zip(pieces, ends, strict=True)]
        # A piece goes with the space after it, unless that would glue its neighbours together.
        space = "" if UNSPACED.search(text) else " "
        removed = [(gap or space) if at and not gaps[at - 1] else "" for at, gap in enumerate(gaps)]
        # The extra column serves the pieces that no feature stands for.
        codes = np.column_stack([rows, np.full(len(rows), PRESENT)])[:, seats]
        cells = np.where(codes == PRESENT, np.array(kept, object), np.array(removed, object))
        for row, at in zip(*np.nonzero(codes < 0), strict=True):
            cells[row, at] = removed[at][:1] + substitutes[int(-1 - codes[row, at])] + (gaps[at] or " ")
        untouched = (codes == PRESENT).all(axis=1)
        edited = [text if same else "".join(row).strip() for row, same in zip(cells.tolist(), untouched, strict=True)]

        lacking = np.setdiff1d(np.arange(rows.shape[1]), seats)
        added, spellings = rows[:, lacking] == PRESENT, np.array(self.spellings, object)[lacking]
        joint = " " if self.unit == "word" else "\n\n"
        for row in np.flatnonzero(added.any(axis=1)):
            edited[row] = joint.join([edited[row], *spellings[added[row]]]).lstrip()
        return edited


def texts_of(frame: pd.DataFrame, column: str) -> list[str]:
    """A missing text is an empty one. A plain string given as a point arrives under the name "text"."""
    frame = named(frame)
    if column not in frame and list(frame) != ["text"]:
        raise ExplainError(f"The text must be a string, or stand under the name {column!r}.")
    texts = frame[column if column in frame else "text"].astype(object).fillna("").tolist()
    if strays := [text for text in texts if not isinstance(text, str)]:
        raise ExplainError(f"A text is a string, not {strays[0]!r}.")
    return texts
