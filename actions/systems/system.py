"""One decision system, ready to be asked about.

It joins four parts, and changes none of them: a table of cases, a decider, a vocabulary, and the engine with its cache.
A masked or a translated view is another system, which shares the parts that are the same.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from actions.languages.folders import ENGLISH, code_of
from actions.languages.language import Gender
from actions.systems.asking.decider import Decider, Verdict
from actions.systems.asking.explaining import Explaining
from actions.systems.cases.case_table import CaseTable
from actions.systems.cases.masking import masked
from actions.systems.cases.population import Population
from actions.systems.describing.description import Description, Translation
from actions.systems.describing.terms import Term, terms_of
from actions.systems.describing.vocabulary import Vocabulary
from actions.systems.errors import UnknownCase
from actions.systems.models.adapter import Adapter
from actions.systems.models.price import Price
from explain_engine import Table, as_record, cached_property


@dataclass(frozen=True)
class Versions:
    engine: str
    model: str
    population: str
    description: str

    @property
    def key(self) -> str:
        """Names the system's version, whichever engine explains it."""
        return f"{self.model}-{self.population}-{self.description}"


class System:
    def __init__(
        self,
        versions: Versions,
        table: CaseTable,
        decider: Decider,
        vocabulary: Vocabulary,
        explaining: Explaining,
        english: "System | None" = None,
    ) -> None:
        """`english` is the system that this one is a translation of."""
        self.versions, self._english = versions, english
        self._table, self._decider, self._vocabulary, self._explaining = table, decider, vocabulary, explaining
        self._translated: dict[str, System] = {}

        self.cases, self.population, self.truth = table.cases, table.population, table.truth
        self.recorded_decisions, self.audited, self.is_masked = table.recorded_decisions, table.audited, table.is_masked
        self.find, self.record, self.modelled = table.find, table.record, table.modelled

        self.model, self.outcomes, self.favourable = decider.model, decider.outcomes, decider.favourable
        self.grades, self.is_favourable, self.rows = decider.grades, decider.is_favourable, decider.rows
        self.leaning, self.lead, self.policies_holding = decider.leaning, decider.lead, decider.policies_holding
        self.decisions, self.runner_up = decider.decisions, decider.runner_up
        self.true_values = decider.true_values[:0] if table.is_masked else decider.true_values
        self.cutoff, self.has_cutoff = None if table.is_masked else decider.cutoff, decider.cutoff is not None

        self.description, self.terms, self.bands = vocabulary.description, vocabulary.terms, vocabulary.bands
        self.language, self.translation = vocabulary.language, vocabulary.translation
        self.name, self.textual = self.description.name, self.description.text is not None
        self.price = Price(self.description, self.language, self.gender) if self.description.priced else None
        """None unless the decision is a figure. Then `outcomes` are only the two sides of the average."""

        self.explainer, self.directions, self.quantity = (
            explaining.explainer,
            explaining.directions,
            explaining.quantity,
        )

    @classmethod
    def of(
        cls,
        description: Description,
        cases: pd.DataFrame,
        truth: pd.Series,
        model: Adapter,
        versions: Versions,
        *,
        decisions: pd.Series,
        requirements: Path | None = None,
        recorded: pd.DataFrame | None = None,
        audited: pd.DataFrame | None = None,
    ) -> "System":
        """Put a system together. `cases` has the features, by case id. A regressor's `truth` may be its true values."""
        terms = {} if description.text is not None else terms_of(description, cases)
        true_values = truth if model.bands and truth.dtype.kind == "f" else truth[:0]
        if model.bands and len(true_values):
            truth = pd.Series(model.bands.outcomes(truth), truth.index)
        decider = Decider(description, model, cases, true_values)
        figures = decisions if description.priced else None
        if model.bands and figures is not None:
            decisions = pd.Series(model.bands.outcomes(figures), figures.index)
        population = Population(cases, decisions, decisions == decider.favourable, terms, figures)
        table = CaseTable(population, truth, recorded, audited)
        vocabulary = Vocabulary.of(description, terms, model.bands, cases)
        return cls(versions, table, decider, vocabulary, Explaining.of(description, table, decider, requirements))

    def over(self, wrap: Callable[[Any], Any]) -> "System":
        """This system with its own caches, to ask `wrap(model)`: a classifier of the features, as `model` is."""
        decider = self._decider.over(wrap)
        return System(self.versions, self._table, decider, self._vocabulary, self._explaining.over(decider))

    @cached_property
    def masked(self) -> "System":
        """The view for a person who may learn of their own case only.

        It has no other case's id or value, no rare level and no cut-off, so no reply that is worded from it can leak
        one. It is in English, and is translated afterwards.
        """
        if self._english:
            return self._english.masked
        table = masked(self._table, textual=self.textual)
        vocabulary = Vocabulary.of(self.description, dict(table.population.terms), self.bands, table.cases)
        return System(self.versions, table, self._decider, vocabulary, self._explaining.masked(table))

    @property
    def for_its_people(self) -> "System":
        """What the person whom a decision is about is answered from."""
        if self.description.public or self.is_masked:
            return self
        return self.masked.translated(self.language.tag, self.translation)

    def translated(self, tag: str, own: Translation | None = None) -> "System":
        """The view that words everything in a language. It shares the explainer, so its figures are the same.

        `own` is by default this version's translation. A later version's serves as well, since it changes no decision.
        """
        if self._english or tag == ENGLISH:
            return self._english.translated(tag, own) if self._english else self
        own, view = own or self.description.languages.get(code_of(tag), Translation()), self._translated.get(tag)
        if view is None or (view.translation is not own and view.translation != own):
            vocabulary = self._vocabulary.translated(tag, own)
            view = System(self.versions, self._table, self._decider, vocabulary, self._explaining, self)
            self._translated[tag] = view
        return view

    def decides_like(self, other: "System") -> bool:
        """Whether another version is sure to give the same outcomes: it has the same model, cut-offs and policies."""
        own, theirs = self.english.description, other.english.description
        return self.versions.model == other.versions.model and all(
            getattr(own, part) == getattr(theirs, part) for part in ("outcomes", "policies", "derived")
        )

    @property
    def english(self) -> "System":
        return self._english or self

    @property
    def gender(self) -> Gender:
        """That of what a case is called."""
        return self.translation.gender or self.language.gender

    def sentence(self, text: str) -> str:
        """One of the operator's own texts, or an outcome's label, in this view's language if it is translated."""
        outcomes = {self.english.outcome(one): self.outcome(one) for one in self.outcomes}
        return self.translation.sentences.get(text) or outcomes.get(text, text)

    def outcome(self, decision: Any) -> str:
        """Word a decision so that it completes "the application was …"."""
        if self.price:
            return self.price.outcome(decision)
        described = self.description.outcomes.get(str(decision))
        return (described and described.label) or str(decision)

    def are_same(self, one: Any, other: Any) -> bool:
        """Whether two decisions agree. Figures do if only their rounding parts them."""
        return self.price.are_same(one, other) if self.price else bool(one == other)

    @property
    def terms_and_rules(self) -> dict[str, Term]:
        """All that a person can name: the features, and the quantities of the description's rules."""
        return self._vocabulary.terms_and_rules

    @property
    def example(self) -> str:
        """The case to show a newcomer: the one that the description names, or else the first unfavourable one."""
        return self.find(self.description.example or "") or self._table.first_unfavourable()

    @property
    def unseen_places(self) -> NDArray[np.intp]:
        return self._table.unseen_places

    @property
    def takes_the_highest(self) -> bool:
        return self._decider.takes_the_highest

    @property
    def typical_error(self) -> float | None:
        return self._decider.typical_error

    @property
    def requirements_table(self) -> Table:
        return self._explaining.requirements_table

    def text_of(self, point: Mapping[str, Any]) -> str:
        return str(point[self.description.text or ""] or "")

    def case(self, typed: str) -> str:
        found = self.find(typed)
        if found is None:
            raise UnknownCase(self.description.subject, typed, self.description.title)
        return found

    def recorded(self, case: str) -> tuple[Any, list[str]]:
        """The decision that the table records for a case, or None, and its reasons."""
        if case not in self.recorded_decisions.index:
            return None, []
        name, reasons = (str(self.recorded_decisions.at[case, column]) for column in ("recorded", "reasons"))
        decision = float(name) if self.price else next(one for one in self.outcomes if str(one) == name)
        return decision, reasons.splitlines()

    def decide(self, point: Mapping[str, Any]) -> Verdict:
        verdict = self._decider.decide(point)
        if verdict.policy is None:
            return verdict
        return replace(
            verdict, policy=verdict.policy.model_copy(update={"reason": self.sentence(verdict.policy.reason)})
        )

    @staticmethod
    def points(rows: pd.DataFrame) -> list[dict[str, Any]]:
        return [as_record(rows.iloc[[at]]) for at in range(len(rows))]
