"""Shapley values, from one game a background row, played by the features in which it differs from the point."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np
from numpy.random import Generator as Random
from pydantic import Field

from explain_engine.features.feature import Floats, differs
from explain_engine.generation.generator import Generator, Samples
from explain_engine.generation.reasons import importance
from explain_engine.needs.design import Design
from explain_engine.needs.options import Options
from explain_engine.results.importance import Importance
from explain_engine.sampling.coalitions import plan
from explain_engine.sampling.sampler import Sampler
from explain_engine.scopes.scope import Scope

SAMPLES = 14_500
SAMPLES_FOR_A_POPULATION = 24_000
FEWEST_GAMES = 6
"""A sampling error is measured from the spread among games, so a lone background row is played several times."""


@dataclass(frozen=True, kw_only=True)
class ShapleyValues(Generator):
    design = Design(format="importance", delivery="Shapley's weighted sums", recombines=True, data=("table", "text"))

    samples: Samples | None = None
    """By default 14,500, or for a large background 24,000."""
    background_rows: Annotated[int, Field(ge=1, le=10_000)] = 1000
    """At most. Fewer are used if the samples would not give each of them one order of the features, both ways."""

    def generate(self, scope: Scope, sampler: Sampler, options: Options, rng: Random) -> Importance:
        background = sampler.stand_ins(scope, self.background_rows, rng)
        wanted = self.samples or (SAMPLES if len(background) <= 100 else SAMPLES_FOR_A_POPULATION)
        samples = scope.budget.grant(wanted)
        sizes = differs(background, scope.point).sum(axis=1)
        # A little over the samples is better than a background that is nearly, but not quite, the population.
        room = min(1.1 * samples, scope.budget.left)
        affordable = max(2, int(np.searchsorted(np.cumsum(np.maximum(2 * sizes - 1, 1)), room)))
        background, sizes = background[:affordable], sizes[:affordable]
        exact = not sizes.any() or np.exp2(np.minimum(sizes, 60)).sum() <= samples
        repeats = (
            1 if exact else min(-(-FEWEST_GAMES // len(background)), max(1, scope.budget.left // (2 * sizes.sum())))
        )
        games = _play(scope, np.repeat(background, repeats, axis=0), samples, rng)
        errors = games.std(axis=0) / np.sqrt(max(1, len(games) - 1))
        return importance(scope, options, games.mean(axis=0), errors, {"background_rows": len(background)})


def _play(scope: Scope, background: Floats, samples: int, rng: Random) -> Floats:
    """Each game's values. Games of one size share a plan, but seat their players at random, so errors cancel."""
    players = differs(background, scope.point)
    sizes = players.sum(axis=1)
    each = _fair_share(np.exp2(np.minimum(sizes, 60)), samples - 1)
    seats = np.argsort(np.argsort(rng.random(players.shape) + ~players, axis=1), axis=1)
    tables = [(np.flatnonzero(sizes == size), plan(int(size), each, rng)) for size in np.unique(sizes[sizes > 0])]
    blocks = [scope.point[None]]
    for games, (coalitions, _) in tables:
        seated = np.pad(coalitions, ((0, 0), (0, players.shape[1] - coalitions.shape[1])))[:, seats[games]]
        blocks.append(np.where(seated, scope.point, background[games]).reshape(-1, players.shape[1]))
    scores = scope.score(np.vstack(blocks), scope.outcome)
    own, *payoffs = np.split(scores, np.cumsum([len(block) for block in blocks])[:-1])

    values = np.zeros(players.shape)
    for (games, (_, solver)), payoff in zip(tables, payoffs, strict=True):
        # The coalition of everyone is the point itself, so its payoff is 0 on this scale.
        values[games, : len(solver)] = (solver @ (payoff.reshape(-1, len(games)) - own)).T
    return np.take_along_axis(values, seats, axis=1)


def _fair_share(needs: Floats, total: int) -> int:
    """The most that any one game gets, when small games take only what they need."""
    needs = np.sort(needs)
    shares = (total - (np.cumsum(needs) - needs)) / np.arange(len(needs), 0, -1)
    short = np.flatnonzero(shares < needs)
    return int(shares[short[0]] if len(short) else needs[-1])
