"""All that the resolver may know of a conversation, gathered beforehand so that it looks nothing up."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from actions.dialogue.services import Services
from actions.dialogue.state import State
from actions.systems.describing.description import AnswerDescription
from actions.systems.describing.terms import Term
from actions.systems.system import System


@dataclass(frozen=True)
class Situation:
    state: State
    terms: Mapping[str, Term] = field(default_factory=dict)
    """The features, and the description's rules."""
    point: Mapping[str, Any] = field(default_factory=dict)
    """The case's values. Empty without a case."""
    text: str | None = None
    """On a system of texts, the case's, which is empty without one. None on any other."""
    answers: Sequence[AnswerDescription] = ()

    @property
    def advice(self) -> list[dict[str, Any]]:
        return self.state.discussed.advice

    @property
    def follows_advice(self) -> bool:
        return bool(self.advice) and self.state.discussed.topic == "what_to_change"

    @property
    def feature_count(self) -> int:
        return sum(not term.made_of for term in self.terms.values())


def situation_of(state: State, system: System | None, services: Services) -> Situation:
    """`system` is the one that the message is about, which it may have just named."""
    if system is None:
        return Situation(state)
    if system.name != state.subject.system:
        state = state.model_copy(deep=True)
        state.switch_to(system.name, None)
    point = (state.record(system) or {}) | state.in_force.details
    text = (system.text_of(point) if point else "") if system.textual else None
    answers = services.catalogue.description(system.name, state.person.language).answers
    return Situation(state, system.terms_and_rules, point, text, answers)
