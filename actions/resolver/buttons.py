"""The request that a button holds."""

from collections.abc import Callable

from actions.dialogue.situation import Situation
from actions.replies.message import Button
from actions.requests.reading import Cue
from actions.requests.request import Request
from actions.resolver.labels import Labelled
from actions.resolver.requests import resolve_clause
from actions.resolver.resolve import answer_to_a_form

CUES: dict[str, Cue] = {"why": "bare_why", "alone": "alone", "all": "everything"}
"""What an older button's masked text stands for."""


def request_of(button: Button, situation: Callable[[], Situation]) -> Request:
    """A button stored with schema 0002 holds a clause in place of a request, and is resolved as a sure one."""
    clause = button.reading
    if button.request is not None or clause is None:
        return button.request or Request(intent=button.intent)
    if clause.choices.get("record"):
        return Request(intent="give_case", variant="record")
    cues = {CUES[clause.masked]} if clause.masked in CUES else set()
    heard = Labelled(clause.model_copy(update={"cues": cues}), button.intent)
    answer = answer_to_a_form(heard, situation()) if clause.mentions else None
    return (answer or resolve_clause(heard, situation())).requests[0]
