"""The engine's facade."""

import zlib
from collections.abc import Mapping, Sequence
from dataclasses import fields, replace
from functools import partial
from pathlib import Path
from typing import Any, cast

import numpy as np
import pandas as pd

from explain_engine.black_box import BlackBox
from explain_engine.errors import ExplainError
from explain_engine.limits import Limit, as_limits, check_limits, combined
from explain_engine.methods.catalogue import completed, composed
from explain_engine.needs import evaluation, refinement
from explain_engine.needs.context import Context
from explain_engine.needs.generality import with_generality
from explain_engine.needs.options import Options
from explain_engine.needs.requirements import Requirements
from explain_engine.needs.translation import PAPERS_TABLE, Table
from explain_engine.results.counterfactuals import Counterfactuals
from explain_engine.results.explanation import Explanation
from explain_engine.results.importance import Importance
from explain_engine.results.rule import Rule
from explain_engine.results.tree import Tree
from explain_engine.schema import Schema
from explain_engine.scope import Scope
from explain_engine.values import Point, as_record

MOST_ROWS = 10_000


class Explainer:
    """Explains a model by calling it. The same question always gets the same answer.

    `model` has `predict`, or is a function of a DataFrame. `data` holds the population's features. `favourable` is
    the class that people want, or a regressor's (low, high). `levels` orders the levels of columns that have an
    order. `limits` says what advice may do, by feature or by an expression over features. `table` is a file that
    replaces IBEX's Table 1.
    """

    def __init__(
        self,
        model: Any,
        data: pd.DataFrame,
        favourable: Any = None,
        seed: int = 0,
        *,
        levels: Mapping[str, Sequence[Any]] | None = None,
        limits: Mapping[str, Limit] | None = None,
        table: str | Path | None = None,
    ) -> None:
        self._schema = Schema.of(data, levels or {})
        self._seed = seed
        self._limits = as_limits(limits)
        check_limits(self._limits, self._schema)
        self._table = Table.read(Path(table or PAPERS_TABLE))
        self._notes = {}
        if len(data) > MOST_ROWS:
            self._notes["subsampled"] = f"{MOST_ROWS:,} of the population's {len(data):,} rows were used."
            data = data.sample(MOST_ROWS, random_state=seed)
        self._population = self._schema.encode(data)
        self._box = BlackBox(model, data, favourable)

    def explain(self, question: Context | Requirements | Options | None = None) -> Explanation:
        """Answer a question put at any of IBEX's three levels."""
        if isinstance(question, Options):
            options = completed(question)
            scope = self._scope(options.point)
            return self._costed(self._evaluated(scope, options), scope)
        if isinstance(question, Requirements):
            scope = self._scope(question.point)
            return self._costed(self._choose(scope, question, Options()), scope)
        if not isinstance(question, Context | None):
            raise ExplainError(f"Ask with a Context, Requirements or Options, not {type(question).__name__}.")
        context = question or Context()
        requirements, notes = self._table.translate(context)
        explanation = self.explain(requirements)
        return replace(explanation, context=context, notes={**notes, **explanation.notes})

    def requirements(self, context: Context) -> Requirements:
        """What a context asks for, to be read, or changed with `dataclasses.replace` and passed to `explain`."""
        return self._table.translate(context)[0]

    def refine(self, explanation: Explanation, wish: str) -> Explanation:
        """The explanation made `simpler`, `more_detail`, `more_general`, `more_realistic`, `other_format` or
        `actionable`. If that cannot be done it comes back as it was, with the note "unchanged"."""
        scope = self._scope(explanation.options.point)
        refined = refinement.refine(explanation, wish, partial(self._choose, scope))
        return self._costed(replace(refined, context=explanation.context), scope)

    def replay(self, stored: Mapping[str, Any]) -> Explanation:
        """Compute an explanation again from its `to_dict()`, with this explainer's seed."""
        options = Options(**stored["options"])
        explanation = self.explain(options) if "generality" in stored["quality"] else self._run(options)
        if any(element["values"] for element in stored["requirements"].values()):
            rest = {"priorities": stored["priorities"], "actionable": stored["actionable"], "limits": options.limits}
            asked = Requirements(**stored["requirements"], **rest, point=options.point)
            explanation = evaluation.judged(explanation, asked)
        context = stored["context"] and Context(**stored["context"])
        assumed = self._table.translate(context)[1] if context else {}
        notes = {key: note for key, note in assumed.items() if key in stored["notes"]}
        return replace(explanation, context=context, notes={**notes, **explanation.notes})

    def run(self, name: str, point: Point | None = None, **options: Any) -> Explanation:
        """Run one method. The keywords are fields of `Options`, or the method's own parameters."""
        general = {field.name: options.pop(field.name) for field in fields(Options) if field.name in options}
        return self._run(Options(**{"parameters": options, **general}, method=name, point=point))

    def counterfactuals(
        self,
        point: Point,
        actionable: Sequence[str] | None = None,
        target: Any = None,
        realism: int = 2,
        count: int = 3,
    ) -> Counterfactuals:
        """Up to `count` ways to reach the target, each by changing another set of the actionable features."""
        found = self.run("counterfactuals", point, features=actionable, realism=realism, target=target, count=count)
        return cast(Counterfactuals, found)

    def anchor(self, point: Point, precision: float = 0.95) -> Rule:
        """Conditions that the point meets, and under which the model keeps to its outcome."""
        return cast(Rule, self.run("anchors", as_record(point), precision=precision))

    def shapley(self, point: Point, background: pd.DataFrame | None = None) -> Importance:
        """Every feature's share of the gap between the point's score and the background's mean score."""
        return cast(Importance, self.run("shapley", point, background=background))

    def tree(self, leaves: int = 3) -> Tree:
        """The tree of at most this many leaves that agrees best with the model on the population."""
        return cast(Tree, self.run("surrogate_tree", max_size=leaves))

    def _scope(self, point: Point | None) -> Scope:
        return Scope(self._box, self._schema, self._population, None if point is None else as_record(point))

    def _choose(self, scope: Scope, requirements: Requirements, start: Options) -> Explanation:
        self._schema.positions(requirements.actionable)
        return evaluation.choose(requirements, lambda options: self._evaluated(scope, completed(options)), start)

    def _evaluated(self, scope: Scope, options: Options) -> Explanation:
        return with_generality(self._generate(scope, options), scope)

    def _run(self, options: Options) -> Explanation:
        options = completed(options)
        scope = self._scope(options.point)
        return self._costed(self._generate(scope, options), scope)

    def _generate(self, scope: Scope, options: Options) -> Explanation:
        assert options.method is not None
        check_limits(options.limits, self._schema)
        sampler, generator = composed(options)
        # Each run starts its own stream, so nothing that ran before can shift it.
        rng = np.random.default_rng([self._seed, zlib.crc32(options.method.encode())])
        result = generator.generate(
            scope, sampler, replace(options, limits=combined(self._limits, options.limits)), rng
        )
        notes = {**result.notes, **self._notes}
        if unseen := [
            new.name for new, old in zip(scope.schema, self._schema, strict=True) if new.levels != old.levels
        ]:
            notes["unseen_value"] = f"No row of the population has the point's {', '.join(unseen)}."
        decision = scope.decision if scope.local else None
        return replace(result, method=options.method, seed=self._seed, options=options, decision=decision, notes=notes)

    def _costed(self, explanation: Explanation, scope: Scope) -> Explanation:
        return replace(explanation, cost=scope.meter.cost)
