"""One linear model, fitted with more weight on the samples near the point."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np
import pandas as pd
from numpy.random import Generator as Random
from pydantic import Field

from explain_engine.feature import Floats, Mask
from explain_engine.generation.generator import Design, Generator, Samples
from explain_engine.generation.linear.neighbourhood import Neighbourhood
from explain_engine.generation.linear.terms import Basis
from explain_engine.needs.options import Options
from explain_engine.results.local_model import LocalModel
from explain_engine.sampling.sampler import Sampler
from explain_engine.scope import Scope

RIDGE = 1e-6
"""Only so that variables that always move together still have one solution."""


@dataclass(frozen=True, eq=False)
class Line:
    basis: Basis
    coefficients: Floats

    def __call__(self, frame: pd.DataFrame) -> Floats:
        return self.coefficients @ self.basis.read(frame)


@dataclass(frozen=True, kw_only=True)
class LinearModel(Generator):
    design = Design(
        format="importance",
        proxy="linear model",
        criteria=("fidelity", "complexity"),
        delivery="the coefficients",
        data=("table", "text"),
    )

    samples: Samples = 5000
    width: Annotated[float, Field(ge=0.05)] = 1.5
    """Of the kernel, where the farthest sample is at distance 1."""
    penalty: Annotated[float, Field(ge=0, le=1)] = 1e-4
    """The lasso's. A feature is dropped if it explains less than about this share of the scores' variance."""
    pieces: Annotated[int, Field(ge=1, le=50)] = 8
    """The most variables that a feature gets. With 1, a number has one slope and a level is kept or not."""

    def generate(self, scope: Scope, sampler: Sampler, options: Options, rng: Random) -> LocalModel:
        near = Neighbourhood(scope, sampler, self.samples, self.pieces, rng)
        distance = scope.schema.distance(near.rows, scope.point)
        closeness = np.exp(-((distance / (distance.max() or 1) / self.width) ** 2))
        root = np.sqrt(closeness[near.fitted])
        values, scores = near.values[:, near.fitted] * root, (near.scores[near.fitted] - near.scores[0]) * root
        gram, moments = values @ values.T + RIDGE * np.eye(len(values)), values @ scores

        kept = self._selected(near.basis, gram, moments, float(scores @ scores))
        # The lasso only selects, as in the original. Its shrinkage would bias the weights.
        solved = np.zeros((len(gram), 1 + len(scope.schema)))
        solved[kept] = np.linalg.solve(gram[np.ix_(kept, kept)], np.column_stack([moments, near.gaps])[kept])
        coefficients = solved[:, 0]
        errors = np.linalg.norm(solved[:, 1:].T @ values * (scores - coefficients @ values), axis=1)
        coefficients[0] += near.scores[0]
        fit = near.fit(coefficients @ near.values[:, near.fresh], closeness[near.fresh])
        return near.explanation(options, Line(near.basis, coefficients), coefficients @ near.gaps, errors, {"fit": fit})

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
