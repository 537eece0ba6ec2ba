"""Counterfactuals: every single change in one call, then every pair, and so on, until there are enough."""

from dataclasses import dataclass
from typing import Annotated, Any

import numpy as np
from numpy.random import Generator as Random
from numpy.typing import NDArray
from pydantic import Field

from explain_engine.features.feature import Floats, Mask, differs
from explain_engine.generation.advice import proposals
from explain_engine.generation.advice.gains import greatest_gains
from explain_engine.generation.advice.moves import Moves
from explain_engine.generation.advice.reached import Reached
from explain_engine.generation.advice.thresholds import tighten, within_gaps
from explain_engine.generation.advice.typicality import Typicality
from explain_engine.generation.generator import Generator, Samples
from explain_engine.model.outcome import Outcome
from explain_engine.needs.design import Design
from explain_engine.needs.options import Options
from explain_engine.results.counterfactuals import ALREADY, Alternative, Counterfactuals
from explain_engine.sampling.sampler import Sampler
from explain_engine.scopes.scope import Scope

MOST_CHANGES = 5
GRID_SIZES = {1: (200, 50, 12), 2: (24, 12, 6)}
COARSE_GRID_SIZES = (12, 6, 4)
SETS_SHORTLISTED = 12
ROWS_SHORTLISTED = 8
DONORS = 10_000
LONG_WAIT = 366
"""In days. Advice that takes longer comes after all other."""
ROWS_WORTH_A_CALL = 3000
SHARE_A_STEP = 0.4
"""Of the budget that is left."""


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
    """A class, or (low, high) for a regressor. By default the outcome turned, or with `better` the most gain."""
    count: Annotated[int, Field(ge=1, le=50)] = 3
    samples: Samples = 12_000
    """For each number of changes."""

    def generate(self, scope: Scope, sampler: Sampler, options: Options, rng: Random) -> Counterfactuals:
        if self.target is None and scope.better:
            return greatest_gains(scope, options, sampler.draw(scope, 1000, rng), self.count, self.samples)
        search = Search(scope, options, None if self.target is None else scope.aim(self.target))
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
        if search.is_exhausted and not len(rows) and not notes:
            notes["proved"] = "The model's trees show that no allowed change gets the target."
        quality = {"valid": len(rows), "robust": sum(one.robust for one in alternatives)}
        points = scope.confirmed(rows, search.target)
        return Counterfactuals(
            alternatives=alternatives, points=points, target=search.target, quality=quality, notes=notes
        )


class Search:
    def __init__(self, scope: Scope, options: Options, target: Outcome | None) -> None:
        self._scope, self._options, self._target = scope, options, target
        self._point = scope.point
        self._moves = Moves(scope, options.features, options.limits)
        self._typical = Typicality(scope)
        self._known_grids: dict[int, proposals.Grids] = {}
        self._calls_a_check = 1 + (options.min_size > 1)
        self.partial = False
        self._has_thresholds = True
        """Whether all rows were proposed at the thresholds of the model's trees, so that none lies between two."""
        self.is_exhausted = False
        """Whether every allowed row was covered, with any number of changes."""

    @property
    def target(self) -> Outcome:
        return self._target or self._scope.turned

    def around(self, drawn: Floats, count: int, samples: int) -> Floats:
        """Accepted rows, from the fewest changes up to one more."""
        found = failed = np.empty((0, len(self._point)))
        settled: set[frozenset[int]] = set()
        most = self._options.max_size or MOST_CHANGES
        reached = Reached.of(self._scope, self._moves, drawn, self.target) if self._options.min_size == 1 else None
        for changes in range(max(self._options.min_size, len(self._moves.forced)), most + 1):
            # One call may go to ranking the failed rows, and the final check must keep its own.
            if not self._scope.budget.allows(0, calls=(changes > 1) + 2 * self._calls_a_check):
                break
            enough = len(self._point) if changes == 1 else max(count, SETS_SHORTLISTED)
            rows, has_given_up = reached.rows(changes, settled, enough) if reached else (found[:0], True)
            self._has_thresholds &= reached is not None and reached.is_exact and not has_given_up
            if has_given_up and not len(rows):
                rows = self._proposed(drawn, changes, settled, failed, samples)
            elif has_given_up:
                self.partial |= len({*settled, *self._sets(rows)}) < count
            ahead = self._cheap_pairs(drawn) if changes == 1 < most and not reached else rows[:0]
            accepted = self._accepted(rows, self._scope.decide(np.vstack([rows, ahead]))[: len(rows)])
            if changes == 1 and not accepted.any() and self._is_narrow():
                between = within_gaps(self._scope, self._moves, self.target, rows)
                rows, accepted = np.vstack([rows, between]), np.append(accepted, np.ones(len(between), bool))
            had_some, self._has_thresholds = bool(settled), self._has_thresholds and bool(accepted.all())
            self.is_exhausted = (
                self._has_thresholds and changes >= len(self._moves.free) and not (had_some or len(rows))
            )
            found, failed = np.vstack([found, rows[accepted]]), rows[~accepted]
            settled |= set(self._sets(rows[accepted]))
            # Beyond pairs, a further alternative is too laborious to be worth its call.
            if len(settled) >= count or had_some or (settled and changes > 1):
                break
        return found

    def among(self, donors: Floats) -> Floats:
        """Accepted rows that take their new values from an accepted donor."""
        donors = self._affordable(donors)
        decisions = self._scope.decide(donors)
        rows = proposals.borrowed(self._point, donors[self.target.met(decisions)], self._moves)
        rows = rows[self._moves.permitted(rows) & (differs(rows, self._point).sum(axis=1) >= self._options.min_size)]
        return np.asarray(rows[self.target.met(self._scope.decide(rows))])

    def best(self, found: Floats, count: int, *, refine: bool) -> tuple[Floats, tuple[Alternative, ...]]:
        """By fewest changes, still accepted a step further, soonest, typical, then nearest; one for each set."""
        rows = self._shortlist(found, max(count, SETS_SHORTLISTED))
        if refine and len(rows) and not self._has_thresholds:
            numeric = [j for j in self._moves.free if self._scope.schema[j].numeric]
            nearest = rows[np.unique(differs(rows, self._point), axis=0, return_index=True)[1]]
            closer = proposals.on_the_way(self._point, nearest, self._moves, numeric, 24)
            rows = np.vstack([rows, closer[self._moves.permitted(closer)]])
        rows = rows[: self._scope.budget.grant(len(rows), SHARE_A_STEP)]
        decisions, beyond = np.split(self._scope.decide(np.vstack([rows, self._moves.further(rows)])), 2)
        accepted = self._accepted(rows, decisions) if refine else np.ones(len(rows), bool)
        rows, robust = rows[accepted], self.target.met(beyond)[accepted]
        rows, robust, usual, distances = self._ranked(rows, robust, count)
        if refine:
            # A single change goes right to its threshold. Several must also still go together.
            together = usual & (differs(rows, self._point).sum(axis=1) > 1) & (self._options.realism != 1)
            before = rows.copy()
            tighten(self._scope, self._moves, self.target, rows, robust, together, self._typical)
            if differs(rows, before).any():
                rows, robust, usual, distances = self._ranked(rows, robust, count)
        found_ways = zip(
            map(self._moves.changes, rows), robust.tolist(), usual.tolist(), distances.tolist(), strict=True
        )
        return rows, tuple(Alternative(*one) for one in found_ways)

    def _ranked(self, rows: Floats, robust: Mask, count: int) -> tuple[Floats, Mask, Mask, Floats]:
        """The best rows, with whether each is robust and typical, and its distance."""
        usual = self._typical(rows) if self._options.realism != 1 else np.ones(len(rows), bool)
        (sizes, distances), waits, sets = self._measure(rows), self._moves.waits(rows), self._sets(rows)
        chosen: dict[frozenset[int], int] = {}
        for at in np.lexsort((distances, ~usual, waits, ~robust, sizes, waits > LONG_WAIT)).tolist():
            chosen.setdefault(sets[at], at)
        kept = list(chosen.values())[:count]
        return rows[kept], robust[kept], usual[kept], distances[kept]

    def _is_narrow(self) -> bool:
        bounds = self.target.bounds
        return not self.target.negated and bool(bounds and np.isfinite(bounds).all())

    def _proposed(
        self, drawn: Floats, changes: int, settled: set[frozenset[int]], failed: Floats, samples: int
    ) -> Floats:
        for size in GRID_SIZES.get(changes, COARSE_GRID_SIZES):
            grids = self._grids(drawn, size)
            if changes == 1 or proposals.count_combinations(grids, changes, self._moves.forced) <= samples:
                rows = proposals.every_combination(self._point, grids, changes, self._moves.forced, settled)
                break
        else:
            self.partial = True
            if not len(failed) and not settled:
                failed = self._proposed(drawn, changes - 1, settled, failed, samples)
            if not self._scope.budget.allows(0, calls=1 + 2 * self._calls_a_check):
                return failed[:0]
            failed = self._affordable(failed)
            rows = proposals.extensions(self._point, grids, failed, self._promise, samples)
            for enough in map(list, settled):
                rows = rows[~differs(rows[:, enough], self._point[enough]).all(axis=1)]
        return self._affordable(rows[self._moves.permitted(rows)])

    def _grids(self, drawn: Floats, size: int) -> proposals.Grids:
        if size not in self._known_grids:
            grids = {j: self._moves.values(j, drawn[:, j], size) for j in self._moves.free}
            self._known_grids[size] = {j: grid for j, grid in grids.items() if len(grid)}
        return self._known_grids[size]

    def _cheap_pairs(self, drawn: Floats) -> Floats:
        """Most searches go on to pairs. If these cost less than a call does, they are asked about in the first one."""
        grids = self._grids(drawn, GRID_SIZES[2][0])
        if proposals.count_combinations(grids, 2, self._moves.forced) > min(
            ROWS_WORTH_A_CALL, self._scope.budget.left / 10
        ):
            return drawn[:0]
        rows = proposals.every_combination(self._point, grids, 2, self._moves.forced, ())
        return np.asarray(rows[self._moves.permitted(rows)])

    def _affordable(self, rows: Floats) -> Floats:
        """Thinned evenly, so that no feature loses all its rows."""
        granted = self._scope.budget.grant(len(rows), SHARE_A_STEP)
        return rows if granted == len(rows) else rows[np.linspace(0, len(rows) - 1, granted).astype(int)]

    def _accepted(self, rows: Floats, decisions: NDArray[Any]) -> Mask:
        accepted = self.target.met(decisions)
        if self._options.min_size > 1:
            # Where more changes are asked for, each must still be needed: padding is not detail.
            row, column = np.nonzero(differs(rows, self._point) & accepted[:, None])
            checked = self._scope.budget.grant(len(row), SHARE_A_STEP)
            undone = rows[row[:checked]]
            undone[np.arange(checked), column[:checked]] = self._point[column[:checked]]
            needless = self.target.met(self._scope.decide(undone)) & self._moves.meet_required(undone)
            accepted[row[:checked][needless]] = False
            accepted[row[checked:]] = False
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
        scope, changed = self._scope, differs(rows, self._point)
        moved = np.flatnonzero(changed.any(axis=0)).tolist()
        distances = sum((scope.schema[j].distance(rows[:, j], self._point[j]) for j in moved), np.zeros(len(rows)))
        # Every number is as far from a blank as any other, so the most ordinary one is taken.
        for j in (j for j in moved if np.isnan(self._moves.start[j])):
            known = scope.schema[j].on_line(scope.reference[:, j])
            if scope.schema[j].numeric and np.isfinite(known).any():
                distances = distances + changed[:, j] * scope.schema[j].distance(rows[:, j], np.nanmedian(known))
        return changed.sum(axis=1), distances

    def _sets(self, rows: Floats) -> list[frozenset[int]]:
        patterns = [pattern.tobytes() for pattern in differs(rows, self._point)]
        sets = {one: frozenset(np.flatnonzero(np.frombuffer(one, bool)).tolist()) for one in set(patterns)}
        return [sets[one] for one in patterns]
