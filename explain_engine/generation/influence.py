"""A global importance: how far the score moves, on average, when a feature takes another sample's value."""

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator as Random
from pydantic import PositiveInt

from explain_engine.generation.reasons import importance
from explain_engine.needs.options import Options
from explain_engine.results.importance import Importance
from explain_engine.sampling.sampler import Sampler
from explain_engine.scope import Scope


@dataclass(frozen=True)
class Permutation:
    samples: PositiveInt = 20_000

    def generate(self, scope: Scope, sampler: Sampler, options: Options, rng: Random) -> Importance:
        width = len(scope.schema)
        rows = sampler.draw(scope, max(2, self.samples // (width + 1)), rng)
        # The last layer swaps nothing.
        swapped = np.where(np.eye(width + 1, width, dtype=bool)[:, None], np.roll(rows, 1, axis=0), rows)
        scores = scope.score(swapped.reshape(-1, width), scope.outcome).reshape(width + 1, -1)
        moves = np.abs(scores[:-1] - scores[-1])
        errors = moves.std(axis=1) / np.sqrt(len(rows))
        return importance(scope, options, moves.mean(axis=1), errors, {"background_rows": len(rows)})
