"""A row pasted from a table, rewritten as "column: value" lines, which read like any other text."""

import csv
import re
from collections.abc import Mapping

from actions.systems.terms import Term

MOST_EXTRA_CELLS = 3
"""A row may also hold an id, the outcome, or a column that the model ignores."""
SET_COLUMN = re.compile(r"\b(\w+) ?(?:==?|:| is ) ?([01])\b(?![.,]\d)")


def with_column_names(text: str, terms: Mapping[str, Term]) -> str:
    lines = text.splitlines()
    for delimiter in "\t;|,":
        rows = [_cells(line, delimiter) for line in lines]
        for at, cells in enumerate(rows):
            header = rows[at - 1] if at else []
            if len(header) == len(cells) > 1 and sum(name in terms for name in header) > len(header) / 2:
                pairs, start = dict(zip(header, cells, strict=True)), at - 1
            else:
                pairs, start = _by_position(cells, terms), at
            if pairs:
                named = [f"{name}: {cell}" for name, cell in pairs.items() if name in terms and cell]
                return "\n".join([*lines[:start], *named, *lines[at + 1 :]])
    return _without_dummies(text, terms)


def _without_dummies(text: str, terms: Mapping[str, Term]) -> str:
    """Take "home_RENT = 1" for "home: RENT", and "home_RENT = 0" for its opposite."""
    said = {
        column.lower(): (name, level)
        for name, term in terms.items()
        for level, column in term.described.dummies.items()
    }

    def reworded(found: re.Match[str]) -> str:
        if found[1].lower() not in said:
            return found[0]
        name, level = said[found[1].lower()]
        return f"{name} {'is not' if found[2] == '0' else '='} {level}"

    return SET_COLUMN.sub(reworded, text) if said else text


def _cells(line: str, delimiter: str) -> list[str]:
    return [cell.strip() for cell in next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])]


def _by_position(cells: list[str], terms: Mapping[str, Term]) -> dict[str, str]:
    """Each feature's cell, if the cells fit the features in the table's order."""
    if len(terms) < 3 or not 0 <= len(cells) - len(terms) <= MOST_EXTRA_CELLS:
        return {}
    for skipped in range(len(cells) - len(terms), -1, -1):
        rest = iter(cells[skipped:])
        pairs = {name: next((cell for cell in rest if _fits(cell, term)), None) for name, term in terms.items()}
        if None not in pairs.values():
            return {name: cell for name, cell in pairs.items() if cell}
    return {}


def _fits(cell: str, term: Term) -> bool:
    if cell in ("", "?"):
        return True
    if term.numeric:
        return re.fullmatch(r"-?\d+(?:\.\d+)?", cell) is not None
    return any(str(level).lower() == cell.lower() for level in term.levels)
