"""Dates in the usual spellings. A date is held as the number of days since 1970, and so ordered like any number."""

import re
from contextlib import suppress
from datetime import date, datetime
from typing import Literal

import numpy as np
import pandas as pd

Order = Literal["day first", "month first", "year first"]
EPOCH, DAY = pd.Timestamp(0), pd.Timedelta(days=1)
LOOKS_LIKE_ONE = re.compile(
    r"\d{4}([-/])\d\d?\1\d\d?(?:[ T][\d:]{5,8})?|\d\d?([-/.])\d\d?\2(?:\d\d){1,2}"
    r"|\d\d?[- ]?[a-z]{3,9}[- ]?(?:\d\d){1,2}|[a-z]{3,9} \d\d?, \d{4}",
    re.IGNORECASE,
)
TIMES = ("", " %H:%M:%S", "T%H:%M:%S", " %H:%M")
PLAIN = (
    *(f"%Y{mark}%m{mark}%d{time}" for mark in "-/" for time in TIMES),
    *(f"%d{mark}{month}{mark}{year}" for mark in (" ", "-", "") for month in ("%B", "%b") for year in ("%Y", "%y")),
    *("%B %d, %Y", "%b %d, %Y", "%d.%m.%Y", "%d.%m.%y"),
)
"""The spellings that can be read in one way only."""
FORMATS: dict[Order, tuple[str, ...]] = {
    "year first": PLAIN,
    "day first": (*PLAIN, *(f"%d{mark}%m{mark}{year}" for mark in "/-" for year in ("%Y", "%y"))),
    "month first": (*PLAIN, *(f"%m{mark}%d{mark}{year}" for mark in "/-" for year in ("%Y", "%y"))),
}


class DoubtfulDate(ValueError):
    def __init__(self, text: str) -> None:
        super().__init__(
            f"in {text!r}, the day or the month may come first. Write dates as 2025-12-31, "
            'or give the feature date = "day first" or date = "month first".'
        )


def order_of(texts: pd.Series) -> Order | None:
    """Find the order under which most of these distinct texts are dates. None if they are not dates."""
    if texts.empty or not all(LOOKS_LIKE_ONE.fullmatch(text) for text in texts[:50]):
        return None
    days = {order: read_dates(texts, order)[0] for order in FORMATS}
    fitting = [order for order in FORMATS if days[order].notna().all()]
    if fitting == ["day first", "month first"] and (differ := days[fitting[0]] != days[fitting[1]]).any():
        raise DoubtfulDate(texts[differ].iloc[0])
    best = max(days, key=lambda order: days[order].count())
    return best if days[best].count() > len(texts) / 2 else None


def read_dates(texts: pd.Series, order: Order) -> tuple[pd.Series, str]:
    """Give the days, with NaN for a text that is no date, and the spelling that most have."""
    days, counts = pd.Series(np.nan, texts.index), {}
    for spelling in FORMATS[order]:
        if (left := days.isna()).any():
            read = to_days(pd.to_datetime(texts[left], format=spelling, errors="coerce"))
            days[left], counts[spelling] = read, read.count()
    return days, max(counts, key=counts.__getitem__, default=PLAIN[0])


def read_date(text: str, order: Order) -> float | None:
    for spelling in FORMATS[order]:
        with suppress(ValueError):
            return (pd.Timestamp(datetime.strptime(text, spelling)) - EPOCH) / DAY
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
