"""Shapley values, from one game a background row, played by the features in which it differs from the point."""

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator as Random
from numpy.typing import NDArray
from pydantic import PositiveInt
from scipy.special import comb

from explain_engine.feature import Floats, Mask, differs
from explain_engine.generation.reasons import importance
from explain_engine.needs.options import Options
from explain_engine.results.importance import Importance
from explain_engine.sampling.sampler import Sampler
from explain_engine.scope import Scope


@dataclass(frozen=True)
class ShapleyValues:
    samples: PositiveInt = 40_000
    background_rows: PositiveInt | None = None
    """By default, as many as the samples allow, up to 1,000."""

    def generate(self, scope: Scope, sampler: Sampler, options: Options, rng: Random) -> Importance:
        count = self.background_rows or min(1000, max(2, self.samples // (2 * len(scope.schema))))
        background = sampler.draw(scope, count, rng)
        players = differs(background, scope.point)
        if np.exp2(players.sum(axis=1)).sum() <= self.samples:
            games = _enumerate(scope, background, players)
        else:
            games = _walk(scope, background, players, max(1, self.samples // (2 * int(players.sum()))), rng)
        errors = games.std(axis=0) / np.sqrt(max(1, len(games) - 1))
        return importance(scope, options, games.mean(axis=0), errors, {"background_rows": len(background)})


def _payoffs(scope: Scope, background: Floats, game: NDArray[np.intp], coalitions: Mask) -> Floats:
    """The score of each game's background row, given the point's values for the coalition."""
    return scope.score(np.where(coalitions, scope.point, background[game]), scope.outcome)


def _enumerate(scope: Scope, background: Floats, players: Mask) -> Floats:
    """Exactly, by Shapley's formula over every coalition."""
    sizes = players.sum(axis=1)
    game = np.repeat(np.arange(len(players)), 2**sizes)
    numbers = np.concatenate([np.arange(2**size) for size in sizes])
    seats = np.maximum(np.cumsum(players, axis=1) - 1, 0)
    coalitions = players[game] & ((numbers[:, None] >> seats[game]) & 1).astype(bool)
    n, inside = sizes[game, None], coalitions.sum(axis=1, keepdims=True)
    with np.errstate(divide="ignore"):
        weights = np.where(coalitions, 1 / (n * comb(n - 1, inside - 1)), -1 / (n * comb(n - 1, inside)))
    values = np.zeros(players.shape)
    np.add.at(
        values, game, np.where(players[game], weights, 0) * _payoffs(scope, background, game, coalitions)[:, None]
    )
    return values


def _walk(scope: Scope, background: Floats, players: Mask, repeats: int, rng: Random) -> Floats:
    """From random orders of the players, each also taken backwards, which is exact for pairwise interactions."""
    game = np.repeat(np.arange(len(players)), repeats)
    playing = players[game]
    turns = np.argsort(np.argsort(rng.random(playing.shape) + ~playing, axis=1), axis=1)
    walk, step = np.nonzero(np.arange(players.shape[1] + 1) <= playing.sum(axis=1, keepdims=True))
    joined = turns[walk] < step[:, None]
    forward, backward = np.split(_payoffs(scope, background, np.tile(game[walk], 2), np.vstack([joined, ~joined])), 2)
    path = np.zeros((len(game), players.shape[1] + 1))
    path[walk, step] = (forward - backward) / 2
    values = np.where(playing, np.take_along_axis(np.diff(path, axis=1), turns, axis=1), 0)
    return np.asarray(values.reshape(len(players), repeats, -1).mean(axis=1))
