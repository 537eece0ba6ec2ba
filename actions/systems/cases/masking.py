"""A table from which nobody's own value can be read: no extreme, no exact figure, and no rare level or word."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace

import numpy as np
import pandas as pd

from actions.systems.cases.case_table import CaseTable
from actions.systems.cases.population import SMALLEST_GROUP, Population
from actions.systems.describing.terms import Term
from explain_engine import words

MARKS_IN_A_RANGE = 10
"""At least. Stored explanations replay only for as long as this module gives the same table."""


def masked(table: CaseTable, *, textual: bool) -> CaseTable:
    """The same rows without their ids, and without what the operator recorded or an audit sees."""
    whole = table.population
    terms = masked_terms(whole.terms, table.cases)
    rows = masked_texts(table.cases) if textual else masked_table(terms, table.cases)
    population = Population(rows, whole.decisions.reset_index(drop=True), whole.favoured.reset_index(drop=True), terms)
    return CaseTable(population, table.truth.set_axis(pd.Index(table.unseen_places)), is_masked=True)


def masked_terms(terms: Mapping[str, Term], cases: pd.DataFrame) -> dict[str, Term]:
    return {name: _masked_term(term, cases[name]) for name, term in terms.items()}


def masked_table(terms: Mapping[str, Term], cases: pd.DataFrame) -> pd.DataFrame:
    """Round each number within its coarse range, and give each rare level's rows the commonest. `terms` are masked."""
    columns = {name: _masked_column(term, cases[name]) for name, term in terms.items()}
    return pd.DataFrame(columns, copy=False).reset_index(drop=True)


def masked_texts(cases: pd.DataFrame) -> pd.DataFrame:
    """Take the rare words out of each text."""
    texts = cases.iloc[:, 0].tolist()
    pieces = [words(text) for text in texts]
    counts = Counter(key for own in pieces for key in {piece.key for piece in own})
    kept = [" ".join(piece.key for piece in own if counts[piece.key] >= SMALLEST_GROUP) for own in pieces]
    return pd.DataFrame({cases.columns[0]: pd.Series(kept, dtype=cases.dtypes.iloc[0])})


def coarse_range(column: pd.Series) -> tuple[float, float]:
    """Give round ends just beyond the tenth lowest and the tenth highest value, or in a small table the quartiles."""
    low, high = _inner_ends(column)
    ends = np.array([low, high])
    units = _units(ends, high - low)
    first, last = _tidied(np.array([np.floor(low / units[0] + 1e-9), np.ceil(high / units[1] - 1e-9)]) * units)
    return float(first), float(last)


def _masked_term(term: Term, column: pd.Series) -> Term:
    if term.numeric:
        ends = [*coarse_range(term.on_line(column)), *(term.described.range or ())]
        return replace(term, span=(min(ends), max(ends)))
    described, counts = term.described, column.value_counts()
    listed = {*described.named_levels, *described.dummies, described.baseline}
    shown = (
        level
        for level in term.levels
        if isinstance(level, bool) or str(level) in listed or counts.get(level, 0) >= SMALLEST_GROUP
    )
    return replace(term, levels=tuple(shown))


def _masked_column(term: Term, column: pd.Series) -> pd.Series:
    if not term.numeric:
        counts = column.value_counts()
        commonest = next((level for level in counts.index if level in term.levels), [*term.levels, counts.index[0]][0])
        return column.where(column.isin(term.levels) | column.isna(), commonest)
    low, high = coarse_range(term.on_line(column))
    values = column.to_numpy(float).clip(low, high)
    units = _units(values, high - low)
    values = _tidied(np.round(values / units) * units).clip(*term.described.range or (low, high))
    rounded = pd.Series(values.round() if term.whole else values, column.index)
    return rounded.where(term.on_line(column).notna(), column).astype(column.dtype)


def _inner_ends(column: pd.Series) -> tuple[float, float]:
    values = np.sort(column.dropna().to_numpy(float))
    values = values if len(values) else np.zeros(1)
    left_out = min(SMALLEST_GROUP - 1, len(values) // 4)
    return values[left_out], values[-1 - left_out]


def _units(values: np.ndarray, width: float) -> np.ndarray:
    """For each value, the power of ten that leaves it two digits, or a finer one where the range is narrow."""
    with np.errstate(divide="ignore"):
        own = np.floor(np.log10(np.abs(values))) - 1
    widest = np.floor(np.log10(width / MARKS_IN_A_RANGE)) if width else np.inf
    return np.asarray(10.0 ** np.nan_to_num(np.minimum(own, widest), nan=0.0, neginf=0.0))


def _tidied(values: np.ndarray) -> np.ndarray:
    """Remove the dust that multiplying by a power of ten leaves."""
    distinct, places = np.unique(values, return_inverse=True)
    return np.array([float(f"{one:.12g}") + 0.0 for one in distinct])[places]
