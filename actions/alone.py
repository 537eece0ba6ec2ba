"""The answer to "why", outside any conversation."""

from actions.handlers import needs
from actions.replies.explanations import explanation_message
from actions.replies.message import Message
from actions.replies.voice import Voice
from actions.state import State
from actions.systems.catalogue import Catalogue
from explain_engine import Explanation


def reasons_for(catalogue: Catalogue, name: str, typed: str) -> tuple[Explanation, Message]:
    system = catalogue.get(name)
    state = State(system=name, case=system.case(typed))
    record = system.record(state.case or "")
    explanation = needs.ask(system, *needs.for_reasons(system, state, record))
    return explanation, explanation_message(
        explanation, Voice(system, state.case, record=record, discreet=not system.description.public)
    )
