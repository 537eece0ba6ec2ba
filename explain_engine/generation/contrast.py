"""One point against another: a single Shapley game, played by the features in which they differ."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.random import Generator as Random

from explain_engine.features.feature import differs
from explain_engine.features.values import native
from explain_engine.generation.shapley import ShapleyValues
from explain_engine.needs.options import Options
from explain_engine.results.contrast import Contrast
from explain_engine.sampling.sampler import Sampler
from explain_engine.sampling.selection import GivenRows
from explain_engine.scopes.scope import Scope


@dataclass(frozen=True, kw_only=True)
class Difference(ShapleyValues):
    def objection(self, sampler: Sampler) -> str | None:
        if isinstance(sampler, GivenRows) and len(sampler.frame) == 1:
            return None
        return "A contrast needs exactly one other point, as `other`"

    def generate(self, scope: Scope, sampler: Sampler, options: Options, rng: Random) -> Contrast:
        other = sampler.stand_ins(scope, 1, rng)
        decided = scope.decide(other)
        apart = [j for j in scope.schema.positions(options.features) if differs(other[0, j], scope.point[j])]
        told = super().generate(scope, sampler, replace(options, features=[scope.schema[j].name for j in apart]), rng)
        notes = {"same_outcome": "Both points get the same outcome."} if np.all(scope.outcome.met(decided)) else {}
        return Contrast(**vars(replace(told, notes=notes)), other_decision=native(decided[0]))
