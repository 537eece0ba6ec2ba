"""A mixture of linear models, fitted by expectation and maximisation. The point's component is the explanation."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np
from numpy.random import Generator as Random
from pydantic import Field

from explain_engine.features.feature import Floats
from explain_engine.generation.generator import Generator, Samples
from explain_engine.generation.linear.neighbourhood import Neighbourhood
from explain_engine.generation.linear.terms import LinearProxy, Pieces
from explain_engine.generation.linear.weighted import RIDGE
from explain_engine.needs.design import Design
from explain_engine.needs.options import Options
from explain_engine.results.local_model import LocalModel
from explain_engine.sampling.sampler import Sampler
from explain_engine.scopes.scope import Scope

ROUNDS = 20
SETTLED = 5e-3
"""The gain in log-likelihood a sample below which fitting stops."""
FUSING_ROUNDS = 12
FEWEST_SAMPLES_A_VARIABLE = 10
WORTH_A_COMPONENT = 0.02
"""In R² on fresh samples."""
FLAT = 0.2
"""Of the scores' standard deviation. A component that moves less says nothing about any feature."""
LEAST_NOISE = 1e-4


@dataclass(frozen=True, eq=False)
class Mixture(LinearProxy):
    lines: Floats
    """By component and variable."""
    gate: Floats
    """Likewise. A row goes to the component for which this gives the most."""

    def predict(self, values: Floats) -> Floats:
        return np.asarray((self.lines @ values)[(self.gate @ values).argmax(axis=0), np.arange(values.shape[1])])


@dataclass(frozen=True, kw_only=True)
class LinearMixture(Generator):
    design = Design(
        format="importance",
        proxy="mixture of linear models",
        criteria=("fidelity", "fused lasso"),
        delivery="the coefficients of the point's component",
        data=("table", "text"),
    )

    samples: Samples = 3500
    components: Annotated[int, Field(ge=1, le=8)] = 3
    """At most. One is added only while that fits fresh samples better."""
    fusion: Annotated[float, Field(ge=0, le=10)] = 0.0
    """The penalty on differences between the weights of neighbouring features, in standard deviations of the score."""
    pieces: Pieces = 3

    def generate(self, scope: Scope, sampler: Sampler, options: Options, rng: Random) -> LocalModel:
        near = Neighbourhood(scope, sampler, self.samples, self.pieces, rng)
        fitting = Fitting(near, self.fusion * np.diff(near.gaps[:, scope.schema.positions(None)], axis=1))
        shares = np.ones((1, len(fitting.scores)))
        mixture = fitting.mixture(shares)
        fit = near.fit(mixture.predict(near.values[:, near.fresh]))
        for count in range(2, min(self.components, fitting.most_components) + 1):
            if fit > 1 - WORTH_A_COMPONENT:
                break
            rival_shares = fitting.shares(count, mixture)
            rival = fitting.mixture(rival_shares)
            rival_fit = near.fit(rival.predict(near.values[:, near.fresh]))
            if rival_fit < fit + WORTH_A_COMPONENT or fitting.is_flat(rival, rival_shares):
                break
            mixture, shares, fit = rival, rival_shares, rival_fit
        own = int(shares[:, 0].argmax())
        quality = {"fit": fit, "components": len(shares), "share_of_samples": float(shares[own].mean())}
        errors = fitting.errors(mixture.lines[own], shares[own])
        return near.explanation(options, mixture, mixture.lines[own] @ near.gaps, errors, quality)


class Fitting:
    """Shares are by component and sample: how far each sample belongs to each component."""

    def __init__(self, near: Neighbourhood, steps: Floats) -> None:
        self._near, self._steps = near, steps
        self._values, self.scores = np.ascontiguousarray(near.values[:, near.fitted]), near.scores[near.fitted]
        self._spread = float(self.scores.std())
        self._ridge = RIDGE * np.eye(len(self._values))
        self._gram = self._values @ self._values.T + self._ridge
        varies = self._spread > 0 and len(self._values) > 1
        self.most_components = len(self.scores) // (FEWEST_SAMPLES_A_VARIABLE * len(self._values)) if varies else 1

    def shares(self, count: int, last: Mixture) -> Floats:
        """The new component starts along the variable that says most about where the last mixture errs."""
        errors = np.abs(self.scores - last.predict(self._values))
        centred = self._values[1:] - self._values[1:].mean(axis=1, keepdims=True)
        worst = centred[np.argmax(np.abs(centred @ errors) / (np.linalg.norm(centred, axis=1) + RIDGE))]
        homes = np.where(worst * (worst @ errors) > 0, count - 1, (last.gate @ self._values).argmax(axis=0))
        shares = (homes == np.arange(count)[:, None]) * 0.97 + 0.03 / count
        likelihood = -np.inf
        for _ in range(ROUNDS):
            lines = self._lines(shares)
            squares = (self.scores - lines @ self._values) ** 2
            noise = max(float((shares * squares).sum()) / len(self.scores), LEAST_NOISE * self._spread**2)
            least = squares.min(axis=0)
            shares = np.exp((least - squares) / (2 * noise)) * (shares.mean(axis=1, keepdims=True) + RIDGE)
            total = shares.sum(axis=0)
            shares /= total
            likelihood, before = np.mean(np.log(total) - least / (2 * noise)) - np.log(noise) / 2, likelihood
            if likelihood - before < SETTLED:
                break
        return np.asarray(shares)

    def mixture(self, shares: Floats) -> Mixture:
        # A mixture cannot predict a row without its score. A linear gate lets it, so that its fit can be measured.
        gate = np.asarray(np.linalg.solve(self._gram, self._values @ shares.T).T, float)
        fuses = self._spread and self._steps.any()
        return Mixture(
            self._near.basis, np.array(list(map(self._fused, shares))) if fuses else self._lines(shares), gate
        )

    def is_flat(self, mixture: Mixture, shares: Floats) -> bool:
        """A model with two plateaus is fitted perfectly by two constants."""
        own = int(shares[:, 0].argmax())
        predicted = mixture.lines[own] @ self._values
        mean = np.average(predicted, weights=shares[own])
        return bool(np.average((predicted - mean) ** 2, weights=shares[own]) < (FLAT * self._spread) ** 2)

    def errors(self, line: Floats, share: Floats) -> Floats:
        pulls = np.linalg.solve(self._equations(share)[0], self._near.gaps).T @ self._values
        return np.asarray(np.linalg.norm(pulls * (share * (self.scores - line @ self._values)), axis=1))

    def _equations(self, share: Floats) -> tuple[Floats, Floats]:
        # A matrix times its own transpose takes half the time of any other product.
        scaled = self._values * np.sqrt(share)
        return scaled @ scaled.T + self._ridge, self._values @ (share * self.scores)

    def _lines(self, shares: Floats) -> Floats:
        """The shares add up to 1, so the first component's matrix is what the others leave of the whole."""
        others = [self._equations(share)[0] for share in shares[1:]]
        grams = np.array([self._gram - sum(gram - self._ridge for gram in others), *others])
        return np.asarray(np.linalg.solve(grams, ((shares * self.scores) @ self._values.T)[..., None])[..., 0], float)

    def _fused(self, share: Floats) -> Floats:
        """The fused lasso, by reweighting: near the last solution, |d| is d² / |d|."""
        gram, moments = self._equations(share)
        line = np.linalg.solve(gram, moments)
        for _ in range(FUSING_ROUNDS):
            sizes = np.abs(line @ self._steps) + 1e-9 * self._spread
            penalty = (self._steps / sizes) @ self._steps.T * self._spread * share.sum()
            line = np.linalg.solve(gram + penalty, moments)
        return np.asarray(line)
