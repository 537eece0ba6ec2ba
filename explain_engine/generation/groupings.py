"""Groups of features that must stay together for the model's decisions to survive a shuffle."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.random import Generator as Random

from explain_engine.features.feature import Floats
from explain_engine.generation.fidelity import caveats, commonest_share
from explain_engine.generation.generator import MANY_ROWS, Generator, Samples, Share
from explain_engine.needs.design import Design
from explain_engine.needs.options import Options
from explain_engine.results.interactions import Group, Interactions
from explain_engine.sampling.sampler import Sampler
from explain_engine.scopes.scope import Scope

Members = tuple[int, ...]
Grouping = Sequence[Members]
"""Each group is shuffled as one, among rows of the same class. A feature in no group is shuffled among all rows."""

PASSES_IN_BUDGET = 8
"""Times that the budget must let every feature be tried."""


@dataclass(frozen=True, kw_only=True)
class GroupingSearch(Generator):
    design = Design(
        format="interactions",
        proxy="permutation",
        criteria=("interaction size",),
        constraints=("fidelity",),
        delivery="the groups",
        iterative=True,
        recombines=True,
        scopes=MANY_ROWS,
    )

    samples: Samples = 1000
    """Rows in each shuffle."""
    sensitivity: Share = 0.03
    """The fidelity that a group must add. A feature alone must add a third of it."""

    def generate(self, scope: Scope, sampler: Sampler, options: Options, rng: Random) -> Interactions:
        used = tuple(scope.schema.positions(options.features))
        passes = PASSES_IN_BUDGET * (len(used) + 2)
        rows = sampler.draw(scope, max(2, scope.budget.grant(self.samples * passes) // passes), rng)
        shuffles = Shuffles(scope, rows, used, rng)
        groups: list[Members] = []
        rest = used
        while len(rest) > 1 and (group := self._group(shuffles, groups, rest)):
            groups.append(group)
            rest = tuple(j for j in rest if j not in group)

        grouping = [*groups, *_alone(rest)]
        whole, *without = shuffles.fidelity([grouping, *([g for g in grouping if g != one] for one in grouping)])
        losses = {one: whole - fidelity for one, fidelity in zip(grouping, without, strict=True)}
        kept = [one for one in grouping if len(one) > 1 or losses[one] >= self.sensitivity / 3]
        kept = sorted(kept, key=lambda one: -losses[one])[: options.max_size]
        # New shuffles, because the search has favoured whatever did well on its own by luck.
        fidelity = float(Shuffles(scope, rows, used, rng, shuffles.classes).fidelity([kept])[0])
        baseline = commonest_share(shuffles.classes)
        return Interactions(
            groups=tuple(Group(tuple(scope.schema[j].name for j in one), float(losses[one])) for one in kept),
            measure="fidelity lost when shuffled",
            quality={"fidelity": fidelity, "baseline": baseline, "samples": len(rows)},
            notes=caveats("grouping", fidelity, baseline),
        )

    def _group(self, shuffles: "Shuffles", found: list[Members], rest: Members) -> Members | None:
        """From all the features left, drop the most harmless for as long as the group still beats having none."""

        def keeping(group: Sequence[int]) -> Grouping:
            return [*found, tuple(group), *_alone([j for j in rest if j not in group])]

        if not shuffles.affords(2):
            return None
        apart, together = shuffles.fidelity([[*found, *_alone(rest)], keeping(rest)])
        # Among so many groups, one would gain a little by luck.
        luck = 3 * np.sqrt(2 * apart * (1 - apart) / len(shuffles.classes))
        needed, group = apart + max(self.sensitivity, luck), rest
        if together < needed:
            return None
        while len(group) > 2:
            if not shuffles.affords(2 * len(group), calls=2):
                return None
            without = shuffles.fidelity([keeping([j for j in group if j != out]) for out in group])
            if without.max() < needed:
                break
            # The original drops one feature a call. Here one call tries dropping the first, the first two, and so on.
            order = [group[at] for at in np.argsort(-without, kind="stable")]
            smaller = [tuple(sorted(order[count:])) for count in range(1, len(group) - 1)]
            enough = shuffles.fidelity([keeping(one) for one in smaller]) >= needed
            group = smaller[max(0, int(np.argmin(np.append(enough, False))) - 1)]
        return group


class Shuffles:
    """Every grouping is tried with the same random numbers, so that two of them differ by more than luck."""

    def __init__(
        self, scope: Scope, rows: Floats, used: Members, rng: Random, classes: np.ndarray | None = None
    ) -> None:
        self._scope, self._rows, self._used = scope, rows, used
        self.classes = scope.classify(rows) if classes is None else classes
        codes = pd.factorize(self.classes)[0]
        by_class = np.argsort(codes, kind="stable")
        within = np.empty((len(used), len(rows)), np.intp)
        within[:, by_class] = np.argsort(codes + rng.random(within.shape), axis=1)
        self._within = {j: rows[order, j] for j, order in zip(used, within, strict=True)}
        self._anywhere = {j: rng.permutation(rows[:, j]) for j in used}
        self._orders = dict(zip(used, within, strict=True))

    def affords(self, groupings: int, calls: int = 1) -> bool:
        """What the closing measurements need is kept back."""
        return self._scope.budget.allows((groupings + len(self._used) + 2) * len(self._rows), calls + 2)

    def fidelity(self, groupings: Sequence[Grouping]) -> Floats:
        """For each, the share of shuffled rows that keep their class. One call serves them all."""
        columns = np.tile(self._rows.T[:, None], (1, len(groupings), 1))
        for at, grouping in enumerate(groupings):
            homes = {j: group for group in grouping for j in group}
            # Shuffling every group alike changes nothing but the order, so the largest can stay where it is.
            still = max(grouping, key=len) if len(self._used) == len(columns) and grouping else ()
            for j in self._used:
                if j not in homes:
                    columns[j, at] = self._anywhere[j]
                elif len(homes[j]) == 1:
                    columns[j, at] = self._within[j]
                elif homes[j] != still:
                    columns[j, at] = self._rows[self._orders[homes[j][0]], j]
        classes = self._scope.classify(columns.reshape(len(columns), -1).T)
        return np.asarray((classes.reshape(len(groupings), -1) == self.classes).mean(axis=1))


def _alone(features: Sequence[int]) -> list[Members]:
    return [(j,) for j in features]
