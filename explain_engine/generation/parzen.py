"""The slope, at the point, of a Parzen window's estimate that a row gets the point's outcome."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np
from numpy.random import Generator as Random
from pydantic import Field

from explain_engine.features.feature import Feature, Floats, Mask, differs
from explain_engine.generation.fidelity import agreement_of, caveats
from explain_engine.generation.generator import Generator, Samples
from explain_engine.needs.design import Design
from explain_engine.needs.options import Options
from explain_engine.results.gradient import Gradient, Slope
from explain_engine.sampling.sampler import Sampler
from explain_engine.scopes.scope import Scope

WIDTHS = (2.0, 1.4, 1.0, 0.7, 0.5, 0.35, 0.25)
ROWS_TO_CHOOSE_BY = 150
MOST_LEVELS = 20
REACHES = (0.25, 0.5, 1.0, 2.0)
"""In standard deviations."""
LEVEL_APART = 0.5**0.5
"""With this for a level's own coordinate, two levels are one standard deviation apart."""


@dataclass(frozen=True, kw_only=True)
class ParzenGradient(Generator):
    design = Design(format="gradient", proxy="Parzen window", criteria=("fidelity",), delivery="its derivative")

    samples: Samples = 2000
    width: Annotated[float, Field(gt=0)] | None = None
    """In standard deviations. By default, the one that mimics the model best."""

    def generate(self, scope: Scope, sampler: Sampler, options: Options, rng: Random) -> Gradient:
        drawn = sampler.draw(scope, scope.budget.grant(self.samples), rng)
        # The point's own row would fill the window, and leave it flat.
        own = np.flatnonzero(~differs(drawn, scope.point).any(axis=1))[: len(drawn) > 1]
        drawn = np.delete(drawn, own, axis=0)
        same = scope.shares_outcome(drawn)
        columns = np.vstack([scope.point, drawn]).T.copy()
        axes = [Axes(feature, codes) for feature, codes in zip(scope.schema, columns, strict=True)]
        places = np.vstack([one.coordinates for one in axes])
        offsets = (places[:, 1:] - places[:, :1]).T
        width, mimicked = self._window(offsets.astype(np.float32), same)

        squares = np.einsum("ij,ij->i", offsets, offsets)
        kernel = np.exp((squares.min() - squares) / (2 * width**2))
        kernel /= kernel.sum()
        # The derivative of the kernel-weighted mean of `same`, which Baehrens and others give as their Definition 3.
        gradient = (kernel * (same - kernel @ same)) @ offsets / width**2
        parts = np.split(gradient, np.cumsum([len(one.coordinates) for one in axes])[:-1])
        slopes = [slope for j in scope.schema.positions(options.features) if (slope := axes[j].slope(parts[j]))]
        slopes = sorted(slopes if same.any() and not same.all() else [], key=lambda slope: -abs(slope.weight))
        quality = {**agreement_of(mimicked, same[: len(mimicked)]), "width": width}
        notes = caveats("Parzen window", quality["fidelity"], quality["baseline"])
        if slopes and _contradicts(scope, slopes[0], drawn):
            notes["rough"] = f"The model itself leans the other way along {slopes[0].feature}. Too few rows lie nearby."
        return Gradient(slopes=tuple(slopes[: options.max_size]), outcome=scope.outcome, quality=quality, notes=notes)

    def _window(self, places: Floats, same: Mask) -> tuple[float, Mask]:
        """The width, and how it decides some of the rows when each is left out of the window."""
        lengths = np.einsum("ij,ij->i", places, places)
        squares = lengths - 2 * places[:ROWS_TO_CHOOSE_BY] @ places.T
        np.fill_diagonal(squares, squares.max() + 1e4)
        squares -= squares.min(axis=1, keepdims=True)
        votes, kernel = np.column_stack([same, np.ones(len(same))]).astype(np.float32), np.empty_like(squares)
        shares = {}
        for width in (self.width,) if self.width else WIDTHS:
            # Numbers too small for a float's full precision would make the sum many times slower.
            np.maximum(np.multiply(squares, -0.5 / width**2, out=kernel), -60, out=kernel)
            shares[width] = np.divide(*(np.exp(kernel, out=kernel) @ votes).T)
        # Counting wrong decisions often favours a window so narrow that it holds one row, and has no slope.
        best = min(shares, key=lambda width: np.square(shares[width] - same[: len(squares)]).sum())
        return best, shares[best] > 0.5


def _contradicts(scope: Scope, slope: Slope, drawn: Floats) -> bool:
    """Whether the model's own answers, to either side of the point, give the slope the other sign."""
    j = scope.schema.position(slope.feature)
    if slope.per_unit is None or not scope.budget.allows(2 * len(REACHES)):
        return False
    feature, rows = scope.schema[j], np.tile(scope.point, (2 * len(REACHES), 1))
    moves = np.nanstd(feature.on_line(drawn[:, j])) * np.outer([1, -1], REACHES).ravel()
    rows[:, j] = np.clip(feature.snap(rows[:, j] + moves), feature.low, feature.high)
    above, below = np.split(scope.promise(rows, scope.outcome), 2)
    return bool((above - below).sum() * slope.weight < 0)


class Axes:
    """A feature's coordinates in the window's space, by axis and row. The first row is the point."""

    def __init__(self, feature: Feature, codes: Floats) -> None:
        self._feature, self._own = feature, feature.value(codes[0])
        self._codes = codes = feature.on_line(codes)
        known = np.isfinite(codes)
        if feature.ordered:
            self._spread = float(codes[known].std()) if known.any() and np.ptp(codes[known]) else 0.0
            along = np.where(known, codes - codes[known].mean(), 0) / self._spread if self._spread else known * 0.0
            self.coordinates = along[None] if known.all() else np.vstack([along, ~known])
        else:
            levels, counts = np.unique(codes[differs(codes, codes[0])], return_counts=True)
            self._levels = np.append(codes[0], levels[np.argsort(-counts, kind="stable")[:MOST_LEVELS]])
            self.coordinates = ~differs(codes, self._levels[:, None]) * LEVEL_APART

    def slope(self, gradient: Floats) -> Slope | None:
        """None for a feature that does not vary."""
        name, known = self._feature.name, self._codes[np.isfinite(self._codes)]
        own = self._own
        if self._feature.ordered and len(known) and not np.isfinite(self._codes[0]):
            return Slope(name, -float(gradient[1]), toward=self._feature.value(np.sort(known)[len(known) // 2]))
        if self._feature.ordered:
            return (
                Slope(name, float(gradient[0]), float(gradient[0] / self._spread), value=own) if self._spread else None
            )
        if len(gradient) == 1:
            return None
        moves = (gradient[1:] - gradient[0]) * LEVEL_APART
        return Slope(name, float(moves.min()), toward=self._feature.value(self._levels[1 + moves.argmin()]), value=own)
