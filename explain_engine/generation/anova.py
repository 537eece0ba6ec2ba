"""Interactions as the analysis of variance sees them: what no sum of functions of fewer features can give."""

from dataclasses import dataclass
from itertools import combinations
from typing import Annotated

import numpy as np
from numpy.random import Generator as Random
from pydantic import Field

from explain_engine.features.feature import Floats
from explain_engine.generation.generator import ANY_SCOPE, Generator, Samples, Share
from explain_engine.needs.design import Design
from explain_engine.needs.options import Options
from explain_engine.results.interactions import Group, Interactions
from explain_engine.sampling.sampler import Sampler
from explain_engine.scopes.scope import Scope

Members = tuple[int, ...]


@dataclass(frozen=True, kw_only=True)
class InteractionLattice(Generator):
    """A set is never stronger than a part of it, so it is tried only if all its parts are strong: one call a size."""

    design = Design(
        format="interactions",
        proxy="ANOVA projection",
        criteria=("variance",),
        constraints=("threshold", "order"),
        delivery="the strong sets",
        iterative=True,
        recombines=True,
        scopes=ANY_SCOPE,
    )

    samples: Samples = 500
    """Pairs of rows for each set of features."""
    threshold: Share = 0.01
    """The share of the scores' variance that makes a set strong."""
    order: Annotated[int, Field(ge=1, le=6)] = 3
    """The most features in a set."""

    def generate(self, scope: Scope, sampler: Sampler, options: Options, rng: Random) -> Interactions:
        sets: list[Members] = [(), *((j,) for j in scope.schema.positions(options.features))]
        rows = sampler.draw(scope, max(2, scope.budget.grant(self.samples * len(sets), 0.5) // len(sets)), rng)
        scores: dict[Members, Floats] = {}
        strong: dict[Members, float] = {}
        while sets:
            scores |= _exchanged(scope, rows, sets)
            variance = float(scores[()].var())
            shares = {one: _variance(one, scores) / variance for one in sets if one and variance > 0}
            level = {one: share for one, share in shares.items() if share >= self.threshold}
            strong |= level
            sets = _supersets(level) if len(sets[-1]) < self.order else []
            sets = sets[: scope.budget.grant(len(sets) * len(rows)) // len(rows)]
        shown = sorted(strong, key=lambda one: (-round(strong[one], 12), len(one)))[: options.max_size]
        return Interactions(
            groups=tuple(Group(tuple(scope.schema[j].name for j in one), strong[one]) for one in shown),
            measure="share of the variance",
            quality={"sets_tried": len(scores) - 1, "samples": len(rows)},
        )


def _exchanged(scope: Scope, rows: Floats, sets: list[Members]) -> dict[Members, Floats]:
    """For each set, the scores of the rows when those features take the next row's values."""
    layers, donors = np.tile(rows, (len(sets), 1, 1)), np.roll(rows, 1, axis=0)
    for layer, members in zip(layers, sets, strict=True):
        layer[:, members] = donors[:, members]
    scores = scope.score(layers.reshape(-1, rows.shape[1]), scope.outcome)
    return dict(zip(sets, scores.reshape(len(sets), -1), strict=True))


def _variance(members: Members, scores: dict[Members, Floats]) -> float:
    """Of all the effects that involve every member. In the alternating sum, any effect that lacks one cancels."""
    parts = (part for size in range(len(members) + 1) for part in combinations(members, size))
    return float(np.mean(np.square(sum((-1) ** len(part) * scores[part] for part in parts))) / 2 ** len(members))


def _supersets(level: dict[Members, float]) -> list[Members]:
    """Those with one more feature whose every part is strong, the most promising first."""
    features = sorted({j for one in level for j in one})
    grown = [(*one, j) for one in level for j in features if j > one[-1]]
    bounds = {one: min(level.get(part, 0) for part in combinations(one, len(one) - 1)) for one in grown}
    return sorted((one for one in grown if bounds[one]), key=lambda one: -bounds[one])
