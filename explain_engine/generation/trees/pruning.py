"""A small tree that mimics the model: grown too large in several ways, then pruned to the best of its size."""

import heapq
from dataclasses import dataclass
from itertools import count
from typing import Any

import numpy as np
from numpy.random import Generator as Random
from numpy.typing import NDArray

from explain_engine.features.conditions import Condition
from explain_engine.features.feature import Floats
from explain_engine.features.values import native
from explain_engine.generation.fidelity import hold_out
from explain_engine.generation.generator import ANY_SCOPE, Generator, Samples
from explain_engine.generation.trees.measuring import measured
from explain_engine.generation.trees.splits import Indices, Merit, Splitter, agreement, purity
from explain_engine.needs.design import Design
from explain_engine.needs.options import Options
from explain_engine.results.tree import Leaf, Node, Split, Tree
from explain_engine.sampling.sampler import Sampler
from explain_engine.scopes.scope import Scope

FIRST_QUESTIONS_TRIED = 4


@dataclass(frozen=True, kw_only=True)
class SurrogateTree(Generator):
    design = Design(
        format="tree", proxy="decision tree", criteria=("fidelity",), constraints=("leaves",), scopes=ANY_SCOPE
    )

    samples: Samples = 8000

    def generate(self, scope: Scope, sampler: Sampler, options: Options, rng: Random) -> Tree:
        rows = sampler.draw(scope, scope.budget.grant(self.samples), rng)
        decisions = scope.decide(rows)
        fitted, unseen = hold_out(rows, has_copies=scope.has_copies)
        root = Fit(scope, options, rows[fitted], decisions[fitted]).best(options.max_size or 3)
        return measured(root, rows, decisions, unseen, scope)


@dataclass
class Sprout:
    members: Indices
    question: tuple[Condition, "Sprout", "Sprout"] | None = None


class Fit:
    def __init__(self, scope: Scope, options: Options, rows: Floats, decisions: NDArray[Any]) -> None:
        weights = np.ones(len(rows))
        if scope.local:
            # A tree about one point should get that point right.
            weights = np.append(weights, max(1, len(rows) / 50))
            rows, decisions = np.vstack([rows, scope.point]), np.append(decisions, scope.decision)
        self._labels, targets = Splitter.targets(decisions, quantity=scope.box.classes is None)
        self._merits = [purity] if self._labels is None else [purity, agreement]
        self._rows, self._schema = rows, scope.schema
        usable = scope.schema.positions(options.features)
        self._splitter = Splitter(scope.schema, usable, rows, targets, weights)

    def best(self, leaves: int) -> Node:
        everyone = np.arange(len(self._rows))
        tried = FIRST_QUESTIONS_TRIED if leaves <= 6 else 1
        trees = [self._pruned(Sprout(everyone), leaves)[1]]
        for merit in self._merits:
            for _, first in self._splitter.splits(everyone, merit, tried):
                trees += self._pruned(self._grown(everyone, first, merit, 3 * leaves), leaves).values()
        # A question stays only if it makes the tree agree more, so no two neighbouring leaves say the same.
        return min(trees, key=lambda tree: (-round(tree[0], 9), tree[1]))[2]

    def _grown(self, everyone: Indices, first: Condition, merit: Merit, leaves: int) -> Sprout:
        root, arrival = Sprout(everyone), count()
        waiting = [(0.0, next(arrival), first, root)]
        for _ in range(leaves - 1):
            if not waiting:
                break
            _, _, condition, sprout = heapq.heappop(waiting)
            yes = condition.holds(self._rows[sprout.members, self._schema.position(condition.feature.name)])
            sprout.question = condition, Sprout(sprout.members[yes]), Sprout(sprout.members[~yes])
            for child in sprout.question[1:]:
                for gain, question in self._splitter.splits(child.members, merit, 1):
                    heapq.heappush(waiting, (-gain, next(arrival), question, child))
        return root

    def _pruned(self, sprout: Sprout, leaves: int) -> dict[int, tuple[float, int, Node]]:
        """For each number of leaves, the best subtree with its merit."""
        sums, weight = self._splitter.sums(sprout.members)
        if self._labels is None:
            merit, decision = float(purity(sums, weight)), sums[0] / weight
        else:
            merit, decision = float(sums.max()), self._labels[sums.argmax()]
        best: dict[int, tuple[float, int, Node]] = {1: (merit, 1, Leaf(native(decision), 0, None))}
        if sprout.question is not None and leaves > 1:
            condition, yes, no = sprout.question
            rights = self._pruned(no, leaves - 1).values()
            for left in self._pruned(yes, leaves - 1).values():
                for right in rights:
                    merit, size = left[0] + right[0], left[1] + right[1]
                    if size <= leaves and (size not in best or merit > best[size][0]):
                        best[size] = merit, size, Split(condition, left[2], right[2])
        return best
