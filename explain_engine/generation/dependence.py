"""Dependence curves: the mean score as one feature sweeps its values, over many rows or for the point alone."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np
from numpy.random import Generator as Random
from pydantic import Field

from explain_engine.features.feature import Feature, Floats, differs, roundest
from explain_engine.generation.generator import ANY_SCOPE, Generator, Samples
from explain_engine.needs.design import Design
from explain_engine.needs.options import Options
from explain_engine.results.dependence import Curve, Dependence
from explain_engine.sampling.sampler import Sampler
from explain_engine.scopes.scope import Scope

VARIATION_TO_COVER = 0.8
MOST_VALUES = 16


@dataclass(frozen=True, kw_only=True)
class Sweep(Generator):
    design = Design(format="dependence", delivery="curves", recombines=True, scopes=ANY_SCOPE)

    samples: Samples = 20_000
    individuals: Annotated[int, Field(ge=0, le=200)] = 0
    """How many rows keep a curve of their own, beside the mean."""

    def generate(self, scope: Scope, sampler: Sampler, options: Options, rng: Random) -> Dependence:
        drawn = sampler.draw(scope, 2000 if scope.local else scope.budget.grant(2000, 0.2), rng)
        own = scope.point[None] if scope.local else drawn[:0]
        grids = {j: _grid(scope.schema[j], drawn[:, j], own[:, j]) for j in scope.schema.positions(options.features)}
        points = sum(map(len, grids.values()))
        rows = own if scope.local else drawn[: max(1, scope.budget.grant(self.samples, 0.8) // (points + 1))]
        layers = [own if scope.local else drawn]
        for j, grid in grids.items():
            layers.append(np.tile(rows, (len(grid), 1)))
            layers[-1][:, j] = np.repeat(grid, len(rows))
        toward = scope.box.favourable or scope.outcome
        ends = np.cumsum([len(layer) for layer in layers])[:-1]
        unmoved, *swept = np.split(scope.score(np.vstack(layers), toward), ends)

        lines = {j: scores.reshape(-1, len(rows)) for j, scores in zip(grids, swept, strict=True)}
        means = {j: lines[j].mean(axis=1) for j in grids}
        # The point counts too, since nobody else may have its value.
        variation = {
            j: _variation(scope.schema[j], grids[j], means[j], np.append(drawn[:, j], own[:, j])) for j in grids
        }
        # What features only do together shows in no curve, but is part of the model's variation.
        total = max(sum(variation.values()), float(unmoved.var())) or 1.0
        ranked = [j for j in sorted(grids, key=lambda j: -variation[j]) if variation[j] > 1e-12 * total]
        if self.individuals and not scope.local:
            # Curves that cross can have a flat mean, and showing them is what single curves are for.
            ranked += [j for j in grids if j not in ranked and np.ptp(lines[j], axis=0).any()]
        covered = np.cumsum([variation[j] / total for j in ranked])
        needed = int(np.searchsorted(covered, VARIATION_TO_COVER)) + 1
        shown = ranked if options.max_size is None else ranked[: min(options.max_size, max(needed, options.min_size))]
        curves = tuple(
            Curve(
                scope.schema[j].name,
                tuple(scope.schema[j].value(code) for code in grids[j]),
                tuple(means[j].tolist()),
                variation[j] / total,
                int(np.argmin(differs(grids[j], own[0, j]))) if scope.local else None,
                () if scope.local else tuple(map(tuple, lines[j].T[: self.individuals].tolist())),
            )
            for j in shown
        )
        quality = {
            "variation_covered": sum(curve.share for curve in curves),
            "curves_needed": needed if needed <= len(ranked) else None,
        }
        return Dependence(curves=curves, outcome=toward, scale=scope.box.scale, quality=quality)


def _grid(feature: Feature, drawn: Floats, own: Floats) -> Floats:
    codes, counts = np.unique(drawn, return_counts=True)
    if len(codes) > MOST_VALUES and feature.numeric:
        # Quantiles follow the crowd; those of the distinct values also reach into a thin tail.
        drawn, off_line = feature.on_line(drawn), np.isnan(feature.on_line(codes))
        distinct, shares = codes[~off_line & np.isfinite(codes)], np.linspace(0, 1, MOST_VALUES // 2)
        halfway = (shares[1:] + shares[:-1]) / 2
        marks = np.append(np.quantile(drawn[np.isfinite(drawn)], shares), np.quantile(distinct, halfway))
        slack = (feature.usual_span or np.ptp(distinct)) / 100
        rounded = [roundest(mark - slack, mark + slack) for mark in marks]
        codes = np.append(np.clip(feature.snap(rounded), distinct[0], distinct[-1]), codes[off_line])
    elif len(codes) > MOST_VALUES:
        codes = codes[np.argsort(-counts, kind="stable")[: MOST_VALUES - 1]]
    return np.unique(np.append(codes, own))


def _variation(feature: Feature, grid: Floats, scores: Floats, drawn: Floats) -> float:
    """The variance of the curve, at values as frequent as they are among the samples."""
    at_drawn = scores[np.minimum(np.searchsorted(grid, drawn), len(grid) - 1)]
    known = ~np.isnan(feature.on_line(grid))
    if feature.numeric and known.any():
        at_drawn = np.where(np.isnan(feature.on_line(drawn)), at_drawn, np.interp(drawn, grid[known], scores[known]))
    return float((at_drawn - at_drawn[0]).var())
