"""Counterfactuals for a text: the fewest words to remove."""

from dataclasses import dataclass
from itertools import combinations
from math import comb
from typing import Annotated, Any

import numpy as np
from numpy.random import Generator as Random
from pydantic import Field

from explain_engine.features.feature import Floats
from explain_engine.generation.generator import Generator, Samples
from explain_engine.limits.limit import Limit
from explain_engine.model.outcome import Outcome
from explain_engine.needs.design import Design
from explain_engine.needs.options import Options
from explain_engine.results.counterfactuals import ALREADY, Alternative, Change, Counterfactuals
from explain_engine.sampling.sampler import Sampler
from explain_engine.sampling.text import RemoveWords, ReplaceWords
from explain_engine.scopes.scope import Scope
from explain_engine.text.schema import ABSENT

Words = tuple[int, ...]
SIZES_AT_EITHER_END = 4


@dataclass(frozen=True, kw_only=True)
class WordRemoval(Generator):
    """Removing the strongest words one after another gives a size to beat. Then smaller sets are tried in one call."""

    design = Design(
        format="counterfactual",
        proxy="small deviation",
        criteria=("words removed",),
        constraints=("target output", "protected words"),
        delivery="the shortened texts",
        iterative=True,
        recombines=True,
        data=("text",),
    )

    target: Any = None
    count: Annotated[int, Field(ge=1, le=50)] = 3
    samples: Samples = 4000

    def objection(self, sampler: Sampler) -> str | None:
        if isinstance(sampler, RemoveWords) and not isinstance(sampler, ReplaceWords):
            return None
        return f"Advice on a text only removes words, which {type(sampler).__name__} does not do"

    def generate(self, scope: Scope, sampler: Sampler, options: Options, rng: Random) -> Counterfactuals:
        target = scope.turned if self.target is None else scope.box.outcome(self.target)
        kept = scope.schema.positions(word for word, limit in options.limits.items() if limit == Limit("never"))
        free = [j for j in scope.schema.positions(options.features) if j not in kept]
        notes: dict[str, str] = {}
        found: list[Words] = []
        if target.met(np.array([scope.decision]))[0]:
            notes["already"] = ALREADY
        elif free:
            found = self._search(scope, target, free, options.min_size, notes)
        alternatives = tuple(
            Alternative(tuple(Change(scope.schema[j].name, True, None) for j in words), True, True, float(len(words)))
            for words in found
        )
        return Counterfactuals(
            alternatives=alternatives,
            points=scope.schema.decode(_without(scope, found)),
            target=target,
            quality={"valid": len(found), "robust": len(found)},
            notes=notes,
        )

    def _search(self, scope: Scope, target: Outcome, free: list[int], least: int, notes: dict[str, str]) -> list[Words]:
        pull = scope.promise(_without(scope, [(j,) for j in free]), target)
        ranked = [free[at] for at in np.argsort(-pull, kind="stable")]
        found = _accepted(scope, target, [tuple(ranked[:size]) for size in range(1, len(ranked) + 1)])
        most = min(len(ranked), max(least, len(found[0])) + 1 if found else len(ranked))
        sizes = [size for size in range(1, most + 1) if min(size - 1, most - size) < SIZES_AT_EITHER_END]

        room = scope.budget.grant(self.samples)
        tried: list[Words] = []
        reach = {}
        for at, size in enumerate(sizes):
            share = max(1, (room - len(tried)) // (len(sizes) - at))
            reach[size] = max(top for top in range(size, len(ranked) + 1) if comb(top, size) <= share)
            tried += list(combinations(ranked[: reach[size]], size))
        place = {j: at for at, j in enumerate(ranked)}
        found = sorted(
            {*found, *_accepted(scope, target, tried)}, key=lambda s: (len(s), sum(map(place.__getitem__, s)), s)
        )
        if any(reach.get(size) != len(ranked) for size in range(1, len(found[0]) if found else most + 1)):
            notes["budget"] = "There were too many sets of words to try them all, so the most promising were tried."

        minimal: list[Words] = []
        for words in found:
            if sum(len(one) >= least for one in minimal) == self.count:
                break
            if not any(set(smaller) <= set(words) for smaller in minimal):
                minimal.append(words)
        return [words for words in minimal if len(words) >= least]


def _without(scope: Scope, sets: list[Words]) -> Floats:
    rows = np.tile(scope.point, (len(sets), 1))
    rows[[at for at, words in enumerate(sets) for _ in words], [j for words in sets for j in words]] = ABSENT
    return rows


def _accepted(scope: Scope, target: Outcome, sets: list[Words]) -> list[Words]:
    return [sets[at] for at in np.flatnonzero(target.met(scope.decide(_without(scope, sets))))]
