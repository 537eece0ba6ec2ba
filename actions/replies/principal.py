"""The reasons for a decision, as the chat, the notice and the summary all give them."""

import math
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any

from actions.replies.renderer import ReplyRenderer
from actions.systems.describing.description import ReasonCodeDescription
from actions.systems.describing.terms import Term
from explain_engine import NEGLIGIBLE, Contribution, Direction, Importance

SURE_GAP = 1.5
"""In standard errors, between two reasons whose order is claimed."""
SMALL_PART = 0.25
MOST_WITH_A_DIRECTION = 12
SUMS_OF_MONEY = ("$", "£", "€", "DM", "USD", "EUR", "GBP")


@dataclass(frozen=True)
class Reason:
    parts: tuple[Contribution, ...]
    """The strongest first. There are several only under one of the operator's codes."""
    approved: ReasonCodeDescription | None

    @property
    def weight(self) -> float:
        return sum(one.weight for one in self.parts)

    @property
    def error(self) -> float:
        return math.hypot(*(one.error for one in self.parts))

    @property
    def against(self) -> list[Contribution]:
        """The parts that are worth naming."""
        return [one for one in self.parts if one.weight >= SMALL_PART * self.parts[0].weight]


def principal_reasons(importance: Importance, renderer: ReplyRenderer) -> list[Reason]:
    """Those that speak for the decision and are not negligible, the strongest first.

    On a price, they are those that count against the case. The operator's codes are for unfavourable decisions alone.
    """
    system = renderer.system
    sign = -1 if system.price and not system.price.lower_is_better else 1
    parts = [replace(one, weight=sign * one.weight) for one in (*importance.contributions, *importance.left_out)]
    codes = [] if system.is_favourable(importance.decision) else system.description.reason_codes
    owners = {name: at for at, one in enumerate(codes) for name in one.features}
    groups: dict[int | str, list[Contribution]] = {}
    for one in sorted(parts, key=lambda one: -one.weight):
        groups.setdefault(owners.get(one.feature, one.feature), []).append(one)
    reasons = [Reason(tuple(parts), codes[key] if isinstance(key, int) else None) for key, parts in groups.items()]
    strongest = max((one.weight for one in reasons), default=0)
    return sorted((one for one in reasons if one.weight >= NEGLIGIBLE * strongest > 0), key=lambda one: -one.weight)


def missed_in(importance: Importance, renderer: ReplyRenderer) -> str | None:
    """Word the grade that the reasons held the case back from, if they are about one."""
    target = importance.options.parameters.get("target")
    return None if target is None else renderer.system.outcome(target)


def is_order_sure(reasons: list[Reason]) -> bool:
    return all(
        one.weight - later.weight >= SURE_GAP * math.hypot(one.error, later.error) for one, later in pairwise(reasons)
    )


def directions_in_words(reasons: list[Reason], importance: Importance, renderer: ReplyRenderer) -> dict[str, str]:
    """By feature, what completes "which is …"."""
    system, point = renderer.system, importance.options.point
    if system.textual or system.is_favourable(importance.decision) or not isinstance(point, dict):
        return {}
    names = [part.feature for one in reasons[:MOST_WITH_A_DIRECTION] for part in one.against]
    return {name: _in_words(one, system.terms[name], renderer) for name, one in system.directions(point, names).items()}


def detail_of(part: Contribution, directions: dict[str, str], renderer: ReplyRenderer) -> dict[str, Any]:
    return {
        "name": renderer.owned(part.feature),
        "value": renderer.shown(part.feature, part.value),
        "direction": directions.get(part.feature),
        "protected": renderer.system.terms[part.feature].described.protected,
    }


def _in_words(direction: Direction, term: Term, renderer: ReplyRenderer) -> str:
    described = term.described
    own = {"low": described.too_low, "high": described.too_high}.get(direction)
    is_money = described.unit.rpartition(" ")[2] in SUMS_OF_MONEY
    kind = "date" if described.date else "time" if term.days_a_unit else "money" if is_money else "number"
    if not described.date and (described.protected or "age" in term.english.label.split()):
        kind = "personal"  # what a person is, is never called "too low"
    return own or renderer.text("reasons.direction", direction=direction, kind=kind)
