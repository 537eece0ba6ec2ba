"""Importances from how far the score moves when one value gives way."""

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator as Random

from explain_engine.features.feature import Floats
from explain_engine.generation.generator import MANY_ROWS, Generator, Samples
from explain_engine.generation.reasons import importance
from explain_engine.needs.design import Design
from explain_engine.needs.options import Options
from explain_engine.results.importance import Importance
from explain_engine.sampling.sampler import Sampler
from explain_engine.scopes.scope import Scope
from explain_engine.text.schema import ABSENT, PRESENT

MOST_STAND_INS = 1000


@dataclass(frozen=True, kw_only=True)
class Permutation(Generator):
    """The mean size of the move, whichever way it goes."""

    design = Design(format="importance", delivery="mean absolute changes", recombines=True, scopes=MANY_ROWS)

    samples: Samples = 20_000

    def generate(self, scope: Scope, sampler: Sampler, options: Options, rng: Random) -> Importance:
        rows = sampler.draw(scope, max(2, scope.budget.grant(self.samples) // (len(scope.schema) + 1)), rng)
        moves = np.abs(_drops(scope, rows, np.roll(rows, 1, axis=0), scope.schema.positions(None)))
        return _averaged(scope, options, moves)


@dataclass(frozen=True, kw_only=True)
class Intervention(Generator):
    """The score of the point, or of a group's members, less what it would be without knowing one feature."""

    design = Design(
        format="importance",
        delivery="mean differences",
        recombines=True,
        scopes=("point", "group"),
        data=("table", "text"),
    )

    samples: Samples = 20_000

    def generate(self, scope: Scope, sampler: Sampler, options: Options, rng: Random) -> Importance:
        used = scope.schema.positions(options.features)
        count = max(2, scope.budget.grant(self.samples) // (len(used) + 1))
        donors = sampler.stand_ins(scope, min(count, MOST_STAND_INS) if scope.local else count, rng)
        if not scope.local:
            # Whole rounds, so that every member counts the same.
            rounds = min(count // len(scope.subjects), len(donors))
            donors = np.resize(donors, (rounds * len(scope.subjects) or count, donors.shape[1]))
        rows = np.resize(rng.permutation(scope.subjects), donors.shape)
        return _averaged(scope, options, _drops(scope, rows, donors, used))


@dataclass(frozen=True, kw_only=True)
class Occlusion(Generator):
    """What a word adds to the score of the average text, which is nothing where a text lacks it."""

    design = Design(format="importance", delivery="mean differences", recombines=True, scopes=MANY_ROWS, data=("text",))

    samples: Samples = 20_000

    def generate(self, scope: Scope, sampler: Sampler, options: Options, rng: Random) -> Importance:
        samples = scope.budget.grant(self.samples)
        rows = sampler.draw(scope, samples, rng)
        rows = rows[: max(1, np.searchsorted(np.cumsum((rows[:, :-1] == PRESENT).sum(axis=1) + 1), samples))]
        text, word = np.nonzero(rows[:, :-1] == PRESENT)
        shortened = rows[text]
        shortened[np.arange(len(text)), word] = ABSENT
        whole, without = np.split(scope.score(np.vstack([rows, shortened]), scope.outcome), [len(rows)])
        drops = np.zeros(rows.shape)
        drops[text, word] = whole[text] - without
        return _averaged(scope, options, drops)


def _drops(scope: Scope, rows: Floats, donors: Floats, used: list[int]) -> Floats:
    """By row and feature, the score that is lost when the value is the donor's."""
    layers = np.tile(rows, (len(used) + 1, 1, 1))
    for at, j in enumerate(used):
        layers[at, :, j] = donors[:, j]
    scores = scope.score(layers.reshape(-1, rows.shape[1]), scope.outcome).reshape(len(layers), -1)
    drops = np.zeros(rows.shape)
    drops[:, used] = (scores[-1] - scores[:-1]).T
    return drops


def _averaged(scope: Scope, options: Options, moves: Floats) -> Importance:
    errors = moves.std(axis=0) / np.sqrt(len(moves))
    return importance(scope, options, moves.mean(axis=0), errors, {"background_rows": len(moves)})
