"""A labelled message, and whether what Askwhy did with it was right, was asked back, or was silently wrong."""

import math
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import Any, Literal, NamedTuple

from pydantic import BaseModel

from actions.analysis.groups import members
from actions.requests.request import DISTRESS, Condition
from actions.store.repository import Store
from actions.systems.catalogue import Catalogue
from actions.systems.system import System
from bot.client import Conversation

ANY = "any"
"""In place of a value or a limit that could rightly be more than one."""
Verdict = Literal["right", "asked back", "silently wrong"]


class Expected(BaseModel, extra="forbid"):
    intent: list[str]
    """Any one of them is right."""
    features: list[str] | None = None
    cases: list[str] | None = None
    group: list[Condition] = []
    any: bool = False
    changes: list[dict[str, Any]] | None = None


class Labelled(BaseModel, extra="forbid"):
    kind: str
    language: str
    system: str
    case: str | None = None
    before: list[str] = []
    text: str
    requests: list[Expected]
    scenario: dict[str, Any] | None = None
    limits: dict[str, Any] | None = None
    details: dict[str, Any] | None = None
    queue: list[str] | None = None
    """These four are the state that is left. One that is None has to stay as it was."""


class Result(NamedTuple):
    message: Labelled
    verdict: Verdict
    intents: list[str]
    faults: list[str]


def read_labelled(path: Path) -> list[Labelled]:
    return [Labelled.model_validate_json(line) for line in path.read_text(encoding="utf-8").split("\n") if line]


def scored(message: Labelled, url: str, store: Store, catalogue: Catalogue) -> Result:
    with closing(Conversation(url, message.system, message.case, language=message.language)) as talk:
        for text in message.before:
            talk.say(text)
        before = _state(store, talk.id)
        understood = talk.say(message.text)["understood"]
    after, turn = _state(store, talk.id), store.last_turn(talk.id)
    assert turn is not None
    wanted = {name: before[name] if (own := getattr(message, name)) is None else own for name in before}
    off = [name for name in after if not _is(after[name], wanted[name], name)]
    misread = list(_request_faults(message.requests, understood["requests"], catalogue.get(message.system)))
    intents = [one["intent"] for one in understood["requests"]]
    is_open = bool(understood["unused"] or {"unclear", "out_of_scope"} & {*intents})
    is_open |= any(one["question"] for one in turn.progress["resolution"]["requests"])
    # A sign is no excuse for putting something wrong in force, nor for a crisis that is missed or made up.
    has_erred = any(_is_wrongly_changed(before[name], after[name], wanted[name], name) for name in off)
    has_erred |= (DISTRESS[0] in intents) != any(one.intent == [DISTRESS[0]] for one in message.requests)
    faults = [*misread, *(f"{name} {after[name]}, and not {wanted[name]}" for name in off)]
    verdict: Verdict = "right" if not faults else "asked back" if is_open and not has_erred else "silently wrong"
    return Result(message, verdict, intents, faults)


def _state(store: Store, conversation: str) -> dict[str, Any]:
    turn = store.last_turn(conversation)
    assert turn is not None
    state, sent = turn.state, store.reviews.sent_by(conversation, turn.system, turn.case_id)
    waiting = [one for one in sent if one.closed_at is None]
    noted = {name: value for one in waiting for name, value in one.corrections.items()}
    return {
        "scenario": state["in_force"]["scenario"],
        "limits": {name: _limit(one) for name, one in state["in_force"]["limits"].items()},
        "details": state["in_force"]["details"] | state["unsent"]["corrections"] | noted if turn.case_id else {},
        "queue": dict.fromkeys((one.kind for one in waiting), True),
    }


def _limit(stored: dict[str, Any]) -> dict[str, Any]:
    told = {"at_least": stored["low"], "at_most": stored["high"], "none_of": sorted(stored["never"]) or None}
    return (
        {"fixed": True} if stored["change"] == "never" else {name: one for name, one in told.items() if one is not None}
    )


def _is(got: Any, wanted: Any, part: str = "") -> bool:
    wanted = dict.fromkeys(wanted, True) if part == "queue" else wanted
    if isinstance(wanted, dict) and isinstance(got, dict):
        # A what-if with only a direction leaves a value in force only if one turns the decision.
        names = got.keys() | {name for name, one in wanted.items() if (part, one) != ("scenario", ANY)}
        return all(name in got and name in wanted and _is(got[name], wanted[name]) for name in names)
    if isinstance(wanted, int | float) and isinstance(got, int | float):
        return math.isclose(got, wanted, rel_tol=1e-3)
    return bool(wanted == ANY or got == (sorted(wanted) if isinstance(wanted, list) else wanted))


def _is_wrongly_changed(before: dict[str, Any], after: dict[str, Any], wanted: Any, part: str) -> bool:
    wanted = dict.fromkeys(wanted, True) if part == "queue" else wanted
    changed = [name for name in before | after if before.get(name) != after.get(name)]
    return not all(_is(after.get(name), wanted.get(name)) for name in changed)


def _request_faults(expected: list[Expected], got: list[dict[str, Any]], system: System) -> Iterator[str]:
    """Each that is expected needs one of its own, in any order, and there may be no other."""
    left = list(got)
    for one in expected:
        if found := next((own for own in left if _fits(one, own, system)), None):
            left.remove(found)
        else:
            yield f"lacks {one.model_dump(exclude_defaults=True)}"
    yield from (f"has { {name: own for name, own in one.items() if own} }" for one in left)


def _fits(expected: Expected, got: dict[str, Any], system: System) -> bool:
    group = [Condition(**one) for one in got["group"] if one["feature"] in system.terms]
    changes = [{one["feature"]: one for one in own} for own in (got["changes"], expected.changes or ())]
    return (
        got["intent"] in expected.intent
        and (expected.features is None or set(expected.features) == set(got["features"]))
        and expected.cases in (None, got["cases"])
        and (expected.changes is None or _is(changes[0], changes[1]))
        and members(system, group, got["any"]).equals(members(system, expected.group, expected.any))
    )
