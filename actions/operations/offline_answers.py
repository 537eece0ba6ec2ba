"""The answers to "why" and "what could I change", outside any conversation."""

from actions.dialogue import needs
from actions.dialogue.state import State
from actions.replies.explanations import explanation_message
from actions.replies.message import Message
from actions.replies.renderer import ReplyRenderer
from actions.systems.catalogue import Catalogue
from actions.systems.system import System
from explain_engine import Explanation


def reasons_for(catalogue: Catalogue, name: str, typed: str) -> tuple[Explanation, Message]:
    system = catalogue.get(name)
    return worded_reasons(system, system.case(typed))


def worded_reasons(system: System, case: str) -> tuple[Explanation, Message]:
    explanation = reasons(system, case)
    renderer = ReplyRenderer(system, case, record=system.record(case), own_case_only=not system.description.public)
    return explanation, explanation_message(explanation, renderer)


def reasons(system: System, case: str) -> Explanation:
    return needs.ask(system, *needs.for_reasons(system, State(system=system.name, case=case), system.record(case)))


def advice(system: System, case: str) -> Explanation:
    return needs.ask(system, *needs.for_advice(system, State(system=system.name, case=case), system.record(case)))
