"""Dates in the usual spellings. A date is held as the number of days since 1970, and so ordered like any number."""

import re
from contextlib import suppress
from datetime import date, datetime
from itertools import product
from typing import Literal

import numpy as np
import pandas as pd

Order = Literal["day first", "month first", "year first"]
EPOCH, DAY = pd.Timestamp(0), pd.Timedelta(days=1)
TIME = re.compile(r"(T|,? )\d\d?:\d\d(:\d\d)?(\.\d{1,6})?( ?[ap]m)?(Z| ?UTC|[-+]\d\d:?\d\d)?$", re.IGNORECASE)
LOOKS_LIKE_ONE = re.compile(
    r"(?:\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?(?:-\d\d?-|/\d\d?/|\.\d\d?\.)(?:\d\d){1,2}"
    rf"|\d\d?[-/ ]?[a-z]{{3,9}}[-/ ]?(?:\d\d){{1,2}}|[a-z]{{3,9}} \d\d?,? \d{{4}})(?:{TIME.pattern})?",
    re.IGNORECASE,
)
YEARS, MONTHS = ("%Y", "%y"), ("%B", "%b")
PLAIN = (
    *(f"%Y{mark}%m{mark}%d" for mark in "-/."),
    *(f"%d{mark}{month}{mark}{year}" for mark in (" ", "-", "/", "") for month in MONTHS for year in YEARS),
    *(f"{month} %d{comma} %Y" for comma in (",", "") for month in MONTHS),
    *(f"%d.%m.{year}" for year in YEARS),
)
"""The spellings that can be read in one way only, but for the century."""
FORMATS: dict[Order, tuple[str, ...]] = {
    "year first": PLAIN,
    "day first": (*PLAIN, *(f"%d{mark}%m{mark}{year}" for mark in "/-" for year in YEARS)),
    "month first": (*PLAIN, *(f"%m{mark}%d{mark}{year}" for mark in "/-" for year in YEARS)),
}
OPPOSITE: dict[Order, Order] = {"day first": "month first", "month first": "day first"}
YEARS_AHEAD = 15
"""How far into the future a table's dates may run before a year of two digits is in doubt."""
YEARS_BESIDE = 20
"""How far from the dates of a system's table such a year may lie."""


class DoubtfulDate(ValueError):
    """A date can be read in two ways."""


def order_of(texts: pd.Series) -> Order | None:
    """Find the order under which most of these distinct texts are dates. None if they are not dates."""
    if texts.empty or not all(LOOKS_LIKE_ONE.fullmatch(text) for text in texts[:50]):
        return None
    dates = {order: _parsed(texts, order)[0] for order in FORMATS}
    fitting = [order for order in FORMATS if dates[order].notna().all()]
    if fitting == ["day first", "month first"] and (differ := dates[fitting[0]] != dates[fitting[1]]).any():
        raise DoubtfulDate(
            f"in {texts[differ].iloc[0]!r}, the day or the month may come first. Write dates as 2025-12-31, "
            'or give the feature date = "day first" or date = "month first".'
        )
    best = max(dates, key=lambda order: dates[order].count())
    return best if dates[best].count() > len(texts) / 2 else None


def read_dates(texts: pd.Series, order: Order) -> tuple[pd.Series, str]:
    """Give the days, with NaN for a text that is no date, and the spelling that most have."""
    dates, spellings = _parsed(texts, order)
    if (is_short := spellings.str.contains("%y")).any():
        short = dates[is_short]
        shifts = _full_years(dates.dt.year, is_short, texts) - short.dt.year
        for shift in set(shifts) - {0}:
            dates.update(short[shifts == shift] + pd.DateOffset(years=int(shift)))
    return to_days(dates), next(iter(spellings[dates.notna()].mode()), PLAIN[0])


def read_date(text: str, order: Order, span: tuple[float, float] | None = None) -> float | None:
    """Read one date. None if it is none, or if it can be read in two ways.

    `span` holds the first and the last day of the system's table, which settle the century. Without it, today does.
    """
    if order == "year first":  # the system's table does not say which comes first, so the text itself has to
        readings = {read_date(text, other, span) for other in OPPOSITE} - {None}
        return readings.pop() if len(readings) == 1 else None
    time = _time_spelling(text)
    for spelling in FORMATS[order]:
        with suppress(ValueError):
            read = pd.Timestamp(datetime.strptime(text, spelling + time))
            year = _year_near(read.year, span) if "%y" in spelling else read.year
            return None if year is None else (read.replace(year=year) - EPOCH) / DAY
    return None


def in_opposite_order(texts: pd.Series, order: Order) -> pd.Series:
    """Pick the texts that are dates only if the day and the month change places."""
    unread = texts[_parsed(texts, order)[0].isna()] if order in OPPOSITE else texts[:0]
    return unread[_parsed(unread, OPPOSITE[order])[0].notna()] if len(unread) else unread


def _parsed(texts: pd.Series, order: Order) -> tuple[pd.Series, pd.Series]:
    """Give each text's date, in any century, and its spelling."""
    dates, spellings = pd.Series(pd.NaT, texts.index, "datetime64[us]"), pd.Series("", texts.index, "str")
    times = texts.map(_time_spelling)
    for time, spelling in product(times.unique(), FORMATS[order]):
        if (left := dates.isna() & (times == time)).any():
            read = pd.to_datetime(texts[left], format=spelling + time, errors="coerce").dropna()
            dates[read.index], spellings[read.index] = read.dt.tz_localize(None), spelling + time
    return dates, spellings


def _time_spelling(text: str) -> str:
    """Give the format of the time of day that ends a text, if one does. It is read as it stands, in whichever zone."""
    if (found := TIME.search(text)) is None:
        return ""
    mark, seconds, fraction, half, zone = (part or "" for part in found.groups())
    return f"{mark}{'%I' if half else '%H'}:%M{seconds and ':%S'}{fraction and '.%f'}{half and half[:-2] + '%p'}{zone}"


def _full_years(years: pd.Series, is_short: pd.Series, texts: pd.Series) -> pd.Series:
    """Put a column's two-digit years in the past, unless they lie closer together if the next years are among them."""
    now = date.today().year
    past, ahead = (years.mask(is_short, last - (last - years) % 100) for last in (now, now + 50))
    if past.max() - past.min() < ahead.max() - ahead.min() or past.equals(ahead):
        return past[is_short]
    if (is_far := is_short & (ahead > now + YEARS_AHEAD)).any():
        text, year = texts[is_far].iloc[0], ahead[is_far].iloc[0]
        raise DoubtfulDate(f"{text!r} may be in {year - 100:.0f} or in {year:.0f}. Write years with four digits.")
    return ahead[is_short]


def _year_near(year: int, span: tuple[float, float] | None) -> int | None:
    """Find the only year with the same last two digits that is in the span, or else the only one that is near it."""
    now = date.today().year
    first, last = (date_of(end).year for end in span) if span else (now - 60, now - YEARS_BESIDE + YEARS_AHEAD)
    for margin in (0, YEARS_BESIDE):
        if fitting := [one for one in range(first - margin, last + margin + 1) if one % 100 == year % 100]:
            return fitting[0] if len(fitting) == 1 else None
    return None


def to_days(dates: pd.Series) -> pd.Series:
    return pd.Series((dates - EPOCH) / DAY)


def from_days(days: pd.Series, spelling: str | None = None) -> pd.Series:
    dates = pd.Series(pd.to_datetime((days.astype(float) * 86_400).round(), unit="s"))
    if spelling is None:
        return dates
    codes, distinct = pd.factorize(dates)
    return pd.Series(pd.DatetimeIndex(distinct).strftime(spelling).array.take(codes, allow_fill=True), days.index)


def date_of(days: float) -> date:
    return (EPOCH + pd.Timedelta(days=int(np.floor(np.clip(days, -100_000, 100_000))))).date()
