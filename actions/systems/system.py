"""One decision system, ready to be asked about."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any

import pandas as pd

from actions.systems.description import Description
from actions.systems.errors import UnknownName
from actions.systems.memory import REMEMBERED, RememberingExplainer
from actions.systems.population import Population
from actions.systems.terms import terms_of
from explain_engine import Explainer
from explain_engine.values import as_record, native

SEED = 0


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


class System:
    def __init__(
        self, description: Description, cases: pd.DataFrame, truth: pd.Series, model: Any, versions: Versions
    ) -> None:
        """`cases` has the features, by case id. `truth` has the true outcomes of the cases unseen in training."""
        self.description, self.name = description, description.name
        self.cases, self.truth, self.versions = cases, truth, versions
        self.textual = description.text is not None
        self.terms = {} if self.textual else terms_of(description, cases)
        self._model = model
        self._decide = lru_cache(REMEMBERED)(self._verdict)
        self.outcomes = [native(label) for label in model.classes_]
        wanted = [label for label in model.classes_ if self.is_favourable(label)]
        self.favourable = native(wanted[0]) if wanted else None
        levels = {name: term.levels for name, term in self.terms.items() if term.described.levels}
        self.explainer = RememberingExplainer(
            Explainer(model, cases, self.favourable, SEED, levels=levels, text=description.text)
        )

    @property
    def example(self) -> str:
        """The case to show a newcomer: the one that the description names, or else the first unfavourable one."""
        return self.find(self.description.example or "") or str(self.population.favoured.idxmin())

    def text_of(self, point: Mapping[str, Any]) -> str:
        return str(point[self.description.text or ""] or "")

    def find(self, typed: str) -> str | None:
        """The id of a case, whatever the letter case in which it was typed."""
        typed = typed.strip()
        return typed if typed in self.cases.index else self._ids_in_lower_case.get(typed.lower())

    def case(self, typed: str) -> str:
        found = self.find(typed)
        if found is None:
            raise UnknownName(f"There is no {self.description.subject} “{typed}” in {self.description.title}.")
        return found

    def record(self, case: str) -> dict[str, Any]:
        return as_record(self.cases.loc[[case]])

    def decide(self, point: Mapping[str, Any]) -> Verdict:
        return self._decide(tuple(point[name] for name in self.cases.columns))

    def is_favourable(self, decision: Any) -> bool:
        described = self.description.outcomes.get(str(decision))
        return described is not None and described.favourable

    def outcome(self, decision: Any) -> str:
        """Completes "the application was …"."""
        described = self.description.outcomes.get(str(decision))
        return (described and described.label) or str(decision)

    @cached_property
    def population(self) -> Population:
        decisions = pd.Series(self._model.predict(self.cases), self.cases.index)
        return Population(self.cases, decisions, decisions.map(self.is_favourable).astype(bool), self.terms)

    @cached_property
    def _ids_in_lower_case(self) -> dict[str, str]:
        return {case.lower(): case for case in self.cases.index}

    def _verdict(self, values: tuple[Any, ...]) -> Verdict:
        row = pd.DataFrame([values], columns=self.cases.columns).astype(self.cases.dtypes)
        decision = native(self._model.predict(row)[0])
        chances = {}
        if hasattr(self._model, "predict_proba"):
            labels = map(native, self._model.classes_)
            chances = dict(zip(labels, self._model.predict_proba(row)[0].tolist(), strict=True))
        return Verdict(decision, self.is_favourable(decision), chances)
