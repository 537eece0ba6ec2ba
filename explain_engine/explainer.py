"""The engine's facade."""

from collections.abc import Mapping, Sequence
from copy import copy
from dataclasses import fields, replace
from pathlib import Path
from typing import Any, cast

import pandas as pd

from explain_engine.choice import evaluation, refinement
from explain_engine.choice.inquiry import Inquiry, Mask
from explain_engine.errors import ExplainError
from explain_engine.features import dummies
from explain_engine.features.schema import Schema
from explain_engine.features.values import Point, as_record
from explain_engine.generation.generator import Generator
from explain_engine.limits.limit import Limit, as_limits
from explain_engine.limits.quantity import Quantity
from explain_engine.methods.catalogue import SAMPLERS
from explain_engine.model.black_box import BlackBox
from explain_engine.needs.context import Context
from explain_engine.needs.options import Options
from explain_engine.needs.requirements import Requirements
from explain_engine.needs.translation import PAPERS_TABLE, Table
from explain_engine.results.counterfactuals import Counterfactuals
from explain_engine.results.explanation import Explanation
from explain_engine.results.importance import Importance
from explain_engine.results.local_model import LocalModel
from explain_engine.results.rule import Rule
from explain_engine.results.tree import Tree
from explain_engine.sampling.custom import Draw
from explain_engine.sampling.sampler import Sampler
from explain_engine.scopes.corpus import Corpus
from explain_engine.scopes.population import Population, Tabular, outline


class Explainer:
    """Explains a model by calling it. The same question always gets the same answer.

    `model` has `predict`, or is a function of a DataFrame. `data` holds the population's features. `favourable` is
    the class that people want, or a regressor's (low, high). `levels` orders the levels of columns that have an
    order. `limits` says what advice may do, by feature or by an expression over features. `table` is a file that
    replaces IBEX's Table 1.

    `text` names the data's one column if that holds texts. Texts may also be a list or a Series, and the model then
    gets a list of strings. `groups` names sets of dummy columns that are one feature; by default they are detected.
    `schema` takes the place of `data` where there are no real rows: (low, high) or a list of levels for each column.
    """

    def __init__(
        self,
        model: Any,
        data: pd.DataFrame | pd.Series | Sequence[str] | None = None,
        favourable: Any = None,
        seed: int = 0,
        *,
        levels: Mapping[str, Sequence[Any]] | None = None,
        limits: Mapping[str, Limit] | None = None,
        table: str | Path | None = None,
        text: str | None = None,
        groups: Mapping[str, Sequence[str]] | None = None,
        schema: Mapping[str, Sequence[Any]] | None = None,
    ) -> None:
        self._seed = seed
        self._limits = as_limits(limits)
        self._table = Table.read(Path(table or PAPERS_TABLE))
        takes_strings = isinstance(data, pd.Series | list | tuple)
        if takes_strings:
            text = text or str(getattr(data, "name", None) or "text")
            data = pd.DataFrame({text: pd.Series(data, dtype=object)})
        self._population: Population
        if text is not None and isinstance(data, pd.DataFrame):
            self._population = Corpus(data, text, seed)
        else:
            self._population = _tabular(data, schema, levels or {}, groups, self._limits, seed)
        self._population.check(self._limits)
        self._mask: Mask | None = None
        self._box = BlackBox(model, self._population.frame, favourable, takes_strings=takes_strings)

    def explain(self, question: Context | Requirements | Options | None = None) -> Explanation:
        """Answer a question put at any of IBEX's three levels."""
        inquiry = self._inquiry()
        if isinstance(question, Options):
            return inquiry.costed(inquiry.evaluate(question))
        if isinstance(question, Requirements):
            return inquiry.costed(inquiry.choose(question, Options()))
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
        inquiry = self._inquiry()
        refined = refinement.refine(explanation, wish, inquiry.choose, inquiry.evaluate)
        return inquiry.costed(replace(refined, context=explanation.context))

    def replay(self, stored: Mapping[str, Any]) -> Explanation:
        """Compute an explanation again from its `to_dict()`, with this explainer's seed."""
        options = Options(**stored["options"])
        if options.generator is not None or options.sampler not in (None, *SAMPLERS):
            raise ExplainError("A sampler or generator that was given as an object is not stored. Compose it again.")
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
        return self._run(_options(options, method=name, point=point))

    def compose(
        self, sampler: Sampler | Draw | str, generator: Generator, point: Point | None = None, **options: Any
    ) -> Explanation:
        """Run any sampler with any generator. A pair that does not fit is refused, with the reason.

        A sampler may also be a function `(subjects, population, count, rng)` that returns a DataFrame of samples.
        """
        return self._run(_options(options, sampler=sampler, generator=generator, point=point))

    def counterfactuals(
        self,
        point: Point,
        actionable: Sequence[str] | None = None,
        target: Any = None,
        realism: int = 2,
        count: int = 3,
    ) -> Counterfactuals:
        """Up to `count` ways to reach the target, each by changing another set of the actionable features."""
        if realism == 2 and self._population.empty:
            # The default must work without real rows too. The result's options say which realism it has.
            realism = 1
        found = self.run("counterfactuals", point, features=actionable, realism=realism, target=target, count=count)
        return cast(Counterfactuals, found)

    def anchor(self, point: Point, precision: float = 0.95) -> Rule:
        """Conditions that the point meets, and under which the model keeps to its outcome."""
        return cast(Rule, self.run("anchors", as_record(point), precision=precision))

    def shapley(self, point: Point, background: pd.DataFrame | None = None) -> Importance:
        """Every feature's share of the gap between the point's score and the background's mean score."""
        return cast(Importance, self.run("shapley", point, background=background))

    def lime(self, point: Point) -> LocalModel:
        """The weights of a linear model of the point's neighbourhood, with its fit on fresh samples."""
        return cast(LocalModel, self.run("lime", point))

    def tree(self, leaves: int = 3) -> Tree:
        """The tree of at most this many leaves that agrees best with the model on the population."""
        return cast(Tree, self.run("surrogate_tree", max_size=leaves))

    def quantity(self, expression: str, point: Point) -> float:
        """Compute an expression over features for one point, as a limit on it does. NaN if a value is missing."""
        if self._population.textual:
            raise ExplainError("A text has no numbers for an expression.")
        scope = self._population.scope(self._box, as_record(point))
        return float(Quantity(expression, scope.schema)(scope.point[None])[0])

    def masked(self, rows: pd.DataFrame, unnamed: Sequence[str] = ()) -> "Explainer":
        """A copy that names only values from `rows`, a table with the private ones left out, and the point's own.

        Importances name no other value, so they are still taken against the real population. The features in
        `unnamed` appear in nothing else.
        """
        other = copy(self)
        other._mask = Mask(self._population.with_rows(rows, self._seed), tuple(unnamed))
        return other

    def _inquiry(self) -> Inquiry:
        return Inquiry(self._box, self._population, self._limits, self._seed, self._mask)

    def _run(self, options: Options) -> Explanation:
        inquiry = self._inquiry()
        return inquiry.costed(inquiry.run(options))


def _options(keywords: dict[str, Any], **fixed: Any) -> Options:
    general = {field.name: keywords.pop(field.name) for field in fields(Options) if field.name in keywords}
    return Options(**{**general, **fixed, "parameters": {**general.get("parameters", {}), **keywords}})


def _tabular(
    data: Any,
    schema: Mapping[str, Sequence[Any]] | None,
    levels: Mapping[str, Sequence[Any]],
    groups: Mapping[str, Sequence[str]] | None,
    limits: Mapping[str, Limit],
    seed: int,
) -> Tabular:
    if schema:
        if data is not None and len(data):
            raise ExplainError("Give the data or a schema, not both.")
        spanning = outline(schema)
        numbered = {name: values for name, values in schema.items() if isinstance(values, list)}
        ordered = {name: sorted(values) for name, values in numbered.items() if spanning[name].dtype.kind in "if"}
        return Tabular(spanning[:0], Schema.of(spanning, {**ordered, **levels}, groups or {}), seed)
    if not isinstance(data, pd.DataFrame) or data.empty:
        raise ExplainError("The data must be a DataFrame of the population's features. With no rows, give a `schema`.")
    if groups is None:
        # A column that the caller has said something about is a feature in their eyes.
        groups = dummies.detect(data.rename(columns=str), {*levels, *limits})
    return Tabular(data, Schema.of(data, levels, groups), seed)
