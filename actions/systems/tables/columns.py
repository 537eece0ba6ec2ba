"""From a column's cells to a feature's values, and to how the model takes them."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd
from pandas.api import types

from actions.systems.describing.description import FeatureDescription
from actions.systems.errors import TableError, suggestion
from actions.systems.spelling import KnownSpellings, fold, tidy
from actions.systems.tables.dates import LOOKS_LIKE_ONE, DoubtfulDate, Order, order_of, read_dates, to_days
from actions.systems.tables.numbers import NO_VALUE, PATTERNS, AmbiguousNumber, Notation, is_blank
from actions.systems.tables.signs import LARGEST_FRACTION, PERCENT, bare_numbers

TEXT = pd.StringDtype("python", na_value=np.nan)
"""Models read Python's strings much faster than Arrow's."""
TRUTHS = {"true": True, "false": False}
MOST_LEVELS = 5000
MOST_DISTINCT_CODES = 10


@dataclass(frozen=True)
class Column:
    values: pd.Series
    """Numbers, truth values, or levels as texts."""
    dtype: str
    """The model's."""
    spellings: dict[str, Any] = field(default_factory=dict)
    """The levels that the model knows as something else, such as a number."""
    notes: Sequence[str] = ()
    date: Order | None = None
    date_format: str | None = None
    """How the table writes its dates, if it holds them as texts."""
    unit: str = ""
    """The percent sign, if its cells have it and their numbers are kept as they are written."""


def read_feature(cells: pd.Series, notation: Notation, described: FeatureDescription, known: Sequence[Any]) -> Column:
    """Read cells as dates, unless the description or the model has them as levels, or else as any column."""
    dates = None if known or described.named_levels else _dates(cells, described.date)
    return dates or read_column(cells, notation, described, known)


def read_column(cells: pd.Series, notation: Notation, described: FeatureDescription, known: Sequence[Any]) -> Column:
    """Read cells as numbers, truth values or levels.

    `known` are the levels that the model was fitted on, if it tells.
    """
    spelt = [level for level in known if isinstance(level, str)]
    worded = any(notation.number(one) is None and fold(one) not in TRUTHS for one in described.levels)
    if not (spelt or worded) and (plain := _plain(cells, notation, described)) is not None:
        coded = described.levels or isinstance(cells.dtype, pd.CategoricalDtype) or plain.values.isin(known).any()
        return _coded(plain, described, notation) if coded and plain.values.dtype.kind in "if" else plain
    return _levels(cells, described, spelt, takes_missing=any(pd.isna(level) for level in known))


def as_text(cells: pd.Series) -> pd.Series:
    """Turn cells into texts, with 12.0 as "12", and each distinct text held once."""
    codes, distinct = pd.factorize(cells)
    texts = pd.array([written(one) for one in distinct.tolist()], dtype=TEXT)
    return pd.Series(texts.take(codes, allow_fill=True), cells.index, name=cells.name)


def written(value: Any) -> str:
    return str(value).removesuffix(".0") if isinstance(value, float) else str(value)


def cell_error(cells: pd.Series, wrong: pd.Series, fault: str) -> TableError:
    """Make an error that names the first wrong cell."""
    row: Any = wrong.idxmax()
    return TableError(f"row {row}, column {cells.name!r}: {written(cells[row])[:60]!r} {fault}")


def _dates(cells: pd.Series, order: Order | None) -> Column | None:
    if types.is_datetime64_dtype(cells):
        return Column(_quantity(cells, to_days(cells)).values, "date", date=order or "year first")
    if cells.dtype.kind != "O":
        return None
    texts = cells.astype("str").str.strip()
    first = texts[:1000][~is_blank(texts[:1000])][:1]
    if not (order or first.empty or LOOKS_LIKE_ONE.fullmatch(first.iloc[0])):
        return None
    distinct = texts[~is_blank(texts)].drop_duplicates()
    try:
        if (order := order or order_of(distinct)) is None:
            return None
        days, spelling = read_dates(distinct, order)
    except DoubtfulDate as error:
        raise TableError(f"column {cells.name!r}: {error}") from None
    if days.hasnans:
        raise cell_error(distinct, days.isna(), f"is no date with the {order}, as the rest are. Mend or empty it.")
    values = _quantity(cells, texts.map(days.set_axis(distinct)).astype(float)).values
    return Column(values, "date", date=order, date_format=spelling)


def _plain(cells: pd.Series, notation: Notation, described: FeatureDescription) -> Column | None:
    """Read cells as numbers or truth values. None if they are levels."""
    if types.is_bool_dtype(cells):
        return Column(cells, "bool")
    if types.is_numeric_dtype(cells):
        # By way of text, 0.1 in single precision stays 0.1.
        return _quantity(cells, (cells.astype(str) if cells.dtype == "float32" else cells).astype(float), cells.dtype)
    texts = cells.astype("str").str.strip()
    blank = is_blank(texts)
    given = texts[~blank]
    is_amount = bool(described.unit or described.range or described.step)
    if given.empty and texts.fillna("").ne("").any():
        return None
    if len(given) and given.str.lower().isin(TRUTHS).all():
        truths = given.str.lower().eq("true")
        return Column(truths.astype(object).reindex(cells.index), "object") if blank.any() else Column(truths, "bool")
    bare, signs = bare_numbers(given)
    # A few sums that recur, such as the plans "$10" and "$20", are names unless something says otherwise.
    if (
        len(signs)
        and not (is_amount or notation.is_number)
        and given.nunique() <= min(MOST_DISTINCT_CODES, len(given) / 3)
    ):
        return None
    sign = signs.iloc[0] if len(signs) else ""
    try:
        numbers = notation.beside(sign).numbers(bare)
    except AmbiguousNumber as error:
        raise TableError(f"row {given.str.contains('[.,]').idxmax()}, column {cells.name!r}: {error}") from None
    if numbers is not None:
        if (other := signs != sign).any():
            raise cell_error(given, other, f"is not in {sign}, as the rest are. Convert it.")
        column = _quantity(cells, numbers.reindex(cells.index))
        return _percentages(column, given, signs.index, notation, described) if sign == PERCENT else column
    fits = max((bare.str.fullmatch(pattern) for pattern in PATTERNS.values()), key=pd.Series.sum)
    mostly = fits.mean() > 0.5 and given[fits].nunique() > MOST_DISTINCT_CODES
    if mostly or is_amount:
        raise cell_error(given, ~fits, "is not a number like the rest. Mend or empty it, or give the feature `levels`.")
    return None


def _percentages(
    read: Column, given: pd.Series, signed: pd.Index, notation: Notation, described: FeatureDescription
) -> Column:
    """Take "18%" as 18, or as 0.18 where the size of the model's own numbers, or else the description, shows so."""
    numbers = read.values[signed]
    if notation.size and numbers.min() >= 0:  # ten times the size lies midway between the two readings
        is_fraction = min(numbers.mean(), numbers[numbers > 0].median()) > 10 * notation.size
    else:
        is_fraction = described.unit != PERCENT and max(map(abs, described.range or [100])) <= LARGEST_FRACTION
    if is_fraction and described.unit == PERCENT:
        raise TableError(f"column {given.name!r}: the model takes 18% as 0.18, so remove the feature's `unit`.")
    values = read.values.astype(float)
    values[signed] = (values[signed] / 100).round(12) if is_fraction else values[signed]
    note = f"{given.name}: {given[signed[0]]!r} is read as {values[signed[0]]:g}."
    return replace(_quantity(given, values), notes=[note], unit="" if is_fraction else PERCENT)


def _quantity(cells: pd.Series, numbers: pd.Series, dtype: Any = None) -> Column:
    if (infinite := numbers.abs() == np.inf).any():
        raise cell_error(cells, infinite, "is not a finite number. Mend or empty it.")
    if ((numbers % 1 == 0) & (numbers.abs() < 2**53)).all():
        numbers = numbers.astype("int64")
    return Column(numbers, str(numbers.dtype if dtype is None else dtype))


def _coded(plain: Column, described: FeatureDescription, notation: Notation) -> Column:
    """Turn numbers into the levels that they stand for, so that nothing lies between two of them."""
    listed = {notation.number(level): level for level in described.levels}
    codes: set[Any] = {*plain.values.dropna().unique().tolist(), *listed} - {None}
    names = {code: listed.get(code, written(code)) for code in sorted(codes)}
    _check_count(plain.values, len(names))
    return Column(plain.values.map(names).astype(TEXT), plain.dtype, {name: code for code, name in names.items()})


def _levels(cells: pd.Series, described: FeatureDescription, known: Sequence[str], *, takes_missing: bool) -> Column:
    """Read cells as levels, spelt as the description does, or else as the model does, or else as most rows do."""
    texts = as_text(cells)
    seen = [text for text in texts.value_counts().index if tidy(text)]
    _check_count(cells, len(seen))
    in_model = KnownSpellings(known)
    spell = KnownSpellings([*described.named_levels, *map(tidy, known)])
    commonest = KnownSpellings(reversed({fold(text): tidy(text) for text in reversed(seen)}.values()))
    labelled = described.levels_by_label(known)
    names = {text: spell(tidy(text)) or labelled.get(fold(text)) or commonest(text) or text for text in seen}
    notes = []
    strange = [text for text in seen if known and in_model(names[text]) is None]
    if takes_missing and (blanks := [text for text in strange if fold(text) in NO_VALUE]):
        notes.append(f"{cells.name}: {blanks[0]!r} is read as no value, as it was when the model was fitted.")
        names = {text: name for text, name in names.items() if text not in blanks}
        strange = [text for text in strange if text not in blanks]
    if strange and len(strange) == len(names):
        fault = f"is no level that the model knows, nor is any other in the column. {suggestion(strange[0], known)}"
        raise cell_error(texts, texts == strange[0], fault)
    if strange:
        notes.append(f"{cells.name}: the model was not fitted on {', '.join(map(repr, strange[:5]))}.")
    if respelt := [text for text, name in names.items() if tidy(text) != name]:
        notes.append(f"{cells.name}: {respelt[0]!r} is read as {names[respelt[0]]!r}.")
    spellings = {name: in_model(name) or name for name in (*names.values(), *described.levels)}
    dtype = str(cells.dtype) if types.is_datetime64_any_dtype(cells) else "str"
    different = {name: spelling for name, spelling in spellings.items() if name != spelling}
    return Column(texts.map(names).astype(TEXT), dtype, different, notes)


def _check_count(cells: pd.Series, levels: int) -> None:
    if levels > MOST_LEVELS:
        raise TableError(
            f"column {cells.name!r} has {levels:,} levels, and the limit is {MOST_LEVELS:,}. "
            "If it is no feature, name it as `id` or `text`, or in `ignore`."
        )
