"""One message being answered: what was said, the conversation's state, and the reply so far."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from actions.dialogue.services import Services
from actions.dialogue.state import State
from actions.replies.charts import Chart
from actions.replies.explanations import explanation_message
from actions.replies.message import Button, Message
from actions.replies.renderer import ReplyRenderer
from actions.requests.reading import Reading
from actions.store.repository import Store, explanation_row
from actions.store.tables import Row
from actions.systems.system import System
from explain_engine import Explanation


class NoWhatIfsLeft(Exception):
    """The limit that keeps anybody from copying the model through the chat is reached."""


@dataclass
class Turn:
    id: str
    conversation: str
    text: str
    """As typed. Empty if a button was pressed."""
    intent: str
    reading: Reading
    state: State
    services: Services
    intent_ranking: Sequence[tuple[str, float]] = ()
    """Rasa's intents with their confidence, the likeliest first."""
    messages: list[Message] = field(default_factory=list)
    explanation_id: str | None = None
    shown: Explanation | None = None
    rows_to_save: list[Row] = field(default_factory=list)
    is_handled: bool = False
    """Whether an earlier action of this turn has taken the message."""
    probed: bool = False
    """Whether the model was tried on values that the person chose."""
    then: str | None = None
    """The intent to be answered next, in the same turn."""
    form: str | None = None
    """The form that Rasa is to start."""
    _system: System | None = field(default=None, init=False, repr=False)

    @property
    def store(self) -> Store:
        return self.services.store

    @property
    def contact(self) -> str:
        return (self.system.description.contact if self.state.system else "") or self.services.contact

    @property
    def system(self) -> System:
        """Looked up again only when the turn moves to another, since each look-up reads the catalogue's index."""
        state, system = self.state, self._system
        if system is None or (system.name, system.versions.key) != (state.system, state.version):
            system = self._system = self.services.catalogue.get(state.system or "", state.version)
        state.version, state.contact = system.versions.key, system.description.contact
        return system

    @property
    def own_case_only(self) -> bool:
        return self.state.is_own_case_only(self.services.catalogue)

    @property
    def record_values(self) -> dict[str, Any] | None:
        return self.state.record(self.system) if self.state.case else None

    @property
    def renderer(self) -> ReplyRenderer:
        state = self.state
        numbers = self.reading.choices.get("nature", not state.lay if state.numbers is None else state.numbers)
        return ReplyRenderer(
            self.system if state.system else None,
            state.case,
            state.lay,
            numbers,
            self.record_values,
            self.own_case_only,
        )

    @property
    def has_case(self) -> bool:
        return self.state.case is not None or bool(self.state.details)

    @property
    def point(self) -> dict[str, Any]:
        """The record, under whatever the person has stated."""
        return (self.record_values or {}) | self.state.details

    @property
    def features(self) -> list[str]:
        """Those that the message names beyond doubt."""
        return list(dict.fromkeys(one.features[0] for one in self.reading.mentions if len(one.features) == 1))

    def spend_what_if(self) -> bool:
        """Count this turn as trying the model on values of the person's choice, if they have any tries left."""
        most = None if self.state.access == "staff" else self.services.probes
        self.probed = self.probed or most is None or self.store.spend_what_if(self.conversation, self.id, most)
        return self.probed

    def say(self, key: str, /, chart: Chart | None = None, **values: Any) -> None:
        self.messages.append(Message(text=self.renderer.text(key, **values), chart=chart))

    def offer(self, *steps: str | Button) -> None:
        """The next steps, each a button or the name of an intent."""
        self.messages[-1].buttons = [self.renderer.button(step) if isinstance(step, str) else step for step in steps]

    def show(self, explanation: Explanation, *, refines: str | None = None) -> None:
        self.record(explanation, refines=refines)
        self.messages.append(explanation_message(explanation, self.renderer.asked_for(explanation)))

    def record(self, explanation: Explanation, *, refines: str | None = None) -> None:
        """Store it, and make it the one that "simpler" and "go back" refer to."""
        versions = {f"{name}_version": version for name, version in vars(self.system.versions).items()}
        about = {"system": self.state.system, "case_id": self.state.case}
        row = explanation_row(explanation.to_dict(), turn_id=self.id, parent_id=refines, **about, **versions)
        self.rows_to_save.append(row)
        self.system.explainer.keep(explanation)
        self.explanation_id, self.shown = row.id, explanation
        self.state.explanations = [*self.state.explanations[-49:], row.id]

    def last_explanation(self) -> Explanation | None:
        if not self.state.explanations:
            return None
        return self.system.explainer.replay(self.store.explanation(self.state.explanations[-1]))
