"""Which coalitions of a game to ask about, and how their payoffs give Shapley values."""

from itertools import combinations
from math import comb

import numpy as np
from numpy.random import Generator as Random

from explain_engine.features.feature import Floats, Mask

REGRESSION_FROM = 5
"""Coalitions a player. With fewer, walking through the players is the more accurate."""


def plan(players: int, most: int, rng: Random) -> tuple[Mask, Floats]:
    """Coalitions, and the matrix that turns their payoffs, less the payoff of everyone together, into the values.

    Every coalition comes with its complement, which makes the values exact for interactions of two players.
    """
    if most >= min(2**players, REGRESSION_FROM * players) and players > 1:
        return _regression(players, most, rng)
    return _walks(players, max(1, most // (2 * players)), rng)


def _walks(players: int, count: int, rng: Random) -> tuple[Mask, Floats]:
    """The players join one by one, in some orders and in their reverses."""
    turns = rng.permuted(np.tile(np.arange(players), (count, 1)), axis=1)
    turns = np.vstack([turns, players - 1 - turns])[:, None]
    joined = np.arange(1, players)[:, None]
    coalitions = (turns < joined).reshape(-1, players)
    gains = ((turns == joined - 1).astype(float) - (turns == joined)).reshape(-1, players)
    from_nobody = -(turns == 0).sum(axis=0)
    return np.vstack([np.zeros(players, bool), coalitions]), np.vstack([from_nobody, gains]).T / (2 * count)


def _regression(players: int, most: int, rng: Random) -> tuple[Mask, Floats]:
    """Least squares under Shapley's kernel, on coalitions drawn without replacement. With all of them it is exact."""
    pairs, blocks, weights = (most - 1) // 2, [], []
    sizes = range(1, players // 2 + 1)
    # A size stands for its complement too, except for the middle one.
    masses = [(1 if 2 * size == players else 2) / (size * (players - size)) for size in sizes]
    for at, size in enumerate(sizes):
        available = comb(players, size) // (2 if 2 * size == players else 1)
        fair = round(pairs * masses[at] ** 0.5 / sum(mass**0.5 for mass in masses[at:]))
        count = available if size == 1 or most >= 2**players else min(available, fair)
        if count:
            blocks.append(_distinct(players, size, count, available, rng))
            weights.append(np.full(count, masses[at] / count))
            pairs -= count
    half = np.vstack(blocks)
    coalitions, weight = np.vstack([half, ~half]), np.tile(np.concatenate(weights), 2)

    # The values must add up to the whole gain, so each starts with an equal part and only the rest is fitted.
    shares = coalitions.mean(axis=1)
    centred = coalitions - shares[:, None]
    solver = np.linalg.solve((centred.T * weight) @ centred + 1 / players, centred.T * weight)
    from_nobody = solver @ (shares - 1) - 1 / players
    return np.vstack([np.zeros(players, bool), coalitions]), np.column_stack([from_nobody, solver])


def _distinct(players: int, size: int, count: int, available: int, rng: Random) -> Mask:
    """Coalitions of one size, no two of them the same or each other's complement."""
    if available <= 4 * count:
        # Those with the first player come first, and at the middle size they are exactly one of each pair.
        members = np.array(list(combinations(range(players), size)))[rng.permutation(available)[:count]]
        drawn = np.zeros((count, players), bool)
        np.put_along_axis(drawn, members, True, axis=1)
        return drawn
    found: dict[bytes, Mask] = {}
    while len(found) < count:
        drawn = rng.permuted(np.tile(np.arange(players) < size, (count + 4, 1)), axis=1)
        found |= {row.tobytes(): row for row in (drawn == drawn[:, :1] if 2 * size == players else drawn)}
    return np.array(list(found.values())[:count])
