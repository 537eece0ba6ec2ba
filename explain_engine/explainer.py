"""The engine's facade."""

from collections.abc import Mapping, Sequence
from copy import copy
from dataclasses import fields, replace
from pathlib import Path
from typing import Any, cast

import pandas as pd

from explain_engine.choice import evaluation, refinement, tables
from explain_engine.choice.claims import Claim
from explain_engine.choice.inquiry import Inquiry, Mask, Setting
from explain_engine.errors import ExplainError, check_choice
from explain_engine.exact.values import Backgrounds
from explain_engine.features.tables import as_data_frame, converter_for
from explain_engine.features.values import Point, Rows, as_frame, as_record
from explain_engine.generation.directions import Direction, directions
from explain_engine.generation.generator import Generator
from explain_engine.limits.limit import Limit, as_limits
from explain_engine.limits.quantity import Quantity
from explain_engine.methods.catalogue import SAMPLERS
from explain_engine.model.black_box import BlackBox
from explain_engine.model.wrapping import as_model, sparing_empty_texts
from explain_engine.needs.context import Context
from explain_engine.needs.options import Options
from explain_engine.needs.requirements import Requirements
from explain_engine.needs.translation import PAPERS_TABLE, Table
from explain_engine.results.counterfactuals import Counterfactuals
from explain_engine.results.explanation import Explanation
from explain_engine.results.importance import Importance
from explain_engine.results.local_model import LocalModel
from explain_engine.results.rule import Rule
from explain_engine.results.tables import CounterfactualTable, ShapleyTable
from explain_engine.results.tree import Tree
from explain_engine.sampling.custom import Draw
from explain_engine.sampling.sampler import Sampler
from explain_engine.scopes.corpus import Corpus
from explain_engine.scopes.describing import is_a_list_of_texts, tabular
from explain_engine.scopes.population import Population, Tabular
from explain_engine.scopes.weights import without_weights


class Explainer:
    """Explains a model by calling it, or where that is exact by reading it. A question always has the same answer.

    `model` has `predict`, or is a function of a DataFrame. `data` holds the population's features, as a
    pandas, polars, NumPy or sparse table. `favourable` is
    the class that people want, or a regressor's (low, high). `levels` orders the levels of columns that have an
    order. `limits` says what advice may do, by feature or by an expression over features. `table` is a file that
    replaces IBEX's Table 1.

    `text` names the data's one column if that holds texts. Texts may also be a list or a Series, and the model then
    gets a list of strings. `groups` names sets of dummy columns that are one feature; by default they are detected.
    `schema` takes the place of `data` where there are no real rows: (low, high) or a list of levels for each column.

    `special` lists a column's numbers that are codes, such as -9 for "no file"; by default, obvious ones are detected.
    `grades` orders the classes, the best first, and advice then aims at the next better one. With `prefer_exact`, a
    point's Shapley values are on the model's raw scale wherever only that makes them exact. `better` is "lower" or
    "higher" for a regressor whose every gain counts, as with a price: advice with no target then gains the most.
    `weights` says how much each row of a table counts: the name of a column that is no feature, or a number for each.
    """

    def __init__(
        self,
        model: Any,
        data: Any = None,
        favourable: Any = None,
        seed: int = 0,
        *,
        levels: Mapping[str, Sequence[Any]] | None = None,
        limits: Mapping[str, Limit] | None = None,
        table: str | Path | None = None,
        text: str | None = None,
        groups: Mapping[str, Sequence[str]] | None = None,
        schema: Mapping[str, Sequence[Any]] | None = None,
        special: Mapping[str, Sequence[float]] | None = None,
        grades: Sequence[Any] | None = None,
        prefer_exact: bool = False,
        better: str | None = None,
        weights: Any = None,
    ) -> None:
        model, own_limits = as_model(model, favourable), as_limits(limits)
        self._table = Table.read(Path(table or PAPERS_TABLE))
        population: Population
        if weights is not None and (text or is_a_list_of_texts(data)):
            raise ExplainError("`weights` are for the rows of a table, and not for texts.")
        if is_a_list_of_texts(data):
            text = text or str(getattr(data, "name", None) or "text")
            population = Corpus(pd.DataFrame({text: pd.Series(list(data), dtype=object)}), text, seed)
            box = BlackBox(
                sparing_empty_texts(model), population.frame, favourable, lambda rows: rows.iloc[:, 0].tolist()
            )
        elif text is not None and isinstance(frame := as_data_frame(data), pd.DataFrame):
            population = Corpus(frame, text, seed)
            box = BlackBox(sparing_empty_texts(model), population.frame, favourable, lambda rows: rows)
        else:
            frame, weights = (
                (as_data_frame(data), None) if weights is None else without_weights(as_data_frame(data), weights)
            )
            described: dict[str, Any] = {
                "levels": levels or {},
                "groups": groups,
                "special": special,
                "weights": weights,
            }
            population = tabular(frame, schema, own_limits, seed, **described)
            given = population.frame if schema or isinstance(data, pd.DataFrame) else data
            box = BlackBox(model, population.frame, favourable, converter_for(given, model))
        population.check(own_limits)
        if better is not None:
            check_choice("value of `better`", better, ("lower", "higher"))
            if box.classes is not None or population.textual:
                raise ExplainError("`better` is for a regressor on a table. For classes, give `favourable`.")
        self._setting = Setting(
            box=box,
            population=population,
            backgrounds=Backgrounds(box, population.weighted),
            limits=own_limits,
            seed=seed,
            grades=tuple(box.outcome(grade).label for grade in grades or ()),
            prefers_exact=prefer_exact,
            better=better,
        )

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
        """Compute an explanation again from its `to_dict()`, by today's methods and with this explainer's seed."""
        options, inquiry = _stored_options(stored), self._inquiry()
        explanation = inquiry.costed((inquiry.evaluate if "generality" in stored["quality"] else inquiry.run)(options))
        if any(element["values"] for element in stored["requirements"].values()):
            rest = {"priorities": stored["priorities"], "actionable": stored["actionable"], "limits": options.limits}
            rest |= {"point": options.point, "target": options.parameters.get("target")}
            asked = Requirements(**stored["requirements"], **rest)
            explanation = evaluation.judged(explanation, asked)
        context = stored["context"] and Context(**stored["context"])
        assumed = self._table.translate(context)[1] if context else {}
        notes = {key: note for key, note in assumed.items() if key in stored["notes"]}
        return replace(explanation, context=context, notes={**notes, **explanation.notes})

    def check(self, stored: Mapping[str, Any]) -> list[Claim]:
        """Test on the model what an explanation's `to_dict()` claims, whichever edition of the methods made it."""
        return self._inquiry().check(_stored_options(stored), stored)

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
        if realism == 2 and self._setting.population.empty:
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

    def shapley_table(
        self,
        rows: Rows,
        background: Rows | None = None,
        target: Any = None,
        scale: str = "probability",
        *,
        progress: bool | None = None,
    ) -> ShapleyTable:
        """Every row's Shapley values toward one class, by default the favourable. They are exact where they can be.

        `scale="raw"` is the model's margin, such as log-odds, on which boosted trees and linear classifiers are exact.
        On the scale of probabilities, their values are those of the log-odds, rescaled against each background row.
        """
        theirs = None if background is None else self._table_of(background)
        return tables.shapley_table(self._setting, self._table_of(rows), theirs, target, scale, progress)

    def counterfactual_table(
        self,
        rows: Rows,
        actionable: Sequence[str] | None = None,
        target: Any = None,
        realism: int = 2,
        count: int = 3,
        *,
        progress: bool | None = None,
    ) -> CounterfactualTable:
        """For each row, what `counterfactuals` gives. The rows share their calls to the model."""
        frame = self._table_of(rows)

        def explain(at: int) -> Counterfactuals:
            return self.counterfactuals(frame.iloc[[at]], actionable, target, realism, count)

        return CounterfactualTable(tuple(tables.for_each(range(len(frame)), explain, progress)), frame.index)

    def lime(self, point: Point) -> LocalModel:
        """The weights of a linear model of the point's neighbourhood, with its fit on fresh samples."""
        return cast(LocalModel, self.run("lime", point))

    def tree(self, leaves: int = 3) -> Tree:
        """The tree of at most this many leaves that agrees best with the model on the population."""
        return cast(Tree, self.run("surrogate_tree", max_size=leaves))

    def quantity(self, expression: str, point: Point) -> float:
        """Compute an expression over features for one point, as a limit on it does. NaN if a value is missing."""
        if self._setting.population.textual:
            raise ExplainError("A text has no numbers for an expression.")
        scope = self._setting.population.scope(self._setting.box, as_record(point))
        return float(Quantity(expression, scope.schema)(scope.point[None])[0])

    def directions(self, point: Point, names: Sequence[str]) -> dict[str, Direction]:
        """Whether each of these numbers is too low or too high. Those of which the model shows nothing are left out."""
        setting = self._setting
        population = setting.mask.population if setting.mask else setting.population
        if setting.box.favourable is None:
            raise ExplainError("A direction needs a favourable outcome. Give `favourable`.")
        return directions(population.scope(setting.box, as_record(point)), names, setting.box.favourable)

    def masked(self, rows: pd.DataFrame, unnamed: Sequence[str] = ()) -> "Explainer":
        """A copy that names only values from `rows`, a table with the private ones left out, and the point's own.

        Importances name no other value, so they are still taken against the real population. The features in
        `unnamed` appear in nothing else.
        """
        other = copy(self)
        mask = Mask(self._setting.population.with_rows(rows, self._setting.seed), tuple(unnamed))
        other._setting = replace(self._setting, mask=mask)
        return other

    def _table_of(self, rows: Rows) -> pd.DataFrame:
        population = self._setting.population
        if not isinstance(population, Tabular):
            return as_frame(list(rows) if isinstance(rows, pd.Series) else rows)
        return population.schema.labelled(as_frame(rows))

    def _inquiry(self) -> Inquiry:
        return Inquiry(self._setting)

    def _run(self, options: Options) -> Explanation:
        inquiry = self._inquiry()
        return inquiry.costed(inquiry.run(options))


def _stored_options(stored: Mapping[str, Any]) -> Options:
    options = Options(**stored["options"])
    if options.generator is not None or options.sampler not in (None, *SAMPLERS):
        raise ExplainError("A sampler or generator that was given as an object is not stored. Compose it again.")
    return options


def _options(keywords: dict[str, Any], **fixed: Any) -> Options:
    general = {field.name: keywords.pop(field.name) for field in fields(Options) if field.name in keywords}
    return Options(**{**general, **fixed, "parameters": {**general.get("parameters", {}), **keywords}})
