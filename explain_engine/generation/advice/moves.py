"""The changes that the limits allow from one point."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from explain_engine.features.feature import Feature, Floats, Mask, differs
from explain_engine.limits.limit import Limit
from explain_engine.limits.quantity import Quantity
from explain_engine.results.counterfactuals import Change
from explain_engine.scopes.scope import Scope

FREE = Limit()


class Moves:
    def __init__(self, scope: Scope, free: Sequence[str] | None, limits: Mapping[str, Limit]) -> None:
        self._schema, self._point = scope.schema, scope.point
        self._limits = [_coded(limits[one.name], one) if one.name in limits else FREE for one in scope.schema]
        self.start = np.array([one.on_line(own) for one, own in zip(scope.schema, scope.point, strict=True)], float)
        """The point, with NaN wherever it has no place on the line."""
        rules = {Quantity(key, scope.schema): limit for key, limit in limits.items() if key not in scope.schema.names}
        self._rules = [(quantity, limit, float(quantity(scope.point[None])[0])) for quantity, limit in rules.items()]
        self.has_rules = bool(rules)
        self.limited = any(limit is not FREE and limit != FREE for limit in self._limits)
        self.free = [j for j in scope.schema.positions(free) if self._limits[j].change != "never"]
        self._required = [
            j for j, one in enumerate(self._limits) if one.none_of or (one.at_least, one.at_most) != (None, None)
        ]
        self.forced = [j for j in self._required if not self._meets_required(j, self._point[[j]])[0]]
        """The features whose present value breaks what is required, and which every alternative therefore changes."""

    def values(self, j: int, drawn: Floats, most: int) -> Floats:
        """Up to `most` new numbers, or all new levels, for one feature. They follow the drawn values."""
        feature, own = self._schema[j], self._point[j]
        if feature.levels is not None:
            codes = np.arange(len(feature.levels), dtype=float)
            return codes[self.allows(j, codes) & differs(codes, own)]
        low, high = self.interval(j)
        step = self.step(j)
        first, last = np.ceil(low / step - 1e-9), np.floor(high / step + 1e-9)
        if last - first < most:
            marks = np.arange(first, last + 1) * step
        else:
            inside = drawn[(drawn >= low) & (drawn <= high)]
            marks = np.linspace(first, last, most - most // 2 * bool(len(inside))) * step
            if len(inside):
                marks = np.append(marks, np.sort(inside)[np.arange(1, most // 2 + 1) * len(inside) // (most // 2 + 1)])
        codes = np.unique(self.snap(j, marks))
        return codes[self.allows(j, codes) & differs(codes, own)]

    def nearest_within(self, j: int, lows: Floats, highs: Floats, pivot: float) -> Floats:
        """For each stretch that has any, its allowed new number that is nearest to the pivot."""
        (low, high), step = self.interval(j), self.step(j)
        first, last = np.ceil(np.maximum(lows, low) / step - 1e-9), np.floor(np.minimum(highs, high) / step + 1e-9)
        first, last, limit = first[first <= last], last[first <= last], self._limits[j]
        nearest = np.clip(np.floor(pivot / step) + np.array([[-1], [0], [1]]), first, last)
        barred = len(limit.never) + len(limit.none_of) + len(self._schema[j].special)
        marks = np.clip(nearest + np.arange(-barred, barred + 1)[:, None, None], first, last)
        codes = self.snap(j, np.unique(marks) * step)
        return codes[self.allows(j, codes) & differs(codes, self._point[j])]

    def allows(self, j: int, codes: Floats) -> Mask:
        feature, limit = self._schema[j], self._limits[j]
        allowed = limit.allows(feature.on_line(codes), self.start[j]) & self._meets_required(j, codes)
        for level in limit.never:
            allowed &= codes != feature.code(level)
        return allowed

    def permitted(self, rows: Floats) -> Mask:
        """Whether whole rows obey the rules across features, and meet what is required."""
        permitted = self.meet_required(rows)
        for quantity, limit, now in self._rules:
            if len(rows) and not np.isnan(now):
                permitted &= limit.allows(quantity(rows), now)
        return permitted

    def meet_required(self, rows: Floats) -> Mask:
        """Whether whole rows keep to every `at_least`, `at_most` and `none_of`, in changed and unchanged values."""
        met = np.ones(len(rows), bool)
        for j in self._required:
            met &= self._meets_required(j, rows[:, j])
        for quantity, limit, _ in self._rules:
            if len(rows) and (limit.at_least, limit.at_most) != (None, None):
                met &= limit.within_required_bounds(quantity(rows))
        return met

    def waits(self, rows: Floats) -> Floats:
        """The days until each row's slowest change has come about by itself."""
        days = np.array([limit.wait or 0.0 for limit in self._limits])
        return np.asarray(np.nan_to_num(np.abs(rows - self.start) * days).max(axis=1, initial=0))

    def step(self, j: int) -> float:
        feature = self._schema[j]
        return max(self._limits[j].step or 0, feature.step) if feature.numeric else 1.0

    def snap(self, j: int, codes: ArrayLike) -> Floats:
        return self._schema[j].snap(codes, self.step(j))

    def further(self, rows: Floats) -> Floats:
        """Each change that has a direction, one step further, as far as the feature's range goes."""
        beyond = rows.copy()
        for j in np.flatnonzero(differs(rows, self._point).any(axis=0)).tolist():
            feature, direction = self._schema[j], np.nan_to_num(np.sign(rows[:, j] - self.start[j]))
            if feature.ordered:
                stepped = feature.snap(rows[:, j] + direction * self.step(j))
                inside = (direction != 0) & (stepped >= feature.low) & (stepped <= feature.high)
                beyond[:, j] = np.where(inside, stepped, rows[:, j])
        return beyond

    def changes(self, row: Floats) -> tuple[Change, ...]:
        """What leads from the point to a row, the largest first."""
        schema, point = self._schema, self._point
        moved = sorted(
            np.flatnonzero(differs(row, point)).tolist(), key=lambda j: -schema[j].distance(row[j], point[j])
        )
        return tuple(Change(schema[j].name, schema[j].value(point[j]), schema[j].value(row[j])) for j in moved)

    def _meets_required(self, j: int, codes: Floats) -> Mask:
        feature, limit = self._schema[j], self._limits[j]
        return limit.within_required_bounds(codes) & ~np.isin(codes, [feature.code(level) for level in limit.none_of])

    def interval(self, j: int) -> tuple[float, float]:
        feature, limit, own = self._schema[j], self._limits[j], self.start[j]
        low = np.fmin(feature.low, own) if limit.low is None else limit.low
        high = np.fmax(feature.high, own) if limit.high is None else limit.high
        low = low if limit.at_least is None else max(low, limit.at_least)
        high = high if limit.at_most is None else min(high, limit.at_most)
        return (
            float(np.fmax(low, own) if limit.change == "up" else low),
            float(np.fmin(high, own) if limit.change == "down" else high),
        )


def _coded(limit: Limit, feature: Feature) -> Limit:
    """A date's bounds are given as dates."""
    bounds = {name: getattr(limit, name) for name in ("low", "high", "at_least", "at_most")}
    dated: dict[str, Any] = {
        name: feature.code(one) for name, one in bounds.items() if not isinstance(one, Real | None)
    }
    return replace(limit, **dated) if dated else limit
