"""The group that a question is about: who is in it, what it is called, and whether it may be spoken of."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import wraps

import pandas as pd

from actions.analysis.groups import members
from actions.dialogue.turn import Turn
from actions.replies.groups import changes_in_words, group_name
from actions.replies.message import Button
from actions.requests.request import DECISION, TRUTH, Request
from actions.systems.cases.population import SMALLEST_GROUP

GROUPS_REMEMBERED = 30


@dataclass(frozen=True)
class Group:
    members: pd.Series
    """By case."""
    name: str
    changes: list[str]
    """In words."""

    @property
    def size(self) -> int:
        return int(self.members.sum())


def about_a_group(answer: Callable[[Turn, Group], None]) -> Callable[[Turn], None]:
    """Makes a handler, which answers from the current version, and only of a group that may be spoken of."""

    @wraps(answer)
    def handler(turn: Turn) -> None:
        state, request = turn.state, turn.request
        with turn.on_current_version():
            group = Group(
                members(turn.system, request.group, request.any),
                group_name(request.group, request.any, turn.renderer),
                changes_in_words(request.changes, turn.renderer),
            )
            if state.person.access != "staff" and any(_singles_out(turn, group.members)):
                turn.say("data.too_few", least=SMALLEST_GROUP)
            elif not group.size:
                turn.say("data.nobody", group=group.name)
            else:
                answer(turn, group)
                if request.group and state.person.access != "staff":
                    told = Request(intent="ask_data", group=request.group, any=request.any)
                    state.person.groups_told = [*(one for one in state.person.groups_told if one != told), told][
                        -GROUPS_REMEMBERED:
                    ]
        turn.offer(*_next_steps(turn))

    return handler


def least_reported(turn: Turn) -> int:
    return 1 if turn.state.person.access == "staff" else SMALLEST_GROUP


def tells_numbers(turn: Turn) -> bool:
    """Whether a rate is given as a percentage. Staff get one whatever their profile."""
    return turn.renderer.numbers or turn.state.person.access == "staff"


def _singles_out(turn: Turn, group: pd.Series) -> Iterator[bool]:
    """Whether so few are in it, or set it apart from a group that anybody could ask about or that was asked about."""
    system, request = turn.system, turn.request
    yield bool(group.sum() < SMALLEST_GROUP)
    wider = [request.but(group=[one for one in request.group if one is not left_out]) for left_out in request.group]
    known = {*system.terms, DECISION, TRUTH}
    for other in (request.but(group=[]), *wider, *turn.state.person.groups_told):
        if all(one.feature in known and _is_of_its_kind(turn, one.feature, one.value) for one in other.group):
            yield bool(0 < (members(system, other.group, other.any) ^ group).sum() < SMALLEST_GROUP)


def _is_of_its_kind(turn: Turn, name: str, value: object) -> bool:
    """An earlier group may be of another system or version."""
    term = turn.system.terms.get(name)
    return term is None or not term.numeric or isinstance(value, int | float)


def _next_steps(turn: Turn) -> Sequence[str | Button]:
    request = turn.request
    if not request.group:
        return ["compare", "why"] if turn.has_case else ["how_it_works", "help"]
    same = Request(intent="ask_data", group=request.group, any=request.any)
    return [
        turn.renderer.button(same.but(intent=intent), f"group_{intent}")
        for intent in ("ask_data", "why", "how_reliable", "mistakes")
        if intent != request.intent and turn.state.person.access != "case"
    ] or ["why"]
