"""A tree grown where it is most wrong, with new samples for every node that has too few."""

from dataclasses import dataclass
from typing import Annotated, Any

import numpy as np
from numpy.random import Generator as Random
from numpy.typing import NDArray
from pydantic import Field

from explain_engine.features.conditions import Condition, satisfy
from explain_engine.features.feature import Floats
from explain_engine.features.values import native
from explain_engine.generation.fidelity import hold_out
from explain_engine.generation.generator import ANY_SCOPE, Generator, Samples
from explain_engine.generation.trees.measuring import measured
from explain_engine.generation.trees.splits import Splitter, purity
from explain_engine.needs.design import Design
from explain_engine.needs.options import Options
from explain_engine.results.tree import Leaf, Node, Split, Tree
from explain_engine.sampling.sampler import Sampler
from explain_engine.sampling.selection import RealRows
from explain_engine.scopes.scope import Scope

LEAVES = 8
NEARLY_PURE = 0.002


@dataclass
class Region:
    path: tuple[Condition, ...]
    reach: float
    """The share of all inputs that ends here."""
    rows: Floats
    decisions: NDArray[Any]
    question: tuple[Condition, "Region", "Region"] | None = None


@dataclass(frozen=True, kw_only=True)
class BestFirstTree(Generator):
    design = Design(
        format="tree",
        proxy="decision tree",
        criteria=("fidelity",),
        constraints=("leaves",),
        iterative=True,
        steers=True,
        scopes=ANY_SCOPE,
    )

    samples: Samples = 4000
    """The most real rows that it starts from."""
    node_samples: Annotated[int, Field(ge=10, le=20_000)] = 1000
    """A node with fewer gets new ones."""

    def generate(self, scope: Scope, sampler: Sampler, options: Options, rng: Random) -> Tree:
        # Around a point the population would drown the samples.
        start = sampler if scope.local or not len(scope.population) else RealRows()
        rows = start.draw(scope, scope.budget.grant(self.samples, 0.5), rng)
        decisions = scope.decide(rows)
        fitted, unseen = hold_out(rows, has_copies=scope.has_copies)
        root = Region((), 1.0, rows[fitted], decisions[fitted])
        quantity = scope.box.classes is None
        enough = NEARLY_PURE * (_error(root, quantity) if quantity else 1)
        new, waiting = [root], []
        for leaves in range(1, (options.max_size or LEAVES) + 1):
            if not self._topped_up(new, scope, sampler, rng):
                break
            waiting += [region for region in new if _error(region, quantity) > enough]
            waiting.sort(key=lambda region: region.reach * _error(region, quantity))
            new = []
            while waiting and not new and leaves < (options.max_size or LEAVES):
                new = _split(waiting.pop(), scope, options)
            if not new:
                break
        return measured(_node(root, quantity), rows, decisions, unseen, scope)

    def _topped_up(self, regions: list[Region], scope: Scope, sampler: Sampler, rng: Random) -> bool:
        """Both children of a node share one call. False if the budget does not allow it."""
        lacking = [max(0, self.node_samples - len(region.rows)) for region in regions]
        if not any(lacking):
            return True
        if not scope.budget.allows(sum(lacking)):
            return False
        drawn = [sampler.draw(scope, count, rng, one.path) for one, count in zip(regions, lacking, strict=True)]
        answers = np.split(scope.decide(np.vstack(drawn)), np.cumsum([len(rows) for rows in drawn])[:-1])
        for region, rows, decisions in zip(regions, drawn, answers, strict=True):
            if len(rows):
                region.rows, region.decisions = np.vstack([region.rows, rows]), np.append(region.decisions, decisions)
        return True


def _split(region: Region, scope: Scope, options: Options) -> list[Region]:
    rows, decisions = region.rows, region.decisions
    targets = Splitter.targets(decisions, quantity=scope.box.classes is None)[1]
    splitter = Splitter(scope.schema, scope.schema.positions(options.features), rows, targets, np.ones(len(rows)))
    for _, condition in splitter.splits(np.arange(len(rows)), purity, 1):
        passes = satisfy([condition], rows, scope.schema)
        if passes.any() and not passes.all():
            yes, no = (
                Region((*region.path, asked), region.reach * float(side.mean()), rows[side], decisions[side])
                for asked, side in ((condition, passes), (condition.negated(), ~passes))
            )
            region.question = condition, yes, no
            return [yes, no]
    return []


def _error(region: Region, quantity: bool) -> float:
    if quantity:
        return float(region.decisions.var())
    return 1 - float(Splitter.targets(region.decisions, quantity=False)[1].mean(axis=0).max())


def _node(region: Region, quantity: bool) -> Node:
    """A question whose answers lead to the same decision is dropped."""
    if region.question is None:
        labels, targets = Splitter.targets(region.decisions, quantity=quantity)
        means = targets.mean(axis=0)
        return Leaf(native(means[0] if labels is None else labels[means.argmax()]), 0, None)
    yes, no = (_node(child, quantity) for child in region.question[1:])
    return yes if yes == no else Split(region.question[0], yes, no)
