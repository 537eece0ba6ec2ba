"""One linear model, fitted with more weight on the samples near the point."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np
from numpy.random import Generator as Random
from pydantic import Field

from explain_engine.features.feature import Floats, Mask
from explain_engine.generation.generator import Generator, Samples
from explain_engine.generation.linear.neighbourhood import Neighbourhood
from explain_engine.generation.linear.terms import Basis, LinearProxy, Pieces
from explain_engine.needs.design import Design
from explain_engine.needs.options import Options
from explain_engine.results.local_model import LocalModel
from explain_engine.sampling.sampler import Sampler
from explain_engine.scopes.scope import Scope

RIDGE = 1e-6
"""Only so that variables that always move together still have one solution."""
CERTAIN = 1e-6
WORTH_A_CURVE = 0.02
"""In R² on fresh samples."""


@dataclass(frozen=True, eq=False)
class Line(LinearProxy):
    coefficients: Floats
    log_odds: bool

    def predict(self, values: Floats) -> Floats:
        return _probability(self.coefficients @ values) if self.log_odds else self.coefficients @ values


@dataclass(frozen=True, kw_only=True)
class LinearModel(Generator):
    design = Design(
        format="importance",
        proxy="linear model",
        criteria=("fidelity", "complexity"),
        delivery="the coefficients",
        data=("table", "text"),
    )

    samples: Samples = 2500
    width: Annotated[float, Field(ge=0.05)] = 2.5
    """Of the kernel, where the farthest sample is at distance 1."""
    penalty: Annotated[float, Field(ge=0, le=1)] = 1e-4
    """The lasso's. A feature is dropped if it explains less than about this share of the scores' variance."""
    pieces: Pieces = 8

    def generate(self, scope: Scope, sampler: Sampler, options: Options, rng: Random) -> LocalModel:
        near = Neighbourhood(scope, sampler, self.samples, self.pieces, rng)
        distance = scope.schema.distance(near.rows, scope.point)
        closeness = np.exp(-((distance / (distance.max() or 1) / self.width) ** 2))
        root = np.sqrt(closeness[near.fitted])
        values = near.values[:, near.fitted] * root
        gram = values @ values.T + RIDGE * np.eye(len(values))
        log_odds = scope.box.scale == "probability" and _fits_log_odds(near, values, gram, closeness)
        targets = _log_odds(near.scores) if log_odds else near.scores
        centred = (targets[near.fitted] - targets[0]) * root
        moments = values @ centred

        kept = self._selected(near.basis, gram, moments, float(centred @ centred))
        # The lasso only selects, as in the original. Its shrinkage would bias the weights.
        solved = np.zeros((len(gram), 1 + len(scope.schema)))
        solved[kept] = np.linalg.solve(gram[np.ix_(kept, kept)], np.column_stack([moments, near.gaps])[kept])
        coefficients = solved[:, 0]
        errors = np.linalg.norm(solved[:, 1:].T @ values * (centred - coefficients @ values), axis=1)
        coefficients[0] += targets[0]
        line = Line(near.basis, coefficients, log_odds)
        predicted = line.predict(near.values)
        # The mean slope of the logistic curve turns a weight in log-odds into one in probability.
        slope = np.average(predicted * (1 - predicted), weights=closeness) if log_odds else 1.0
        quality = {"fit": near.fit(predicted[near.fresh], closeness[near.fresh]), "log_odds": log_odds}
        return near.explanation(options, line, slope * coefficients @ near.gaps, slope * errors, quality)

    def _selected(self, basis: Basis, gram: Floats, moments: Floats, squares: float) -> Mask:
        """The variables of the features that a lasso keeps, when each feature's fitted part is one variable."""
        # scikit-learn takes a second to import, which other methods should not pay for.
        from sklearn.linear_model import lars_path_gram

        parts = basis.by_feature(np.asarray(np.linalg.solve(gram, moments), float))
        centred = gram - np.outer(gram[0], gram[0]) / gram[0, 0]
        variance = squares - moments[0] ** 2 / gram[0, 0]
        if variance <= 0:
            return np.asarray(basis.owners < 0)
        products = parts.T @ centred @ parts / variance
        toward = parts.T @ (moments - gram[0] * moments[0] / gram[0, 0]) / variance
        live = np.flatnonzero(products.diagonal() > self.penalty * 1e-3 + 1e-14)
        if len(live) and self.penalty:
            _, active, _ = lars_path_gram(
                toward[live],
                products[np.ix_(live, live)],
                n_samples=1,
                max_iter=4 * len(live),
                alpha_min=self.penalty,
                method="lasso",
                return_path=False,
            )
            live = live[active]
        return np.isin(basis.owners, [-1, *live])


def _fits_log_odds(near: Neighbourhood, values: Floats, gram: Floats, closeness: Floats) -> bool:
    """A confident model's probabilities are flat near 0 and 1, where its log-odds may still be nearly linear."""
    odds = _log_odds(near.scores)
    targets = np.column_stack([near.scores, odds])[near.fitted] * np.sqrt(closeness[near.fitted, None])
    plain, logistic = np.linalg.solve(gram, values @ targets).T @ near.values[:, near.fresh]
    weights = closeness[near.fresh]
    # The logistic curve could also hide a poor line, so the line must be the better on both scales.
    fit = min(near.fit(_probability(logistic), weights), near.fit(logistic, weights, odds))
    return fit > near.fit(plain, weights) + WORTH_A_CURVE


def _log_odds(probabilities: Floats) -> Floats:
    inside = np.clip(probabilities, CERTAIN, 1 - CERTAIN)
    return np.asarray(np.log(inside / (1 - inside)))


def _probability(log_odds: Floats) -> Floats:
    return np.asarray((1 + np.tanh(log_odds / 2)) / 2)
