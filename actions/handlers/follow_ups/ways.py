"""The ways to another outcome that a follow-up is about: options of the advice, or the what-if under way."""

from dataclasses import dataclass
from typing import Any

from actions.dialogue.turn import Turn
from actions.replies.advice import change_text
from actions.requests.request import Request
from explain_engine import Change, Counterfactuals


@dataclass(frozen=True)
class Way:
    number: int | None
    """Among several options."""
    changes: list[Change]

    @property
    def needed(self) -> dict[str, Any]:
        return {one.feature: one.needed for one in self.changes}


def advised(turn: Turn) -> list[Way]:
    """The options that were last advised, unless the model has changed, or a limit has since left none."""
    discussed = turn.state.discussed
    if not discussed.advice or discussed.in_use != turn.in_use.versions.key:
        return []
    last = turn.last_explanation()
    if isinstance(last, Counterfactuals) and last.empty:
        return []
    is_one = len(discussed.advice) == 1
    return [way_to(turn, None if is_one else number, one) for number, one in enumerate(discussed.advice, 1)]


def named_among(turn: Turn, ways: list[Way]) -> list[Way]:
    """Those that the request names by their number or a feature, or else the last that was named. -1 is the last."""
    discussed, features = turn.state.discussed, turn.request.features
    numbers = turn.request.choices.get("options") or ([] if features else [discussed.chosen])
    named = [way for at, way in enumerate(ways, 1) if at in numbers or (at == len(ways) and -1 in numbers)]
    named = named if numbers else [way for way in ways if way.needed.keys() & features]
    discussed.chosen = named[0].number if len(named) == 1 else None
    return named


def supposed(turn: Turn) -> Way | None:
    """The what-if, if it is what was last spoken of."""
    scenario = turn.state.in_force.scenario
    is_meant = turn.state.discussed.topic != "what_to_change" and not turn.request.choices.get("options")
    return way_to(turn, None, scenario) if scenario and is_meant else None


def worded(turn: Turn, way: Way) -> list[str]:
    return [change_text(one, turn.renderer) for one in way.changes]


def applying(way: Way) -> Request:
    return Request(intent="reapply", choices={"options": [way.number or 1]})


def way_to(turn: Turn, number: int | None, needed: dict[str, Any]) -> Way:
    return Way(number, [Change(name, turn.point[name], value) for name, value in needed.items()])
