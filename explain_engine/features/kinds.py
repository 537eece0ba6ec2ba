"""Tells which kind of feature a column is: a number, a date, or levels."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date, datetime
from decimal import Decimal
from typing import Any

import numpy as np
import pandas as pd
from pandas.api import types

from explain_engine.errors import ExplainError
from explain_engine.features.feature import Feature, Floats
from explain_engine.features.values import native

LARGEST_EXACT_INTEGER = 2**53
NUMBERS = ("integer", "floating", "mixed-integer-float", "decimal")
TIMES = ("datetime64", "datetime", "date", "timedelta64", "timedelta")
FEWEST_DISTINCT_NUMBERS = 11
"""In a column of objects. With fewer, they are more likely codes."""
OUTLYING = 100
"""How many times wider than the middle 98% of the values their whole range must be."""


@dataclass(frozen=True, kw_only=True)
class BoxedNumber(Feature):
    """Numbers that are held as objects, as a database's decimals are."""

    kind: type

    def admitting(self, value: Any) -> Feature:
        super().admitting(value)
        return replace(self, kind=float) if self.kind is int and value is not None and value % 1 else self

    def decode(self, codes: Floats) -> Any:
        distinct, places = np.unique(codes, return_inverse=True)
        boxed = [None if math.isnan(one) else self._boxed(one) for one in distinct.tolist()]
        return pd.Series(np.array(boxed, object)[places], dtype=object, copy=False)

    def _boxed(self, number: float) -> Any:
        return Decimal(repr(number)) if self.kind is Decimal else self.kind(number)


@dataclass(frozen=True, kw_only=True)
class Time(Feature):
    """Dates, moments or durations, coded in days, or where they have a time of day in seconds."""

    origin: Any
    unit: pd.Timedelta
    is_date: bool = False
    """Whether they are Python's dates, which cannot be compared with moments."""

    def admitting(self, value: Any) -> Feature:
        self.code(value)
        return self

    def encode(self, column: pd.Series) -> Floats:
        if column.dtype.kind in "mM" and column.dtype == self.dtype:
            return np.asarray((column - self.origin) / self.unit, float)
        codes, seen = pd.factorize(column)
        return np.array([*map(self.code, seen), np.nan])[codes]

    def code(self, value: Any) -> float:
        if value is None:
            return np.nan
        try:
            if isinstance(value, int | float):
                raise TypeError
            time = type(self.origin)(value)
            if getattr(self.origin, "tz", None) and time.tz is None:
                time = time.tz_localize(self.origin.tz)
            return float((time - self.origin) / self.unit)
        except (TypeError, ValueError):
            raise ExplainError(f"{self.name!r} is a date or a duration, but the point has {value!r}.") from None

    def decode(self, codes: Floats) -> Any:
        times = pd.Series(self.origin + pd.to_timedelta(np.round(codes * self.unit.total_seconds(), 6), "s"))
        return times.dt.date.where(times.notna(), None) if self.is_date else times.astype(self.dtype)

    def value(self, code: float) -> Any:
        if math.isnan(code):
            return None
        time = self.origin + pd.Timedelta(seconds=round(code * self.unit.total_seconds(), 6))
        return time.date() if self.is_date else time

    def threshold(self, code: float) -> Any:
        return self.value(math.floor(code))


def feature_of(
    name: str, column: pd.Series, order: Sequence[Any] | None = None, special: Sequence[float] | None = ()
) -> Feature:
    """`order` makes it levels. With None for `special`, obvious codes are detected."""
    present = column.dropna() if types.is_numeric_dtype(column) else column.drop_duplicates().dropna()
    held = types.infer_dtype(present) if order is None and len(present) else None
    if held in TIMES:
        return _measured(_time(name, column.dtype, present), column, ())
    if order is None and _is_number(present):
        return _measured(Feature(name, column.dtype), column, special)
    if held in NUMBERS and column.dtype == object and (held == "decimal" or len(present) >= FEWEST_DISTINCT_NUMBERS):
        kind = {"decimal": Decimal, "integer": int}.get(held, float)
        return _measured(BoxedNumber(name, column.dtype, kind=kind), column, special)
    if special:
        raise ExplainError(f"{name!r} is not a number, so it has no special codes.")
    if order is None and isinstance(column.dtype, pd.CategoricalDtype) and column.dtype.ordered:
        order = list(column.dtype.categories)
    seen = [native(level) for level in present.unique()]
    if order is not None and (strays := [level for level in seen if level not in order]):
        raise ExplainError(f"The levels given for {name!r} lack {strays[0]!r}, which the data has.")
    levels = tuple(order) if order is not None else tuple(sorted(seen, key=str))
    return Feature(name, column.dtype, levels, ordered=order is not None, high=max(len(levels) - 1, 0))


def obvious_codes(values: Floats) -> tuple[float, ...]:
    """Find numbers such as -999 and 99999 that recur, and lie further from the rest than the rest is wide."""
    nines = [sign * (10.0**digits - last) for digits in range(2, 10) for sign in (-1, 1) for last in (1, 2, 3)]
    codes, counts = np.unique(values[np.isin(values, nines)], return_counts=True)
    rest = values[~np.isin(values, codes[counts > 2])]
    if len(np.unique(rest[:1000])) < 3:
        return ()
    far = np.maximum(rest.min() - codes, codes - rest.max()) > np.ptp(rest)
    return tuple(codes[far & (counts > 2)].tolist())


def _measured(feature: Feature, column: pd.Series, special: Sequence[float] | None) -> Feature:
    values = feature.encode(column)
    values = values[np.isfinite(values)]
    codes = obvious_codes(values) if special is None else tuple(map(float, special))
    values = values[~np.isin(values, codes)]
    if not len(values):
        return replace(feature, special=codes)
    low, first, last, high = np.quantile(values, [0, 0.01, 0.99, 1], method="nearest").tolist()
    usual = last - first if high - low > OUTLYING * (last - first) > 0 else None
    step = 1.0 if isinstance(feature, Time) else _resolution(values, usual or high - low)
    return replace(feature, low=low, high=high, step=step, special=codes, usual_span=usual)


def _time(name: str, dtype: Any, present: pd.Series) -> Time:
    first = present.iloc[0]
    origin = pd.Timestamp(0, tz=getattr(first, "tzinfo", None)) if isinstance(first, date) else pd.Timedelta(0)
    is_date = isinstance(first, date) and not isinstance(first, datetime)
    daily = Time(name, dtype, origin=origin, unit=pd.Timedelta(days=1), is_date=is_date)
    return replace(daily, unit=pd.Timedelta(seconds=1)) if (daily.encode(present) % 1).any() else daily


def _is_number(present: pd.Series) -> bool:
    if not types.is_numeric_dtype(present) or types.is_bool_dtype(present):
        return False
    # Larger integers are identifiers, and would not come back from a float unchanged.
    return not types.is_integer_dtype(present) or bool((present.abs() <= LARGEST_EXACT_INTEGER).all())


def _resolution(values: Floats, span: float) -> float:
    sample = values[:: max(1, len(values) // 2000)]
    for decimals in range(5):
        if np.allclose(sample, np.round(sample, decimals), rtol=2e-7, atol=0):
            return 10.0**-decimals
    return 10.0 ** (math.floor(math.log10(span or 1.0)) - 3)
