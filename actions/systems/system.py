"""One decision system, ready to be asked about."""

from collections.abc import Callable, Mapping, Sequence
from copy import copy
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from actions.languages.folders import ENGLISH, code_of
from actions.languages.language import Gender, language_of
from actions.systems.closeness import lead_of
from actions.systems.description import Description, PolicyDescription, Translation
from actions.systems.directions import Directions
from actions.systems.errors import UnknownCase
from actions.systems.ids import KnownIds
from actions.systems.masking import masked_table, masked_terms, masked_texts
from actions.systems.memory import REMEMBERED, RememberingExplainer
from actions.systems.models.adapter import Adapter
from actions.systems.models.bands import Bands
from actions.systems.models.policies import NONE
from actions.systems.population import Population
from actions.systems.terms import Term, rule_terms, terms_of
from actions.systems.translations import translated_description, translated_term
from explain_engine import Explainer
from explain_engine.features.values import as_record, native
from explain_engine.model.lazy import cached_property
from explain_engine.model.shared_calls import shared
from explain_engine.needs.translation import PAPERS_TABLE, Table

SEED = 0
ROWS_TO_COMPARE_WITH = 300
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
    value: float | None = None
    """A regressor's output."""
    policy: PolicyDescription | None = None
    """The rule that decided, if one did. There are then no chances and no value."""
    modelled: Any = None
    """Under a policy, what the model would have decided."""


class System:
    is_masked = False
    """Whether it is the view that holds nothing of any other case."""
    language = language_of(ENGLISH)
    translation = Translation()
    _original: "System | None" = None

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
        audited: pd.DataFrame | None = None,
    ) -> None:
        """Put a system together.

        `cases` has the features, by case id. `truth` has the true outcomes, or a regressor's true values, of the cases
        unseen in training. `requirements` replaces Table 1. `recorded` has the rows for which the table records a
        decision: its name as `recorded`, and its `reasons`, one a line. `audited` has columns that only an audit sees.
        """
        self.description, self.name = description, description.name
        self.cases, self.versions = cases, versions
        self._dtypes: dict[Any, Any] = dict(cases.dtypes)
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
        self.audited = pd.DataFrame(index=cases.index) if audited is None else audited
        self.find = KnownIds(cases.index)
        """Finds the id of a case of the table, in whichever spelling it was typed."""
        self._record = lru_cache(REMEMBERED)(lambda case: as_record(cases.loc[[case]]))
        levels = {name: term.levels for name, term in self.terms.items() if term.described.levels}
        # The adapter has made each group of dummies one feature already.
        given: dict[str, Any] = {"levels": levels, "groups": {}, "table": requirements, "text": description.text}
        given["special"] = {name: list(term.described.codes) for name, term in self.terms.items() if term.numeric}
        given |= {"grades": self.grades, "prefer_exact": True}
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
    def unseen_places(self) -> NDArray[np.intp]:
        """Where each row of `truth` stands among the cases. Looking them up by id takes ten times as long."""
        return np.asarray(self.cases.index.get_indexer(self.truth.index))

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
        view.audited = pd.DataFrame(index=rows.index)
        del view._record
        vars(view).pop("terms_and_rules", None)
        unnamed = [name for name, term in view.terms.items() if not (term.numeric or term.levels)]
        view._explainer_of = lambda model: whole(model).masked(rows, unnamed)
        view._use(self.model)
        return view

    @property
    def for_its_people(self) -> "System":
        """What the person whom a decision is about is answered from."""
        if self.description.public or self.is_masked:
            return self
        return self.english.masked.translated(self.language.tag, self.translation)

    def translated(self, tag: str, own: Translation | None = None) -> "System":
        """The view that words everything in a language. It shares the explainer, so its figures are the same.

        `own` is by default this version's translation. A later version's serves as well, since it changes no decision.
        """
        if self._original or tag == ENGLISH:
            return self._original.translated(tag, own) if self._original else self
        code = code_of(tag)
        own, view = own or self.description.languages.get(code, Translation()), self._translated.get(tag)
        if view is None or (view.translation is not own and view.translation != own):
            view, language = copy(self), language_of(tag)
            view.language, view.translation, view._original = language, own, self
            view.description = translated_description(self.description, code, own)
            view.terms_and_rules = {
                name: translated_term(term, own, language) for name, term in self.terms_and_rules.items()
            }
            view.terms = {name: view.terms_and_rules[name] for name in self.terms}
            view.bands = self.bands and Bands(view.description, tag)
            self._translated[tag] = view
        return view

    @property
    def english(self) -> "System":
        return self._original or self

    @property
    def gender(self) -> Gender:
        """That of what a case is called."""
        return self.translation.gender or self.language.gender

    def sentence(self, text: str) -> str:
        """One of the operator's own texts, or an outcome's label, in this view's language if it is translated."""
        outcomes = {self.english.outcome(one): self.outcome(one) for one in self.outcomes}
        return self.translation.sentences.get(text) or outcomes.get(text, text)

    def _use(self, model: Any) -> None:
        self.model = model
        self._translated: dict[str, System] = {}
        self._decide = lru_cache(REMEMBERED)(self._verdict)
        self.directions = Directions(self.terms, self.cases, self.rows, self.leaning)
        explainer = self._explainer_of(model)
        self.explainer = RememberingExplainer(explainer)
        self.quantity = explainer.quantity
        """Computes a rule's expression for one case's values."""

    @property
    def example(self) -> str:
        """The case to show a newcomer: the one that the description names, or else the first unfavourable one."""
        if named := self.find(self.description.example or ""):
            return named
        favoured = self.population.favoured
        return str(
            next(filter(self.find, map(str, chain(favoured.index[~favoured], favoured.index))), favoured.idxmin())
        )

    def text_of(self, point: Mapping[str, Any]) -> str:
        return str(point[self.description.text or ""] or "")

    def case(self, typed: str) -> str:
        found = self.find(typed)
        if found is None:
            raise UnknownCase(self.description.subject, typed, self.description.title)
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
        verdict = self._decide(tuple(point[name] for name in self.cases.columns))
        if verdict.policy is None:
            return verdict
        return replace(
            verdict, policy=verdict.policy.model_copy(update={"reason": self.sentence(verdict.policy.reason)})
        )

    def rows(self, points: Sequence[Mapping[str, Any]]) -> pd.DataFrame:
        """Make the table of features that the model takes."""
        return pd.DataFrame(
            {name: _column([one[name] for one in points], dtype) for name, dtype in self._dtypes.items()}
        )

    @staticmethod
    def points(rows: pd.DataFrame) -> list[dict[str, Any]]:
        return [as_record(rows.iloc[[at]]) for at in range(len(rows))]

    def leaning(self, rows: pd.DataFrame) -> NDArray[np.float64]:
        """How favourably the model sees each row, on its own scale and apart from any policy."""
        if not self._adapter.scored:
            return np.asarray(shared(self._adapter.modelled)(rows) == self.favourable, float)
        return shared(self._adapter.scores)(rows)[:, self.outcomes.index(self.favourable)]

    def policies_holding(self, rows: pd.DataFrame) -> NDArray[np.intp]:
        return self._adapter.policies.first(rows)

    def lead(self, verdict: Verdict) -> float | None:
        """How far a decision is from turning, from 0 to 1. None without probabilities to tell."""
        if len(verdict.chances) < 2:
            return None
        chances = np.array([list(verdict.chances.values())])
        return lead_of(chances, self.outcomes.index(verdict.decision), self._sample_chances, self._adapter.cutoff)

    @cached_property
    def _sample_chances(self) -> NDArray[np.float64]:
        return self._adapter.scores(self.cases.iloc[:: 1 + len(self.cases) // ROWS_TO_COMPARE_WITH])

    @property
    def grades(self) -> list[Any] | None:
        """The outcomes, the best first, if they have an order."""
        ranks = {one: self.description.outcomes[str(one)].rank for one in self.outcomes}
        if None not in ranks.values():
            return sorted(ranks, key=lambda one: ranks[one] or 0)
        if self.bands is None or self.bands.rises is None:
            return None
        return self.outcomes[::-1] if self.bands.rises else self.outcomes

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
        row = self.rows([dict(zip(self.cases.columns, values, strict=True))])
        decision = native(shared(self.model.predict)(row)[0])
        chances = {}
        if hasattr(self.model, "predict_proba"):
            chances = dict(zip(self.outcomes, shared(self.model.predict_proba)(row)[0].tolist(), strict=True))
        value = float(self._adapter.quantities(row)[0]) if self.bands else None
        policy = self.policies_holding(row)[0]
        if policy == NONE:
            return Verdict(decision, self.is_favourable(decision), chances, value)
        modelled = native(self._adapter.modelled(row)[0])
        return Verdict(decision, self.is_favourable(decision), {}, None, self.description.policies[policy], modelled)


def _column(values: list[Any], dtype: Any) -> pd.Series:
    """Make a column in the given dtype, unless that cannot hold the values, as integers cannot hold a blank."""
    if dtype.kind == "i" and any(value is None or value % 1 or abs(value) >= 2**63 for value in values):
        return pd.Series(values, dtype=float)
    return pd.Series(values, dtype=object if dtype.kind == "b" and None in values else dtype)
