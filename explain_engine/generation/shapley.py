"""Shapley values, from one game a background row, played by the features in which it differs from the point."""

from dataclasses import dataclass
from typing import Annotated, Any

import numpy as np
from numpy.random import Generator as Random
from numpy.typing import NDArray
from pydantic import Field

from explain_engine.exact.values import ExactValues
from explain_engine.features.feature import Floats, differs
from explain_engine.generation.generator import Generator, Samples
from explain_engine.generation.reasons import importance
from explain_engine.model.meter import batch_size
from explain_engine.model.outcome import Outcome
from explain_engine.needs.design import Design
from explain_engine.needs.options import Options
from explain_engine.reading.structures import Unreadable
from explain_engine.results.importance import Importance
from explain_engine.sampling.coalitions import plan
from explain_engine.sampling.sampler import Sampler
from explain_engine.sampling.selection import GivenRows, RealRows
from explain_engine.scopes.scope import Scope

SAMPLES = 14_500
SAMPLES_FOR_A_POPULATION = 24_000
FEWEST_BACKGROUND_ROWS = 200
ROWS_GRADED = 2000
FEWEST_REACHING = 10
"""With fewer rows that reach a grade, the weights would tell of single ones, so the whole population is taken."""
FINALISTS = 19
"""Where the samples do not go round that many background rows, most are spent on this many features."""
FEWEST_GAMES = 6
"""A sampling error is measured from the spread among games, so a lone background row is played several times."""


@dataclass(frozen=True, kw_only=True)
class ShapleyValues(Generator):
    design = Design(format="importance", delivery="Shapley's weighted sums", recombines=True, data=("table", "text"))

    samples: Samples | None = None
    """By default 14,500, or for a large background 24,000."""
    background_rows: Annotated[int, Field(ge=1, le=10_000)] = 1000
    """At most. Fewer are used if the samples would not give each of them one order of the features, both ways."""
    target: Any = None
    """A class that the point has missed. The weights then say what held it back, beside the rows that reach it."""

    def generate(self, scope: Scope, sampler: Sampler, options: Options, rng: Random) -> Importance:
        sampler, toward = compared_with(scope, sampler, self.target)
        try:
            exact = self._exact(scope, sampler, toward)
        except Unreadable as cause:
            weights, errors, quality = self.sampled(scope, sampler, toward, rng)
            why = {} if quality["exact"] else {"sampled_because": str(cause)}
            return importance(scope, options, weights, errors, quality | why)
        quality = {"background_rows": exact.background_rows, "exact": True, "read": True}
        return importance(scope, options, exact.weights[0], np.zeros(len(scope.schema)), quality, exact.scale)

    def sampled(
        self, scope: Scope, sampler: Sampler, toward: Outcome, rng: Random
    ) -> tuple[Floats, Floats, dict[str, Any]]:
        """The values from calls alone, their standard errors, and their quality."""
        drawn = sampler.stand_ins(scope, self.background_rows, rng)
        wanted = self.samples or (SAMPLES if len(drawn) <= 100 else SAMPLES_FOR_A_POPULATION)
        samples = scope.budget.grant(wanted)
        sizes = differs(drawn, scope.point).sum(axis=1)
        # A little over the samples is better than a background that is nearly, but not quite, the population.
        room = min(1.1 * samples, scope.budget.left)
        affordable = max(2, int(np.searchsorted(np.cumsum(np.maximum(2 * sizes - 1, 1)), room)))
        if affordable < min(len(drawn), FEWEST_BACKGROUND_ROWS) and _is_wide(scope, samples):
            weights, errors, count = _screened(scope, drawn, toward, samples, rng)
            return weights, errors, {"background_rows": count, "exact": False}
        background, sizes = drawn[:affordable], sizes[:affordable]
        every = not sizes.any() or np.exp2(np.minimum(sizes, 60)).sum() <= samples
        repeats = (
            1 if every else min(-(-FEWEST_GAMES // len(background)), max(1, scope.budget.left // (2 * sizes.sum())))
        )
        games = _play(scope, np.repeat(background, repeats, axis=0), toward, samples, rng)
        is_whole = sampler.traits.selects and len(background) == len(drawn) < self.background_rows
        quality = {"background_rows": len(background), "exact": bool(every and is_whole)}
        return games.mean(axis=0), _errors(games) * (not quality["exact"]), quality

    def _exact(self, scope: Scope, sampler: Sampler, toward: Outcome) -> ExactValues:
        if scope.backgrounds is None or scope.schema.textual:
            raise Unreadable("the model reads a text")
        if self != type(self)(target=self.target):
            raise Unreadable("samples or a budget were asked for")
        if isinstance(sampler, GivenRows):
            background = scope.backgrounds.given(scope.schema.encode(sampler.frame), scope.schema)
        elif sampler == RealRows():
            background = scope.backgrounds.of_population(scope.population, scope.schema)
        else:
            raise Unreadable("the background is drawn at random")
        if background.scale != scope.box.scale and not scope.prefers_exact:
            raise Unreadable("its trees or terms add up only on the raw scale")
        return background.values(
            scope.point[None], scope.schema, toward, scope.replica.inside(scope.point) if scope.replica else None
        )


def compared_with(scope: Scope, sampler: Sampler, target: Any) -> tuple[Sampler, Outcome]:
    """The background, and what a positive weight speaks for: the point's outcome, or that it missed a class."""
    if target is None or scope.box.classes is None:
        return sampler, scope.outcome
    if (aim := scope.aim(target)).met(np.array([scope.decision], object))[0]:
        return sampler, scope.outcome
    if isinstance(sampler, RealRows):
        rows = scope.population[:: 1 + len(scope.population) // ROWS_GRADED]
        reaching = rows[aim.met(scope.decisions(rows))]
        if len(reaching) >= FEWEST_REACHING:
            sampler = GivenRows(scope.schema.decode(reaching[:: 1 + len(reaching) // FEWEST_BACKGROUND_ROWS]))
    return sampler, aim.opposite()


def _is_wide(scope: Scope, samples: int) -> bool:
    return not scope.schema.textual and len(scope.schema) > 2 * FINALISTS and samples >= 12 * len(scope.schema)


def _screened(
    scope: Scope, background: Floats, toward: Outcome, samples: int, rng: Random
) -> tuple[Floats, Floats, int]:
    """Find the features that matter on a few background rows, then weigh those against many, with the rest as one."""
    width = len(scope.schema)
    first = _in_parts(scope, background[: samples // 3 // (2 * width)], toward, 2 * width, rng)
    left = samples - 2 * width * len(first)
    reach = np.abs(first).mean(axis=0)
    finalists = np.argsort(-reach, kind="stable")[: np.clip(np.count_nonzero(reach > 1e-9 * reach.max()), 1, FINALISTS)]
    teams = np.full(width, len(finalists))
    teams[finalists] = np.arange(len(finalists))
    each = 2 * (len(finalists) + 1)
    final = _in_parts(scope, background[: left // each], toward, each, rng, teams)
    weights, errors = first.mean(axis=0), _errors(first)
    weights[finalists], errors[finalists] = final.mean(axis=0)[:-1], _errors(final)[:-1]
    # The rest share what they are short of, each by how uncertain its own value is.
    rest = teams == len(finalists)
    doubt = errors[rest] ** 2 if errors[rest].any() else np.ones(rest.sum())
    weights[rest] += (final[:, -1].mean() - weights[rest].sum()) * doubt / doubt.sum()
    return weights, errors, len(final)


def _in_parts(
    scope: Scope, background: Floats, toward: Outcome, each: int, rng: Random, teams: NDArray[np.intp] | None = None
) -> Floats:
    """Play with `each` samples a game, and no more games at once than one call takes."""
    parts = np.array_split(background, -(-len(background) // max(1, batch_size(scope.schema) // each - 1)))
    return np.vstack([_play(scope, part, toward, each * len(part) + 1, rng, teams) for part in parts])


def _errors(games: Floats) -> Floats:
    return np.asarray(games.std(axis=0) / np.sqrt(max(1, len(games) - 1)))


def _play(
    scope: Scope, background: Floats, toward: Outcome, samples: int, rng: Random, teams: NDArray[np.intp] | None = None
) -> Floats:
    """Each game's values. Games of one size share a plan, but seat their players at random, so errors cancel.

    `teams` gives each feature's player, where several features move as one.
    """
    players = differs(background, scope.point)
    if teams is not None:
        players = players @ (teams[:, None] == np.arange(teams.max() + 1))
    sizes = players.sum(axis=1)
    each = _fair_share(np.exp2(np.minimum(sizes, 60)), samples - 1)
    seats = np.argsort(np.argsort(rng.random(players.shape) + ~players, axis=1), axis=1)
    tables = [(np.flatnonzero(sizes == size), plan(int(size), each, rng)) for size in np.unique(sizes[sizes > 0])]
    blocks = [scope.point[None]]
    for games, (coalitions, _) in tables:
        seated = np.pad(coalitions, ((0, 0), (0, players.shape[1] - coalitions.shape[1])))[:, seats[games]]
        seated = seated if teams is None else seated[..., teams]
        blocks.append(np.where(seated, scope.point, background[games]).reshape(-1, len(scope.point)))
    scores = scope.score(np.vstack(blocks), toward)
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
