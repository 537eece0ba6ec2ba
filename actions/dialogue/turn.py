"""One request being answered: the conversation's state, and the reply so far."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, field
from typing import Any

from actions.dialogue.cases import Case, case_of, find_case
from actions.dialogue.history import advice_row
from actions.dialogue.needs import on_real_rows
from actions.dialogue.services import Services
from actions.dialogue.state import State
from actions.replies.charts import Chart
from actions.replies.explanations import explanation_message
from actions.replies.message import Button, Message
from actions.replies.renderer import ReplyRenderer
from actions.requests.request import Request, Resolution
from actions.store.repository import Store, as_told, explanation_row
from actions.store.tables import ExplanationRow, Row
from actions.systems.describing.description import Description
from actions.systems.system import System
from explain_engine import Counterfactuals, Explanation

EXPLANATIONS_KEPT = 50


class NoWhatIfsLeft(Exception):
    """The limit that keeps anybody from copying the model through the chat is reached."""


@dataclass
class Turn:
    id: str
    conversation: str
    request: Request
    resolution: Resolution
    """Of the whole message, of which the request may be one part."""
    state: State
    services: Services
    agenda: list[Request] = field(default_factory=list)
    """What is to be carried out after this request, in the same turn."""
    messages: list[Message] = field(default_factory=list)
    explanation_id: str | None = None
    shown: Explanation | None = None
    """The explanation that this request has made."""
    rows_to_save: list[Row] = field(default_factory=list)
    probed: bool = False
    """Whether the model was tried on values that the person chose."""
    _version: str | None = field(default=None, init=False, repr=False)
    _system: System | None = field(default=None, init=False, repr=False)
    _renderer: tuple[object, ReplyRenderer] | None = field(default=None, init=False, repr=False)

    @property
    def store(self) -> Store:
        return self.services.store

    @property
    def contact(self) -> str:
        return (self.description.contact if self.state.subject.system else "") or self.services.contact

    @property
    def description(self) -> Description:
        """The current version's, in the person's language."""
        return self.services.catalogue.description(self.state.subject.system or "", self.state.person.language)

    @property
    def system(self) -> System:
        """The version that answers: the one that decided, except within `on_version`.

        It is looked up again only when the turn moves to another, since each look-up reads the catalogue's index.
        """
        state, system = self.state, self._system
        wanted = state.subject.system, self._version or state.subject.version, state.person.tag
        if system is None or (system.name, system.versions.key, system.language.tag) != wanted:
            system = self._system = state.view(self.services.catalogue, self._version)
        if self._version is None:
            state.subject.version, state.subject.contact = system.versions.key, system.description.contact
        return system

    @property
    def deciding(self) -> System:
        """The version that decided the case, which gives its reasons."""
        return self.state.view(self.services.catalogue) if self._version else self.system

    @property
    def in_use(self) -> System:
        """The version that would decide a new case, which gives advice."""
        catalogue = self.services.catalogue
        return self.state.view(catalogue, catalogue.current_version(self.state.subject.system or ""))

    @property
    def is_ahead(self) -> bool:
        """Whether the version that answers may decide otherwise than the one that decided."""
        return self._version is not None and not self.system.decides_like(self.deciding)

    @property
    def case(self) -> Case | None:
        """The conversation's case, with its history."""
        return case_of(self.store, self.services.catalogue, self.state)

    @property
    def own_case_only(self) -> bool:
        return self.renderer.own_case_only

    @property
    def record_values(self) -> dict[str, Any] | None:
        values = self.state.record(self.deciding) if self.state.subject.case else None
        return values and self._known(values)

    @property
    def renderer(self) -> ReplyRenderer:
        """Made again only when something that it depends on has changed."""
        state, subject, wished = self.state, self.state.subject, self.state.wishes.numbers
        numbers = self.request.choices.get("nature", not state.lay if wished is None else wished)
        about = subject.system, subject.version, self._version, subject.case
        key = *about, state.lay, state.is_theirs, numbers, state.person.language
        if self._renderer is None or self._renderer[0] != key:
            system = self.system if subject.system else None
            is_private = system is not None and system.is_masked
            renderer = ReplyRenderer(
                system,
                subject.case,
                state.lay,
                numbers,
                None if self.is_ahead else self.record_values,  # what another version says was never decided
                is_private,
                state.is_theirs,
                state.person.tag,
                shows_score=not is_private or self.description.show_score,  # the operator's latest word holds
            )
            self._renderer = key, renderer
        return self._renderer[1]

    @property
    def has_case(self) -> bool:
        return self.state.subject.case is not None or bool(self.state.in_force.details)

    @property
    def point(self) -> dict[str, Any]:
        """The record, under whatever the person has stated."""
        return (self.record_values or {}) | self._known(self.state.in_force.details)

    def _known(self, values: dict[str, Any]) -> dict[str, Any]:
        """Without the features that the answering version does not have."""
        return {name: one for name, one in values.items() if name in self.system.cases} if self._version else values

    def find_case(self, typed: str) -> Case | None:
        """Find a case of the conversation's system, among those that staff or the public may open."""
        name, is_staff = self.state.subject.system or "", self.state.person.access == "staff"
        return find_case(self.store, self.services.catalogue, name, typed, public=not is_staff)

    @contextmanager
    def on_version(self, version: str | None) -> Iterator[None]:
        """Answer from another version of the system. None stands for the one that decided."""
        outer, self._version = self._version, None if version == self.deciding.versions.key else version
        try:
            yield
        finally:
            self._version = outer

    def on_current_version(self) -> AbstractContextManager[None]:
        """Answer from the current version, unless that has other outcomes or lacks a feature that was named."""
        request, own = self.request, self.system
        current = self.services.catalogue.get(own.name)
        named = {*request.features, *(one.feature for one in request.group), *(one.feature for one in request.changes)}
        has_features = all(
            name in current.terms and current.terms[name].numeric == own.terms[name].numeric
            for name in named & own.terms.keys()
        )
        return self.on_version((current if has_features and current.outcomes == own.outcomes else own).versions.key)

    def spend_what_if(self) -> bool:
        """Counts this turn as trying the model on values of the person's choice. False if they have no tries left."""
        most = None if self.state.person.access == "staff" else self.services.probes
        self.probed = self.probed or most is None or self.store.spend_what_if(self.conversation, self.id, most)
        return self.probed

    def follow_with(self, request: Request) -> None:
        """Has it carried out next, on the person's behalf."""
        self.agenda.insert(0, request)

    def say(self, key: str, /, chart: Chart | None = None, **values: Any) -> None:
        self.messages.append(Message(text=self.renderer.text(key, **values), chart=chart))

    def add(self, key: str, /, **values: Any) -> None:
        """Adds a paragraph to the last message, or begins one."""
        if self.messages:
            self.messages[-1].text += f"\n\n{self.renderer.text(key, **values)}"
        else:
            self.say(key, **values)

    def offer(self, *steps: str | Button) -> None:
        """Sets the next steps, each a button or the name of an intent."""
        self.messages[-1].buttons = [self.renderer.button(step) if isinstance(step, str) else step for step in steps]

    def show(self, explanation: Explanation, *, refines: str | None = None) -> None:
        if asked := self._for_the_other_version(explanation):
            self.follow_with(asked)
            return
        explanation = on_real_rows(self.system, self.state, explanation)
        self.record(explanation, refines=refines)
        self.show_again(explanation)

    def _for_the_other_version(self, explanation: Explanation) -> Request | None:
        """The question to ask in its place, if reasons have been refined into advice, or advice into reasons."""
        is_advice = isinstance(explanation, Counterfactuals)
        if self.is_ahead:
            is_of_the_case = explanation.options.point == self.point
            asked = Request(intent="why", choices={"format": explanation.format})
            return asked if is_of_the_case and not is_advice and self.request.variant != "scenario" else None
        is_stale = is_advice and self.system.versions.key != self.in_use.versions.key
        return Request(intent="what_to_change") if is_stale else None

    def show_again(self, explanation: Explanation) -> None:
        """Words an explanation that is stored. If it is advice, "that" and "option 2" refer to it from now on."""
        self.shown = explanation
        self.messages.append(explanation_message(explanation, self.renderer.asked_for(explanation)))
        if isinstance(explanation, Counterfactuals) and not explanation.empty:
            self.state.discussed.advice = [
                {one.feature: one.needed for one in way.changes} for way in explanation.alternatives
            ]
            self.state.discussed.chosen = None
            self.state.discussed.in_use = self.services.catalogue.current_version(self.system.name)
            self._note_advice()

    def _note_advice(self) -> None:
        """Add the advice to the case's history, if it is for the case's own person and starts from the record."""
        state = self.state
        is_on_record = state.person.access == "case" and not state.in_force.details
        if is_on_record and not self.system.decide(self.point).favourable and (case := self.case) and case.row:
            self.store.histories.note_advice([advice_row(case.row, self.system.versions.key, state.discussed.advice)])

    def record(self, explanation: Explanation, *, refines: str | None = None) -> None:
        """Stores it, and makes it the one that "simpler" and "go back" refer to."""
        versions = {f"{name}_version": version for name, version in vars(self.system.versions).items()}
        about = {"system": self.state.subject.system, "case_id": self.state.subject.case}
        row = explanation_row(explanation.to_dict(), turn_id=self.id, parent_id=refines, **about, **versions)
        self.rows_to_save.append(row)
        self.system.explainer.keep(explanation)
        self.explanation_id, self.shown = row.id, explanation
        self.state.discussed.explanations = [*self.state.discussed.explanations, row.id][-EXPLANATIONS_KEPT:]

    def last_explanation(self) -> Explanation | None:
        if (row := self._last_row()) is None:
            return None
        with self.on_version(_version_of(row)):
            return self.system.explainer.replay(as_told(row))

    @property
    def last_version(self) -> str | None:
        """The version that the last explanation came from."""
        row = self._last_row()
        return _version_of(row) if row else None

    def _last_row(self) -> ExplanationRow | None:
        """It may be this request's own, which is not saved yet."""
        shown = self.state.discussed.explanations[-1:]
        unsaved = [row for row in self.rows_to_save if isinstance(row, ExplanationRow) and row.id in shown]
        return unsaved[0] if unsaved else self.store.explanation_row(shown[0]) if shown else None


Handler = Callable[[Turn], None]


def _version_of(row: ExplanationRow) -> str:
    return f"{row.model_version}-{row.population_version}-{row.description_version}"
