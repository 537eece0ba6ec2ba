"""The samples around a point: some to fit a proxy on, and the rest to measure it."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.random import Generator as Random

from explain_engine.errors import Inapplicable
from explain_engine.features.feature import Floats
from explain_engine.generation.linear.terms import Basis
from explain_engine.generation.reasons import importance
from explain_engine.needs.options import Options
from explain_engine.results.local_model import LocalModel, Proxy
from explain_engine.sampling.sampler import Sampler
from explain_engine.scopes.scope import Scope

FIT_FLOOR = 0.5
"""A line through XOR reaches about 0.4, since most samples are near the point."""
FEWEST_SAMPLES = 10
SAMPLES_A_VARIABLE = 15
STAND_INS = 1000


class Neighbourhood:
    def __init__(self, scope: Scope, sampler: Sampler, samples: int, pieces: int, rng: Random) -> None:
        self._scope = scope
        drawn = sampler.draw(scope, scope.budget.grant(samples) - 1, rng)
        if len(drawn) < FEWEST_SAMPLES - 1:
            raise Inapplicable(f"A linear model needs at least {FEWEST_SAMPLES} samples, and there are {len(drawn)}.")
        self.rows = np.vstack([scope.point, drawn])
        """The point comes first."""
        self.scores = scope.score(self.rows, scope.outcome)
        self.fitted, self.fresh = slice(len(self.rows) * 4 // 5), slice(len(self.rows) * 4 // 5, None)
        affordable = len(self.rows) // (SAMPLES_A_VARIABLE * len(scope.schema))
        self.basis = Basis(scope, drawn, int(np.clip(affordable, 1, pieces)))
        self.values = self.basis.values(self.rows)
        self.gaps = self.basis.by_feature(-self.basis.values(sampler.stand_ins(scope, STAND_INS, rng)).mean(axis=1))
        """Turns coefficients into weights: the score that is lost, on average, when a feature's value is hidden."""

    def fit(self, predicted: Floats, closeness: Floats | None = None, targets: Floats | None = None) -> float:
        """R² on the fresh samples, given a prediction and a weight for each. The targets are by default the scores."""
        scores = (self.scores if targets is None else targets)[self.fresh]
        spread = np.average((scores - np.average(scores, weights=closeness)) ** 2, weights=closeness)
        error = np.average((scores - predicted) ** 2, weights=closeness)
        tiny = 1e-18 * max(float(np.mean(scores**2)), 1e-6)
        return float(1 - error / spread if spread > tiny else error <= 1e6 * tiny)

    def explanation(
        self, options: Options, proxy: Proxy, weights: Floats, errors: Floats, quality: Mapping[str, Any]
    ) -> LocalModel:
        told = importance(self._scope, options, weights, errors, {**quality, "samples": len(self.rows)})
        model = LocalModel(**vars(told), proxy=proxy)
        if quality["fit"] >= FIT_FLOOR:
            return model
        note = f"A linear model fits too poorly here (R² {quality['fit']:.2f}) for its weights to be given as reasons."
        return replace(
            model, contributions=(), left_out=(), spans=(), withheld=told.contributions, notes={"rough": note}
        )
