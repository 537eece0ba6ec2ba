"""Questions about the advice: which way asks least, how long it takes, how firmly it passes, and at what cost."""

from collections.abc import Callable
from typing import Any

from actions.dialogue.turn import Turn
from actions.handlers import advice, texts
from actions.handlers.follow_ups.recap import recap, say_ways
from actions.handlers.follow_ups.ways import Way, advised, applying, named_among, supposed, worded
from actions.replies.advice import wait_text
from actions.requests.request import Request, Variant
from actions.systems.asking.nearby import decisions_of, is_better, standing, steps_from
from actions.systems.describing.terms import Term
from explain_engine import Change

MOST_VARIED = 30
"""Features that are moved a step, to see whether an option still holds."""
OFFERED: tuple[Variant, ...] = ("easiest", "how_long", "how_sure")
CLEARLY_LESS = 0.8
"""One step is called smaller than another if it is under this share of it."""


def about_advice(turn: Turn) -> None:
    is_of_one = len(turn.request.choices.get("options", ())) == 1
    variant = turn.request.variant or ("recap" if is_of_one else "easiest")
    if variant == "recap" and not is_of_one:
        recap(turn)
        return
    what_if = supposed(turn) if variant not in ("easiest", "recap") else None
    if not what_if and (verdict := turn.system.decide(turn.point)).favourable:
        turn.say("about_advice.not_needed", outcome=turn.system.outcome(verdict.decision))
        turn.offer(turn.renderer.button(Request(intent="what_to_change", variant="stay"), "stay"), "why")
        return
    if not (what_if or advised(turn)):
        advice.advise(turn)
    ways = [what_if] if what_if else advised(turn)
    if not ways:
        return
    chosen = named_among(turn, ways)
    if turn.request.choices.get("options") and not chosen:
        turn.say("about_advice.no_such_option", count=len(ways))
    if variant == "recap":
        say_ways(turn, chosen or ways)
        return
    # One option can only be the easiest among others.
    best = ANSWERS[variant](turn, ways if not chosen or (variant == "easiest" and len(chosen) < 2) else chosen)
    others = [one for one in OFFERED if one != variant and (one != "easiest" or len(ways) > 1)]
    turn.offer(
        *(
            turn.renderer.button(Request(intent="about_advice", variant=one), None if one == "easiest" else one)
            for one in others
        ),
        turn.renderer.button(Request(intent="reapply") if what_if else applying(best), "apply", number=best.number),
        "contest",
    )


def about_removals(turn: Turn) -> None:
    """On a text, each way is the removal of a few words."""
    if not turn.state.discussed.advice:
        texts.advise(turn)
    if ways := turn.state.discussed.advice:
        words = [turn.renderer.label(word) for word in min(ways, key=len)]
        turn.say("about_advice.words", variant=turn.request.variant or "easiest", words=words)
        turn.offer("why", "give_case")


def _easiest(turn: Turn, ways: list[Way]) -> Way:
    """The one without a wait, then the one with the fewest changes, then the one with the smallest."""

    def effort(way: Way) -> tuple[float, int, float]:
        size = sum(_size(turn.system.terms[one.feature], one) for one in way.changes)
        return max(_days(turn, one) for one in way.changes), len(way.changes), size

    best, *others = sorted(ways, key=effort)
    own, rival = effort(best), effort(others[0]) if others else None
    if rival is None:
        reason = "only"
    elif own[:2] != rival[:2]:
        reason = "soonest" if own[0] != rival[0] else "fewest"
    else:
        reason = "smallest" if own[2] < CLEARLY_LESS * rival[2] else "alike"
    turn.say(
        "about_advice.easiest",
        number=best.number,
        rival=others[0].number if others else None,
        changes=worded(turn, best),
        reason=reason,
        outcome=turn.system.outcome(turn.system.decide(turn.point | best.needed).decision),
    )
    return best


def _how_long(turn: Turn, ways: list[Way]) -> Way:
    longest = {way.number: max(way.changes, key=lambda one: _days(turn, one)) for way in ways}
    options = [
        {
            "number": way.number,
            "names": [turn.renderer.owned(one.feature) for one in way.changes],
            "wait": wait_text(longest[way.number], turn.renderer),
            "waited_for": turn.renderer.owned(longest[way.number].feature),
        }
        for way in ways
    ]
    turn.say("about_advice.how_long", options=options, contact=turn.contact)
    return min(ways, key=lambda way: _days(turn, longest[way.number]))


def _downside(turn: Turn, ways: list[Way]) -> Way:
    """The model knows nothing of it, but the description says what each detail means in life."""
    terms, changes = turn.system.terms, {one.feature: one for way in ways for one in way.changes}
    details = [
        {"label": terms[name].label, "about": terms[name].described.about}
        | {"now": turn.renderer.shown(name, one.now), "needed": turn.renderer.shown(name, one.needed)}
        for name, one in changes.items()
    ]
    turn.say("about_advice.downside", details=details, contact=turn.contact)
    return ways[0]


def _how_sure(turn: Turn, ways: list[Way]) -> Way:
    system, starts = turn.system, [turn.point | way.needed for way in ways]
    steps = [_steps_around(turn, way) for way in ways]
    tried = [start | step for start, own in zip(starts, steps, strict=True) for step in ({}, *own)]
    decisions, options = iter(decisions_of(system, tried)), []
    for way, own in zip(ways, steps, strict=True):
        decision = next(decisions)
        options.append(_firmness(turn, way, decision, [(step, next(decisions)) for step in own]))
    shares = [one["held"] / (one["tried"] or 1) for one in options]
    best = ways[shares.index(max(shares))]
    is_ahead = not system.price and shares.count(max(shares)) == 1 < len(shares)
    turn.say("about_advice.how_sure", options=options, firmest=best.number if is_ahead else None)
    return ways[0] if system.price else best


def _steps_around(turn: Turn, way: Way) -> list[dict[str, Any]]:
    """Each moves one unprotected detail by a step, and none just takes a change back."""
    terms, point = turn.system.terms, turn.point | way.needed
    names = [name for name in dict.fromkeys([*way.needed, *terms]) if not terms[name].described.protected]
    return [
        {name: value}
        for name in [name for name in names if terms[name].ordered][:MOST_VARIED]
        for value in steps_from(terms[name], point[name])
        if value != turn.point[name]
    ]


def _firmness(turn: Turn, way: Way, decision: Any, around: list[tuple[dict[str, Any], Any]]) -> dict[str, Any]:
    system, renderer = turn.system, turn.renderer
    failed = [step for step, found in around if standing(system, found) < standing(system, decision)]
    tight = sorted((one for step in failed for one in step.items()), key=lambda one: one[0] not in way.needed)
    figures = sorted([decision, *(found for _, found in around)]) if system.price else []
    return {
        "number": way.number,
        "outcome": system.outcome(decision),
        "helps": system.is_favourable(decision) or is_better(system, turn.point | way.needed, turn.point),
        "tried": len(around),
        "held": len(around) - len(failed),
        "tight": [(renderer.owned(name), renderer.quoted(name, value)) for name, value in tight[:2]],
        "between": system.price and (system.price.show(figures[0]), system.price.show(figures[-1])),
    }


def _days(turn: Turn, change: Change) -> float:
    """How long a change has to be waited for."""
    term = turn.system.terms[change.feature]
    is_a_wait = term.described.with_time and term.is_on_line(change.now)
    return abs(change.needed - change.now) * (term.days_a_unit or 0) if is_a_wait else 0


def _size(term: Term, change: Change) -> float:
    """A change as a share of the feature's range. One that has no measure counts as all of it."""
    if term.span is not None and term.is_on_line(change.now):
        return float(abs(change.needed - change.now) / (term.span[1] - term.span[0] or 1))
    if term.ordered and change.now in term.levels and change.needed in term.levels:
        return abs(term.levels.index(change.needed) - term.levels.index(change.now)) / (len(term.levels) - 1)
    return 1


ANSWERS: dict[Variant, Callable[[Turn, list[Way]], Way]] = {
    "easiest": _easiest,
    "how_long": _how_long,
    "how_sure": _how_sure,
    "downside": _downside,
}
"""Each gives the way that comes out best."""
