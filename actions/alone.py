"""The answers to "why" and "what could I change", outside any conversation."""

from actions.handlers import needs
from actions.replies.explanations import explanation_message
from actions.replies.message import Message
from actions.replies.voice import Voice
from actions.state import State
from actions.systems.catalogue import Catalogue
from actions.systems.system import System
from explain_engine import Explanation


def reasons_for(catalogue: Catalogue, name: str, typed: str) -> tuple[Explanation, Message]:
    system = catalogue.get(name)
    return worded_reasons(system, system.case(typed))


def worded_reasons(system: System, case: str) -> tuple[Explanation, Message]:
    explanation = reasons(system, case)
    voice = Voice(system, case, record=system.record(case), discreet=not system.description.public)
    return explanation, explanation_message(explanation, voice)


def reasons(system: System, case: str) -> Explanation:
    return needs.ask(system, *needs.for_reasons(system, State(system=system.name, case=case), system.record(case)))


def advice(system: System, case: str) -> Explanation:
    return needs.ask(system, *needs.for_advice(system, State(system=system.name, case=case), system.record(case)))
