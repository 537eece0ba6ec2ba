"""Numbers written with either decimal mark. One that could be read in two ways is never guessed."""

import math
import re
from collections.abc import Iterable
from dataclasses import dataclass, replace

import pandas as pd

from actions.systems.tables.signs import bare_numbers

MARKS = {".": ",", ",": "."}
"""Each decimal mark, with the mark that may then group thousands."""
SPACERS = " '’\u00a0\u202f"
NO_VALUE = ("", "na", "n/a", "#n/a", "nan", "null", "none")
"""Among numbers only. Among levels, each but the first is a level."""
ROWS_CONSULTED = 5000
NEAR_ENOUGH = 20
"""A doubtful number's two readings are a thousand times apart, so one within this factor of the usual is right."""


def _pattern(mark: str) -> str:
    grouped = f"[1-9][0-9]{{0,2}}(?:[{MARKS[mark]}{SPACERS}][0-9]{{3}})+"
    return f"[-+−]?(?:(?:[0-9]+|{grouped})(?:[{mark}][0-9]*)?|[{mark}][0-9]+)(?:[eE][-+]?[0-9]+)?"


PATTERNS = {mark: _pattern(mark) for mark in MARKS}


class AmbiguousNumber(ValueError):
    def __init__(self, text: str) -> None:
        super().__init__(
            f"{text!r} may have a decimal mark or a thousands mark. "
            'Write it without thousands marks, or set decimal = "." or decimal = "," in the description.'
        )


@dataclass(frozen=True)
class Notation:
    mark: str | None = None
    """The decimal mark, if the description or the table's other numbers have settled it."""
    point_is_decimal: bool = True
    """Whether "1.234" can be trusted even so, as it can in JSON, and where commas part the cells."""
    is_number: bool = False
    """Whether the model is known to take this column as numbers."""
    size: float | None = None
    """About how large they are."""

    @classmethod
    def of(cls, columns: Iterable[pd.Series], separator: str | None, declared: str | None) -> "Notation":
        shown = set()
        for column in columns if separator and not declared else ():
            texts = column.iloc[:: 1 + len(column) // ROWS_CONSULTED].str.strip()
            fitting = marks_fitting(bare_numbers(texts[~is_blank(texts)])[0])
            shown |= set(fitting) if len(fitting) == 1 else set()
        return cls(declared or (shown.pop() if len(shown) == 1 else None), separator == ",")

    def beside(self, sign: str) -> "Notation":
        """Adapt to a number's sign: "$1,234" is English, and "1.234 €" seldom is."""
        if sign in ("$", "£") and not self.size:
            return replace(self, mark=self.mark or ".")
        return self if sign in ("", "%", "$", "£") else replace(self, point_is_decimal=False)

    def number(self, text: str) -> float | None:
        """Read a number. None if the text is no number."""
        readings = {
            mark: float(re.sub(f"[{MARKS[mark]}{SPACERS}]", "", text).replace(",", ".").replace("−", "-"))
            for mark, pattern in PATTERNS.items()
            if re.fullmatch(pattern, text)
        }
        if not readings:
            return None
        number = readings[self._decimal_mark(list(readings), text if len(set(readings.values())) > 1 else None)]
        return number if math.isfinite(number) else None

    def numbers(self, texts: pd.Series) -> pd.Series | None:
        """Read a column of numbers. None unless all are numbers with the same decimal mark."""
        marks = marks_fitting(texts)
        if not marks:
            return None
        doubtful = texts[texts.str.contains("[.,]")] if len(marks) > 1 else texts[:0]
        mark = self._decimal_mark(marks, doubtful.iloc[0] if len(doubtful) else None)
        plain = texts.str.replace(f"[{MARKS[mark]}{SPACERS}]|^[+]", "", regex=True)
        return plain.str.replace(",", ".").str.replace("−", "-").astype("float64[pyarrow]").astype(float)

    def _decimal_mark(self, marks: list[str], doubtful: str | None) -> str:
        if doubtful is None:
            return marks[0]
        if self.mark or (self.point_is_decimal and "." in doubtful):
            return self.mark or "."
        for mark in marks if self.size else ():
            if 1 / NEAR_ENOUGH < abs((Notation(mark).number(doubtful) or 0) / (self.size or 1)) < NEAR_ENOUGH:
                return mark
        raise AmbiguousNumber(doubtful)


def is_blank(texts: pd.Series) -> pd.Series:
    return texts.isna() | texts.str.lower().isin(NO_VALUE)


def marks_fitting(texts: pd.Series) -> list[str]:
    """List the decimal marks under which every text is a number."""
    return [
        mark
        for mark, pattern in PATTERNS.items()
        if texts[:100].str.fullmatch(pattern).all() and texts.str.fullmatch(pattern).all()
    ]
