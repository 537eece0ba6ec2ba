"""A two-level set of rules, improved by adding, exchanging and deleting one rule at a time."""

from dataclasses import dataclass
from typing import Annotated, Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.random import Generator as Random
from numpy.typing import NDArray
from pydantic import Field

from explain_engine.features.conditions import Condition, satisfy
from explain_engine.features.feature import Floats, Mask
from explain_engine.features.values import native
from explain_engine.generation.candidates import meeting
from explain_engine.generation.fidelity import agreement_of, caveats, hold_out
from explain_engine.generation.generator import ANY_SCOPE, Generator, Samples
from explain_engine.generation.trees.splits import Splitter, purity
from explain_engine.needs.design import Design
from explain_engine.needs.options import Options
from explain_engine.results.rule_set import Clause, RuleSet, apply
from explain_engine.sampling.sampler import Sampler
from explain_engine.scopes.scope import Scope

RULES = 6
BEAM = 8
FEATURES_IN_POOL = 12
SUBSPACES = 2

Weight = Annotated[float, Field(ge=0, le=1000)]


@dataclass(frozen=True, kw_only=True)
class RuleSetSearch(Generator):
    """The objective is the share of rows that are covered, less the weighted faults below."""

    design = Design(
        format="rule_set",
        proxy="two-level rule set",
        criteria=("cover", "disagreement", "overlap", "predicates", "feature overlap"),
        constraints=("rules", "width", "neighbourhoods"),
        scopes=ANY_SCOPE,
    )

    samples: Samples = 4000
    width: Annotated[int, Field(ge=1, le=5)] = 3
    """The most conditions in a rule, the outer one included."""
    neighbourhoods: Annotated[int, Field(ge=1, le=20)] = 4
    """The most different outer conditions."""
    among: tuple[str, ...] | None = None
    """The features that outer conditions may use."""
    disagreement: Weight = 4.0
    """For a row that a rule decides otherwise than the model."""
    overlap: Weight = 0.5
    """For a row that is covered once more."""
    predicate: Weight = 0.002
    """For each condition, and once more for a feature that is used at both levels."""

    def generate(self, scope: Scope, sampler: Sampler, options: Options, rng: Random) -> RuleSet:
        rows = sampler.draw(scope, scope.budget.grant(self.samples), rng)
        decisions = scope.classify(rows)
        fitted, unseen = hold_out(rows, has_copies=scope.has_copies)
        search = Search(self, scope, options, rows[fitted], decisions[fitted])
        rules, default = search.clauses(search.best(options.max_size or RULES))
        fresh = np.asfortranarray(rows[unseen])
        mimicked = apply(rules, default, lambda one: satisfy([one], fresh, scope.schema), len(fresh))
        covering = sum((satisfy([rule.among, *rule.conditions], fresh, scope.schema) for rule in rules), 0)
        quality = agreement_of(mimicked, decisions[unseen])
        quality |= {"coverage": float(np.mean(covering > 0)), "overlap": float(np.mean(covering > 1))}
        notes = caveats("set of rules", quality["fidelity"], quality["baseline"])
        return RuleSet(rules=rules, default=default, quality=quality, notes=notes)


class Draft(NamedTuple):
    conditions: tuple[int, ...]
    """Positions in the pool, the outer one first."""
    label: int
    covers: Mask


class Search:
    def __init__(
        self, weights: RuleSetSearch, scope: Scope, options: Options, rows: Floats, decisions: NDArray[Any]
    ) -> None:
        self._weights = weights
        self._codes, self._labels = pd.factorize(decisions)
        usable = scope.schema.positions(options.features)
        outer = usable if weights.among is None else [j for j in scope.schema.positions(weights.among) if j in usable]
        self._pool = _pool(scope, rows, self._codes, usable, () if weights.among is None else tuple(outer))
        self._features = [scope.schema.position(one.feature.name) for one in self._pool]
        self._outer = np.isin(self._features, outer)
        self._meets = meeting(self._pool, rows, scope.schema).astype(np.float32)
        self._wrong = weights.disagreement * (self._codes != np.arange(len(self._labels))[:, None])
        self._price = weights.predicate * len(rows)

    def best(self, most: int) -> list[Draft]:
        rules: list[Draft] = []
        while len(rules) < most and (new := self._best_beside(rules)):
            rules.append(new)
        # The first rules were chosen without the later ones in view, so each must win its place again.
        for old in rules[:-1]:
            others = [rule for rule in rules if rule is not old]
            new = self._best_beside(others)
            if new is None or (new.conditions, new.label) != (old.conditions, old.label):
                rules = max([rules, others, *([[*others, new]] if new else [])], key=self._objective)
        return sorted(rules, key=lambda rule: -rule.covers.sum())

    def clauses(self, rules: list[Draft]) -> tuple[tuple[Clause, ...], Any]:
        """The rules, and the commonest decision among the rows that they leave."""
        left = self._codes[self._covering(rules) == 0]
        default = self._labels[np.bincount(left if len(left) else self._codes).argmax()]
        clauses = (
            Clause(
                self._pool[rule.conditions[0]],
                tuple(self._pool[at] for at in rule.conditions[1:]),
                native(self._labels[rule.label]),
                float(np.mean(self._codes[rule.covers] == rule.label)),
                float(rule.covers.mean()),
            )
            for rule in rules
        )
        return tuple(clauses), native(default)

    def _covering(self, rules: list[Draft]) -> NDArray[np.intp]:
        return np.asarray(np.sum([np.zeros(len(self._codes), np.intp), *(rule.covers for rule in rules)], axis=0))

    def _objective(self, rules: list[Draft]) -> float:
        covering = self._covering(rules)
        faults = sum(self._wrong[rule.label] @ rule.covers + self._cost(rule.conditions) for rule in rules)
        return float((covering > 0).sum() - self._weights.overlap * np.maximum(covering - 1, 0).sum() - faults)

    def _cost(self, conditions: tuple[int, ...]) -> float:
        outer, *inner = (self._features[at] for at in conditions)
        return self._price * (len(conditions) + inner.count(outer))

    def _best_beside(self, rules: list[Draft]) -> Draft | None:
        """The rule that adds most to the objective, by a beam search with one matrix product for each condition."""
        if not self._pool:
            return None
        gains = (np.where(self._covering(rules), -self._weights.overlap, 1.0) - self._wrong).astype(np.float32)
        in_use = sorted({rule.conditions[0] for rule in rules})
        may_lead = (
            self._outer
            if len(in_use) < self._weights.neighbourhoods
            else np.bincount(in_use, minlength=len(self._pool)) > 0
        )
        best, most = None, 0.0
        hopes = np.maximum(gains, 0).sum(axis=1)
        for label in np.argsort(-hopes, kind="stable").tolist():
            if hopes[label] - self._price <= most:
                break
            beam: list[tuple[int, ...]] = [()]
            worth = gains[label][None]
            for depth in range(self._weights.width):
                totals = worth @ self._meets.T
                # A rule starts with an outer condition, and repeats none.
                totals[(np.arange(len(beam))[:, None], beam) if depth else (0, ~may_lead)] = -np.inf
                at, new = divmod(int(totals.argmax()), len(self._pool))
                if (total := totals[at, new] - self._cost((*beam[at], new))) > most:
                    best, most = ((*beam[at], new), label), total
                if depth + 1 == self._weights.width:
                    break
                # No further condition can bring a rule more than the sum of its gains, if it sheds all its losses.
                bounds = np.maximum(worth, 0) @ self._meets.T
                promise = np.where(bounds - self._price * (depth + 2) > most, totals + bounds, -np.inf).ravel()
                top = (
                    divmod(at, len(self._pool))
                    for at in np.argsort(-promise, kind="stable")[:BEAM].tolist()
                    if promise[at] > -np.inf
                )
                grown = list({frozenset((*beam[at], new)): (at, new) for at, new in top}.values())
                if not grown:
                    break
                beam = [(*beam[at], new) for at, new in grown]
                worth = worth[[at for at, _ in grown]] * self._meets[[new for _, new in grown]]
        return best and Draft(*best, np.asarray(self._meets[list(best[0])].all(axis=0)))


def _pool(
    scope: Scope, rows: Floats, codes: NDArray[np.intp], usable: list[int], wanted: tuple[int, ...]
) -> list[Condition]:
    """Each feature's best question and its negation: among all rows, and on either side of the very best ones."""
    splitter = Splitter(scope.schema, usable, rows, Splitter.targets(codes, quantity=False)[1], np.ones(len(rows)))
    found = [
        one for _, one in splitter.splits(np.arange(len(rows)), purity, len(usable) if wanted else FEATURES_IN_POOL)
    ]
    asked = found[:FEATURES_IN_POOL] + [one for one in found if scope.schema.position(one.feature.name) in wanted]
    for first in found[:SUBSPACES]:
        passes = satisfy([first], rows, scope.schema)
        for side in (passes, ~passes):
            if side.any():
                asked += [one for _, one in splitter.splits(np.flatnonzero(side), purity, FEATURES_IN_POOL // 2)]
    pool = []
    for one in asked:
        # The negation of a condition would mention missing values even where there are none.
        blanks = np.isnan(rows[:, scope.schema.position(one.feature.name)]).any()
        pool += [one, one.negated(blanks=bool(blanks))]
    return list({str(one): one for one in pool}.values())
