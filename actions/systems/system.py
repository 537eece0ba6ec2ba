"""One decision system, ready to be asked about."""

from collections.abc import Callable, Mapping
from copy import copy
from dataclasses import dataclass
from functools import lru_cache, partial
from pathlib import Path
from typing import Any

import pandas as pd

from actions.systems.description import Description
from actions.systems.errors import UnknownName
from actions.systems.ids import KnownIds
from actions.systems.masking import masked_table, masked_terms, masked_texts
from actions.systems.memory import REMEMBERED, RememberingExplainer
from actions.systems.models.adapter import Adapter
from actions.systems.population import Population
from actions.systems.terms import Term, rule_terms, terms_of
from explain_engine import Explainer
from explain_engine.features.values import as_record, native
from explain_engine.model.lazy import cached_property
from explain_engine.needs.translation import PAPERS_TABLE, Table

SEED = 0
ROWS_FOR_THE_TYPICAL_ERROR = 10_000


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


@dataclass(frozen=True)
class Verdict:
    decision: Any
    favourable: bool
    chances: Mapping[Any, float]
    """By outcome. Empty if the model gives no probabilities."""
    lead: float | None = None
    """How far the decision is from turning, from 0 to 1, where there are probabilities to tell."""
    value: float | None = None
    """A regressor's output."""


class System:
    is_masked = False
    """Whether it is the view that holds nothing of any other case."""

    def __init__(
        self,
        description: Description,
        cases: pd.DataFrame,
        truth: pd.Series,
        model: Adapter,
        versions: Versions,
        *,
        decisions: pd.Series,
        requirements: Path | None = None,
        recorded: pd.DataFrame | None = None,
    ) -> None:
        """Put a system together.

        `cases` has the features, by case id. `truth` has the true outcomes, or a regressor's true values, of the cases
        unseen in training. `requirements` replaces Table 1. `recorded` has the rows for which the table records a
        decision: its name as `recorded`, and its `reasons`, one a line.
        """
        self.description, self.name = description, description.name
        self.cases, self.versions = cases, versions
        self.textual = description.text is not None
        self.terms = {} if self.textual else terms_of(description, cases)
        self.outcomes = [native(label) for label in model.classes_]
        self.favourable = next(label for label in self.outcomes if self.is_favourable(label))
        self.bands = model.bands
        """None unless the model is a regressor."""
        self._adapter, self._requirements = model, requirements
        self._true_values = truth if self.bands and truth.dtype.kind == "f" else truth[:0]
        self.truth = truth
        if self.bands and len(self._true_values):
            self.truth = pd.Series(self.bands.outcomes(truth), truth.index)
        self.population = Population(cases, decisions, decisions == self.favourable, self.terms)
        self.recorded_decisions = pd.DataFrame(columns=["recorded", "reasons"]) if recorded is None else recorded
        self.find = KnownIds(cases.index)
        """Finds the id of a case of the table, in whichever spelling it was typed."""
        self._record = lru_cache(REMEMBERED)(lambda case: as_record(cases.loc[[case]]))
        levels = {name: term.levels for name, term in self.terms.items() if term.described.levels}
        # The adapter has made each group of dummies one feature already.
        given: dict[str, Any] = {"levels": levels, "groups": {}, "table": requirements, "text": description.text}
        self._explainer_of: Callable[[Any], Explainer] = partial(
            Explainer, data=cases, favourable=self.favourable, seed=SEED, **given
        )
        self._use(model)

    def over(self, wrap: Callable[[Any], Any]) -> "System":
        """Copy this system with its own caches, to ask `wrap(model)`: a classifier of the features, as `model` is."""
        other = copy(self)
        vars(other).pop("masked", None)
        other._use(wrap(self.model))
        return other

    @cached_property
    def masked(self) -> "System":
        """The view for a person who may learn of their own case only.

        It has no other case's id or value, no rare level and no cut-off, so no reply that is worded from it can leak
        one. Its reasons are those of the whole system, since a weight names nobody.
        """
        view, whole = copy(self), self._explainer_of
        view.terms = masked_terms(self.terms, self.cases)
        view.cases = rows = masked_texts(self.cases) if self.textual else masked_table(view.terms, self.cases)
        decisions = self.population.decisions.reset_index(drop=True)
        view.population = Population(rows, decisions, decisions == self.favourable, view.terms)
        view.truth = self.truth.set_axis(self.cases.index.get_indexer(self.truth.index))
        view._true_values = self._true_values.set_axis(self.cases.index.get_indexer(self._true_values.index))
        view.recorded_decisions, view.find, view.is_masked = self.recorded_decisions[:0], KnownIds(()), True
        del view._record
        vars(view).pop("terms_and_rules", None)
        unnamed = [name for name, term in view.terms.items() if not (term.numeric or term.levels)]
        view._explainer_of = lambda model: whole(model).masked(rows, unnamed)
        view._use(self.model)
        return view

    @property
    def for_its_people(self) -> "System":
        """What the person whom a decision is about is answered from."""
        return self if self.description.public or self.is_masked else self.masked

    def _use(self, model: Any) -> None:
        self.model = model
        self._decide = lru_cache(REMEMBERED)(self._verdict)
        explainer = self._explainer_of(model)
        self.explainer = RememberingExplainer(explainer)
        self.quantity = explainer.quantity
        """Computes a rule's expression for one case's values."""

    @property
    def example(self) -> str:
        """The case to show a newcomer: the one that the description names, or else the first unfavourable one."""
        return self.find(self.description.example or "") or str(self.population.favoured.idxmin())

    def text_of(self, point: Mapping[str, Any]) -> str:
        return str(point[self.description.text or ""] or "")

    def case(self, typed: str) -> str:
        found = self.find(typed)
        if found is None:
            raise UnknownName(f"There is no {self.description.subject} “{typed}” in {self.description.title}.")
        return found

    def record(self, case: str) -> dict[str, Any]:
        return dict(self._record(case))

    def modelled(self, case: str) -> Any:
        """The model's outcome for a case of the table, as it was stored when the table was added."""
        return native(self.population.decisions[case])

    def recorded(self, case: str) -> tuple[Any, list[str]]:
        """The decision that the table records for a case, or None, and its reasons."""
        if case not in self.recorded_decisions.index:
            return None, []
        name, reasons = (str(self.recorded_decisions.at[case, column]) for column in ("recorded", "reasons"))
        return next(one for one in self.outcomes if str(one) == name), reasons.splitlines()

    def decide(self, point: Mapping[str, Any]) -> Verdict:
        return self._decide(tuple(point[name] for name in self.cases.columns))

    def is_favourable(self, decision: Any) -> bool:
        described = self.description.outcomes.get(str(decision))
        return described is not None and described.favourable

    def outcome(self, decision: Any) -> str:
        """Word a decision so that it completes "the application was …"."""
        described = self.description.outcomes.get(str(decision))
        return (described and described.label) or str(decision)

    @property
    def cutoff(self) -> tuple[Any, float] | None:
        """The outcome that takes a stated probability or score, and how much."""
        cutoff = None if self.is_masked else self._adapter.cutoff
        return cutoff and (self.outcomes[cutoff[0]], cutoff[1])

    @property
    def has_cutoff(self) -> bool:
        return self._adapter.cutoff is not None

    @cached_property
    def terms_and_rules(self) -> dict[str, Term]:
        """All that a person can name: the features, and the quantities of the description's rules."""
        return self.terms | rule_terms(self.description, self.cases)

    @cached_property
    def typical_error(self) -> float | None:
        """The median gap between a regressor's output and the true value, on cases unseen in training."""
        known = self._true_values[:ROWS_FOR_THE_TYPICAL_ERROR]
        if known.empty:
            return None
        return float((known - self._adapter.quantities(self.cases.loc[known.index])).abs().median())

    @cached_property
    def requirements_table(self) -> Table:
        """IBEX's Table 1, or the operator's replacement."""
        return Table.read(self._requirements or PAPERS_TABLE)

    def _verdict(self, values: tuple[Any, ...]) -> Verdict:
        columns = zip(self.cases.dtypes.items(), values, strict=True)
        row = pd.DataFrame({name: _cell(value, dtype) for (name, dtype), value in columns})
        decision = native(self.model.predict(row)[0])
        chances = {}
        if hasattr(self.model, "predict_proba"):
            chances = dict(zip(self.outcomes, self.model.predict_proba(row)[0].tolist(), strict=True))
        value = float(self._adapter.quantities(row)[0]) if self.bands else None
        return Verdict(decision, self.is_favourable(decision), chances, self._lead(decision, chances), value)

    def _lead(self, decision: Any, chances: Mapping[Any, float]) -> float | None:
        if len(chances) < 2:
            return None
        others = {label: chance for label, chance in chances.items() if label != decision}
        leads = []
        if self._adapter.cutoff is not None:
            label, least = self.outcomes[self._adapter.cutoff[0]], self._adapter.cutoff[1]
            if label == decision:
                return (chances[label] - least) / (1 - least)
            leads.append((least - others.pop(label)) / least)
        lead = min(leads + [chances[decision] - chance for chance in others.values()])
        # Below zero, the model has a threshold of its own, and how near it was is not known.
        return round(lead, 12) if lead >= 0 else None


def _cell(value: Any, dtype: Any) -> pd.Series:
    """Make a column of one value, in the given dtype unless that cannot hold it, as integers cannot hold a blank."""
    if dtype.kind == "i" and (value is None or value % 1 or abs(value) >= 2**63):
        return pd.Series([value], dtype=float)
    return pd.Series([value], dtype=object if dtype.kind == "b" and value is None else dtype)
