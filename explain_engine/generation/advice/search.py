"""Counterfactuals: every single change in one call, then every pair, and so on, until there are enough."""

from dataclasses import dataclass
from typing import Annotated, Any

import numpy as np
from numpy.random import Generator as Random
from pydantic import Field

from explain_engine.feature import Floats, Mask, differs
from explain_engine.generation.advice import proposals
from explain_engine.generation.advice.moves import Moves
from explain_engine.generation.advice.typicality import typical
from explain_engine.generation.generator import Design, Generator, Samples
from explain_engine.needs.options import Options
from explain_engine.outcome import Outcome
from explain_engine.results.counterfactuals import ALREADY, Alternative, Change, Counterfactuals
from explain_engine.sampling.sampler import Sampler
from explain_engine.scope import Scope

MOST_CHANGES = 5
GRID_SIZES = {1: (200, 50, 12), 2: (24, 12, 6)}
COARSE_GRID_SIZES = (12, 6, 4)
SETS_SHORTLISTED = 12
ROWS_SHORTLISTED = 8
DONORS = 10_000


@dataclass(frozen=True, kw_only=True)
class CounterfactualSearch(Generator):
    design = Design(
        format="counterfactual",
        proxy="small deviation",
        criteria=("changes", "robustness", "typicality", "distance"),
        constraints=("target output", "limits"),
        delivery="the changed points",
        iterative=True,
        recombines=True,
    )

    target: Any = None
    """A class, or (low, high) for a regressor. By default, the outcome turned."""
    count: Annotated[int, Field(ge=1, le=50)] = 3
    samples: Samples = 12_000
    """For each number of changes."""

    def generate(self, scope: Scope, sampler: Sampler, options: Options, rng: Random) -> Counterfactuals:
        search = Search(scope, options, None if self.target is None else scope.box.outcome(self.target))
        if sampler.traits.selects:
            found = search.among(sampler.draw(scope, DONORS, rng))
        else:
            found = search.around(sampler.draw(scope, 1000, rng), self.count, self.samples)
        notes = {}
        if search.target.met(np.array([scope.decision]))[0]:
            found, notes["already"] = found[:0], ALREADY
        elif search.partial:
            notes["budget"] = "There were too many combinations to try them all, so the most promising were tried."
        rows, alternatives = search.best(found, self.count, refine=not sampler.traits.selects)
        quality = {"valid": len(rows), "robust": sum(one.robust for one in alternatives)}
        points = scope.schema.decode(rows)
        return Counterfactuals(
            alternatives=alternatives, points=points, target=search.target, quality=quality, notes=notes
        )


class Search:
    def __init__(self, scope: Scope, options: Options, target: Outcome | None) -> None:
        self._scope, self._options, self._target = scope, options, target
        self._point = scope.point
        self._moves = Moves(scope, options.features, options.limits)
        self.partial = False

    @property
    def target(self) -> Outcome:
        return self._target or self._scope.turned

    def around(self, drawn: Floats, count: int, budget: int) -> Floats:
        """Accepted rows, from the fewest changes up to one more."""
        found = failed = np.empty((0, len(self._point)))
        settled: set[frozenset[int]] = set()
        for changes in range(self._options.min_size, (self._options.max_size or MOST_CHANGES) + 1):
            rows = self._proposed(drawn, changes, settled, failed, budget)
            accepted = self._accepted(rows)
            had_some = bool(settled)
            found, failed = np.vstack([found, rows[accepted]]), rows[~accepted]
            settled |= set(self._sets(rows[accepted]))
            # Beyond pairs, a further alternative is too laborious to be worth its call.
            if len(settled) >= count or had_some or (settled and changes > 1):
                break
        return found

    def among(self, donors: Floats) -> Floats:
        """Accepted rows that take their new values from an accepted donor."""
        decisions = self._scope.decide(donors)
        rows = proposals.borrowed(self._point, donors[self.target.met(decisions)], self._moves)
        rows = rows[self._moves.permitted(rows) & (differs(rows, self._point).sum(axis=1) >= self._options.min_size)]
        return np.asarray(rows[self.target.met(self._scope.decide(rows))])

    def best(self, found: Floats, count: int, *, refine: bool) -> tuple[Floats, tuple[Alternative, ...]]:
        """By fewest changes, still accepted a step further, typical, then nearest; one for each set of features."""
        rows = self._shortlist(found, max(count, SETS_SHORTLISTED))
        if refine and len(rows):
            numeric = [j for j in self._moves.free if self._scope.schema[j].numeric]
            nearest = rows[np.unique(differs(rows, self._point), axis=0, return_index=True)[1]]
            closer = proposals.on_the_way(self._point, nearest, self._moves, numeric, 24)
            rows = np.unique(np.vstack([rows, closer[self._moves.permitted(closer)]]), axis=0)
        beyond = self._moves.further(rows)
        _, robust = np.split(self.target.met(self._scope.decide(np.vstack([rows, beyond]))), 2)
        accepted = self._accepted(rows) if refine else np.ones(len(rows), bool)
        rows, robust = rows[accepted], robust[accepted]
        usual = typical(rows, self._scope) if self._options.realism != 1 else np.ones(len(rows), bool)
        sizes, distances = self._measure(rows)
        sets = self._sets(rows)
        chosen: dict[frozenset[int], int] = {}
        for at in np.lexsort((distances, ~usual, ~robust, sizes)):
            chosen.setdefault(sets[at], int(at))
        kept = list(chosen.values())[:count]
        alternatives = (
            Alternative(self._changes(rows[i]), bool(robust[i]), bool(usual[i]), distances[i]) for i in kept
        )
        return rows[kept], tuple(alternatives)

    def _proposed(
        self, drawn: Floats, changes: int, settled: set[frozenset[int]], failed: Floats, budget: int
    ) -> Floats:
        for size in GRID_SIZES.get(changes, COARSE_GRID_SIZES):
            grids = {j: grid for j in self._moves.free if len(grid := self._moves.values(j, drawn[:, j], size))}
            if changes == 1 or proposals.count_combinations(grids, changes) <= budget:
                rows = proposals.every_combination(self._point, grids, changes, settled)
                break
        else:
            self.partial = True
            if not len(failed) and not settled:
                failed = self._proposed(drawn, changes - 1, settled, failed, budget)
            rows = proposals.extensions(self._point, grids, failed, self._promise, budget)
            for enough in map(list, settled):
                rows = rows[~differs(rows[:, enough], self._point[enough]).all(axis=1)]
        return np.asarray(rows[self._moves.permitted(rows)])

    def _accepted(self, rows: Floats) -> Mask:
        decisions = self._scope.decide(rows)
        accepted = self.target.met(decisions)
        if self._options.min_size > 1:
            # Where more changes are asked for, each must still be needed: padding is not detail.
            row, column = np.nonzero(differs(rows, self._point) & accepted[:, None])
            undone = rows[row]
            undone[np.arange(len(row)), column] = self._point[column]
            accepted[row[self.target.met(self._scope.decide(undone))]] = False
        return accepted

    def _promise(self, rows: Floats) -> Floats:
        return self._scope.promise(rows, self.target)

    def _shortlist(self, rows: Floats, most_sets: int) -> Floats:
        """For the best sets of features, the nearest rows and a spread of the others, nearest first."""
        sizes, distances = self._measure(rows)
        rows = rows[np.lexsort((distances, sizes))]
        members: dict[frozenset[int], list[int]] = {}
        for at, features in enumerate(self._sets(rows)):
            members.setdefault(features, []).append(at)
        kept = []
        for group in list(members.values())[:most_sets]:
            kept += group[:ROWS_SHORTLISTED] + group[ROWS_SHORTLISTED :: len(group) // ROWS_SHORTLISTED + 1]
        return rows[kept]

    def _measure(self, rows: Floats) -> tuple[Floats, Floats]:
        return differs(rows, self._point).sum(axis=1), self._scope.schema.distance(rows, self._point)

    def _sets(self, rows: Floats) -> list[frozenset[int]]:
        patterns, which = np.unique(differs(rows, self._point), axis=0, return_inverse=True)
        sets = [frozenset(np.flatnonzero(pattern).tolist()) for pattern in patterns]
        return [sets[at] for at in which.reshape(-1)]

    def _changes(self, row: Floats) -> tuple[Change, ...]:
        schema, point = self._scope.schema, self._point
        moved = sorted(
            np.flatnonzero(differs(row, point)).tolist(), key=lambda j: -schema[j].distance(row[j], point[j])
        )
        return tuple(Change(schema[j].name, schema[j].value(point[j]), schema[j].value(row[j])) for j in moved)
