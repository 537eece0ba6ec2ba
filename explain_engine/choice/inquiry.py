"""One question being answered: every method that is run for it, and what they cost together."""

import zlib
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, TypeVar

import numpy as np
import pandas as pd

from explain_engine.choice import evaluation
from explain_engine.choice.claims import Check, Claim
from explain_engine.choice.generality import with_generality
from explain_engine.exact.values import Backgrounds
from explain_engine.features.values import as_frame, as_record
from explain_engine.limits.limit import Limit, combined
from explain_engine.methods.catalogue import brought_rows, resolved
from explain_engine.methods.method import check_pair
from explain_engine.model.black_box import BlackBox
from explain_engine.model.meter import Cost
from explain_engine.needs.options import Options
from explain_engine.needs.requirements import Requirements
from explain_engine.replica.replica import Disagreement
from explain_engine.results.explanation import Explanation
from explain_engine.sampling.sampler import Sampler
from explain_engine.scopes.population import Population, Tabular
from explain_engine.scopes.scope import Scope

Result = TypeVar("Result", bound=Explanation)


MASKED = "Its values come from a copy of the population in which the rare and the extreme ones are left out."


@dataclass(frozen=True)
class Mask:
    population: Population
    """Takes the real one's place in every explanation that names values."""
    unnamed: tuple[str, ...]


@dataclass(frozen=True, kw_only=True)
class Setting:
    """What all the questions to one explainer have in common."""

    box: BlackBox
    population: Population
    backgrounds: Backgrounds
    limits: dict[str, Limit]
    seed: int
    grades: tuple[Any, ...] = ()
    prefers_exact: bool = False
    better: str | None = None
    mask: Mask | None = None


class Inquiry:
    def __init__(self, setting: Setting) -> None:
        self._setting, self._population = setting, setting.population
        self._scopes: dict[object, Scope] = {}
        self._trusts_replica = True

    def run(self, options: Options) -> Explanation:
        return self._generate(options)[0]

    def evaluate(self, options: Options) -> Explanation:
        """Run, and measure how general the result is."""
        return with_generality(*self._generate(options))

    def choose(self, requirements: Requirements, start: Options) -> Explanation:
        self._population.check(requirements.limits, requirements.actionable)
        return evaluation.choose(requirements, self.evaluate, start, self._population)

    def check(self, options: Options, stored: Mapping[str, Any]) -> list[Claim]:
        self._trusts_replica = False
        filled, sampler, _ = resolved(self._labelled(options), self._population)
        # No method draws from this stream, so the samples are fresh.
        scope, rng = self._scope_for(filled, sampler), np.random.default_rng(self._setting.seed)
        return Check(stored, scope, sampler, rng, lambda: self.run(options).to_dict()).claims()

    def costed(self, explanation: Result) -> Result:
        costs = [scope.meter.cost for scope in self._scopes.values()]
        return replace(explanation, cost=Cost(sum(cost.calls for cost in costs), sum(cost.rows for cost in costs)))

    def _generate(self, options: Options) -> tuple[Explanation, Scope]:
        try:
            return self._attempt(options)
        except Disagreement:
            self._trusts_replica, self._scopes = False, {}
            return self._attempt(options)

    def _attempt(self, options: Options) -> tuple[Explanation, Scope]:
        setting = self._setting
        options, sampler, generator = resolved(self._labelled(options), self._population)
        assert options.method is not None
        self._population.check(options.limits, options.features)
        scope, mask = self._scope_for(options, sampler), self._mask_for(options)
        check_pair(sampler, generator, scope)

        # Each run starts its own stream, so nothing that ran before can shift it.
        rng = np.random.default_rng([setting.seed, zlib.crc32(options.method.encode())])
        limited = replace(options, limits=combined(setting.limits, options.limits))
        if mask and mask.unnamed:
            asked = scope.schema.names if options.features is None else options.features
            limited = replace(limited, features=[name for name in asked if name not in mask.unnamed])
        with scope.within_budget(generator.max_rows, generator.max_calls) as budget:
            result = generator.generate(scope, sampler, limited, rng)
        notes = {**result.notes, **self._population.notes, **scope.notes, **({"masked": MASKED} if mask else {})}
        if budget.reached:
            notes["budget"] = budget.note
        decision = scope.decision if scope.local else None
        told = replace(result, method=options.method, options=options, decision=decision, notes=notes)
        return replace(told, seed=setting.seed), scope

    def _scope_for(self, options: Options, sampler: Sampler) -> Scope:
        """Candidates share a scope, and with it the model's answers, unless they code their rows differently."""
        setting, mask = self._setting, self._mask_for(options)
        others, unit = brought_rows(options), sampler.traits.unit
        population = mask.population if mask else self._population
        key = options.point is None, others is None, unit, mask is None
        if key not in self._scopes:
            group = None if options.group is None else as_frame(options.group)
            point = None if options.point is None else as_record(options.point)
            scope = self._scopes[key] = population.scope(setting.box, point, group, others, unit)
            scope.grades, scope.backgrounds = setting.grades, setting.backgrounds
            scope.prefers_exact, scope.better = setting.prefers_exact, setting.better
            scope.replicas = scope.replicas if self._trusts_replica else None
        return self._scopes[key]

    def _labelled(self, options: Options) -> Options:
        """Name the values of whatever came as an array."""
        if not isinstance(self._population, Tabular):
            return options
        labelled = self._population.schema.labelled
        changes: dict[str, Any] = {}
        if options.point is not None:
            changes["point"] = labelled(as_record(options.point))
        if options.group is not None:
            changes["group"] = labelled(as_frame(options.group))
        brought = {name: one for name, one in options.parameters.items() if name in ("background", "other")}
        tables = {
            name: labelled(as_frame(one))
            for name, one in brought.items()
            if hasattr(one, "shape") and not isinstance(one, pd.DataFrame | pd.Series)
        }
        return replace(options, parameters={**options.parameters, **tables}, **changes)

    def _mask_for(self, options: Options) -> Mask | None:
        """The importances of no text in particular name the population's words."""
        names_no_value = options.format == "importance" and not (self._population.textual and options.point is None)
        return None if names_no_value else self._setting.mask
