"""One column of the model's input, and its coding as floats.

Inside the engine a row is a vector of floats: a number is itself, a level is its position, and NaN is missing.
Whole batches can then be built with NumPy, and turned into the model's own dtypes just before a call.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from pandas.api import types

from explain_engine.errors import ExplainError
from explain_engine.features.values import in_words, native

Floats = NDArray[np.float64]
Mask = NDArray[np.bool_]

UNKNOWN_LEVEL = -1.0


@dataclass(frozen=True)
class Feature:
    name: str
    dtype: Any
    levels: tuple[Any, ...] | None = None
    """None for a number."""
    ordered: bool = True
    low: float = 0.0
    high: float = 0.0
    step: float = 1.0
    """The finest difference that the data records."""
    special: tuple[float, ...] = ()
    """Numbers that are codes, such as -9 for "no file". Like a missing value, they lie nowhere on the line."""
    usual_span: float | None = None
    """Without the outliers, where those would dwarf it."""

    @property
    def numeric(self) -> bool:
        return self.levels is None

    @property
    def span(self) -> float:
        return self.usual_span or (self.high - self.low) or 1.0

    def on_line(self, codes: Any) -> Any:
        """The codes, with NaN for the special ones."""
        return np.where(np.isin(codes, self.special), np.nan, codes) if self.special else codes

    def threshold(self, code: float) -> Any:
        """The value at any place on the line, also between those that the column's dtype can hold."""
        return self.value(code) if code % 1 == 0 else float(code)

    @property
    def sources(self) -> tuple[str, ...]:
        """The model's columns that it stands for."""
        return (self.name,)

    def pick(self, record: Mapping[str, Any]) -> Any:
        return record[self.name]

    def values_in(self, frame: pd.DataFrame) -> list[Any]:
        """Those that this feature might have to be widened for."""
        column = frame[self.name]
        return [] if self.numeric and column.dtype == self.dtype else [native(value) for value in column.unique()]

    def read(self, frame: pd.DataFrame) -> Floats:
        return self.encode(frame[self.name])

    def write(self, codes: Floats) -> dict[str, Any]:
        return {self.name: self.decode(codes)}

    def describe(self, levels: Sequence[Any]) -> str:
        others = [level for level in self.levels or () if level not in levels]
        if None not in levels and 0 < 2 * len(others) < len(levels):
            return f"{self.name} is any but {', '.join(map(in_words, others))}"
        return f"{self.name} is {' or '.join(map(in_words, levels))}"

    def uniform(self, count: int, rng: np.random.Generator) -> Floats:
        if self.levels == ():
            return np.full(count, np.nan)
        values = self.snap(rng.uniform(self.low - self.step / 2, self.high + self.step / 2, count))
        return np.clip(values, self.low, self.high)

    def admitting(self, value: Any) -> "Feature":
        """This feature, widened if need be to hold a point's value. The codes in use keep their meaning."""
        if value is None:
            holds_missing = not (isinstance(self.dtype, np.dtype) and self.dtype.kind in "iub")
            return self if holds_missing else replace(self, dtype=np.dtype(float if self.numeric else object))
        if self.levels is None:
            if not isinstance(value, int | float) or not math.isfinite(value):
                raise ExplainError(f"{self.name!r} is a number, but the point has {value!r}.")
            if types.is_integer_dtype(self.dtype):
                bounds = np.iinfo(getattr(self.dtype, "numpy_dtype", self.dtype))
                if value != int(value) or not bounds.min <= value <= bounds.max:
                    return replace(self, dtype=np.dtype(float))
            return self
        if value in self.levels:
            return self
        if twins := [level for level in self.levels if str(level) == str(value)]:
            raise ExplainError(f"{self.name!r} has the level {twins[0]!r}, but the point has {value!r}.")
        dtype = self.dtype
        if isinstance(dtype, pd.CategoricalDtype) and value not in dtype.categories:
            dtype = pd.CategoricalDtype([*dtype.categories, value], dtype.ordered)
        elif types.is_bool_dtype(dtype) and not isinstance(value, bool):
            raise ExplainError(f"{self.name!r} is true or false, but the point has {value!r}.")
        return replace(self, dtype=dtype, levels=(*self.levels, value), ordered=False)

    def encode(self, column: pd.Series) -> Floats:
        if self.levels is None and self.dtype == np.float32:
            distinct, places = np.unique(column.to_numpy(np.float32, na_value=np.nan), return_inverse=True)
            return distinct.astype(str).astype(float)[places]
        if self.levels is None:
            return column.to_numpy(float, na_value=np.nan)
        codes, seen = pd.factorize(column)
        return np.array([*(self.code(native(level)) for level in seen), np.nan])[codes]

    def code(self, value: Any) -> float:
        if value is None:
            return np.nan
        if self.levels is None:
            return float(str(np.float32(value))) if self.dtype == np.float32 else float(value)
        return float(self.levels.index(value)) if value in self.levels else UNKNOWN_LEVEL

    def decode(self, codes: Floats) -> Any:
        """A column in the model's own dtype."""
        if self.levels is not None:
            column = self._choices.take(np.where(codes >= 0, codes, -1).astype(np.intp))
        elif isinstance(self.dtype, np.dtype):
            column = codes.astype(self.dtype)
        else:
            column = pd.Series(codes).astype(self.dtype)
        # A DataFrame would guess another dtype for a bare array of objects.
        return pd.Series(column, dtype=object, copy=False) if self.dtype == np.dtype(object) else column

    @cached_property
    def _choices(self) -> Any:
        """The levels, and after them the missing value if the dtype has one."""
        levels = pd.Series(list(self.levels or ()), dtype=self.dtype)
        if isinstance(self.dtype, np.dtype) and self.dtype.kind in "iub":
            return levels.to_numpy()
        choices = levels.array.take([*range(len(levels)), -1], allow_fill=True)
        return np.asarray(choices) if isinstance(self.dtype, np.dtype) else choices

    def value(self, code: float) -> Any:
        if math.isnan(code):
            return None
        if self.levels is not None:
            return self.levels[int(code)]
        if self.dtype == np.float32:
            # The shortest digits that give the same number, so that 0.35 is not shown as 0.3499999940.
            return float(str(np.float32(code)))
        return int(code) if types.is_integer_dtype(self.dtype) else float(code)

    def snap(self, codes: ArrayLike, step: float | None = None) -> Floats:
        """The nearest multiples of the step, free of floating-point dust."""
        step = step or self.step
        multiples = np.rint(np.asarray(codes, float) / step) * step
        decimals = len(np.format_float_positional(step).partition(".")[2]) if step % 1 else 0
        return np.asarray(multiples.round(decimals) if decimals else multiples)

    def distance(self, codes: Floats, origin: float | Floats) -> Floats:
        """Gower's distance: a share of the range where order means something, else 0 or 1."""
        if not self.ordered:
            return differs(codes, origin).astype(float)
        gap = np.asarray(np.abs(self.on_line(codes) - self.on_line(origin)) / self.span)
        return gap if np.isfinite(gap).all() else np.where(np.isfinite(gap), gap, differs(codes, origin))


def differs(left: Floats | float, right: Floats | float) -> Mask:
    """Element by element, where two missing values are the same."""
    return np.asarray((left != right) & ((left == left) | (right == right)))


def roundest(low: float, high: float) -> float:
    """The number with the fewest digits that is at least `low` and below `high`."""
    if not np.isfinite(high - low) or high <= low:
        return low
    start = math.ceil(math.log10(max(abs(low), abs(high))))
    for exponent in range(start, start - 16, -1):
        candidate = round(math.ceil(round(low / 10.0**exponent, 9)) * 10.0**exponent, -exponent)
        if low <= candidate < high:
            return candidate + 0.0
    return low
