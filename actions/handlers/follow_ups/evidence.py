"""Why a detail should matter at all: the operator's reason, and how such cases really turned out."""

from typing import Any

from actions.analysis.patterns import Pattern, pattern_of, pattern_of_word
from actions.dialogue.needs import every_weight
from actions.dialogue.turn import Turn
from actions.handlers.features import MOST_AT_ONCE, MOST_LISTED
from actions.handlers.follow_ups.strengths import on_one_side
from actions.requests.request import Request

MOST_OFFERED = 5


def evidence(turn: Turn) -> None:
    system, names = turn.system, turn.request.features
    if not names:
        _ask_which(turn)
        return
    for name in names[:MOST_AT_ONCE]:
        if system.textual:
            turn.say("evidence.word", word=turn.renderer.label(name), **_figures(turn, pattern_of_word(system, name)))
        else:
            _say_evidence(turn, name)
    if rest := names[MOST_AT_ONCE:]:
        turn.add("features.not_all", names=[turn.renderer.owned(name) for name in rest])
    if system.textual or not all(system.terms[name].described.protected for name in names):
        turn.add("evidence.no_judgement")
    turn.offer(*(["what_to_change", "strengths"] if turn.has_case else ["how_it_works"]), "contest")


def _say_evidence(turn: Turn, name: str) -> None:
    """How a protected group fared is never given as the reason for a decision on one of its members."""
    system, term = turn.system, turn.system.terms[name]
    why = turn.in_use.terms.get(name, term).described.why  # the operator's latest words
    if term.described.protected:
        turn.say("evidence.protected", label=term.label, why=why)
        return
    pattern = pattern_of(system, name, turn.point if turn.has_case else None)
    values = pattern and turn.renderer.quoted(name, pattern.value)
    if pattern and pattern.side:
        values = turn.renderer.text(f"phrases.{pattern.side}", value=values, date=term.described.date)
    turn.say("evidence.detail", label=term.label, why=why, values=values, **_figures(turn, pattern))
    if not (why or pattern or turn.agenda or name in turn.state.discussed.features):  # its effect is all that is known
        turn.follow_with(Request(intent="feature_effect", features=[name]))
    if pattern and pattern.is_clear and turn.has_case:
        against_it = on_one_side(system, every_weight(system, turn.point), helped=pattern.share < pattern.others)
        if any(one.feature == name for one in against_it):
            turn.add("evidence.contrary")


def _figures(turn: Turn, pattern: Pattern | None) -> dict[str, Any]:
    """A private link is told which way the pattern goes, and no figure."""
    is_told = pattern is not None and not turn.own_case_only
    needs_digits = pattern is not None and pattern.is_clear and abs(pattern.share - pattern.others) < 0.1
    return {
        "numbers": turn.renderer.numbers or needs_digits,
        "known": len(turn.system.truth) > 0,
        "found": pattern and {"is_clear": pattern.is_clear, "is_better": pattern.share > pattern.others},
        "shares": (pattern.share, pattern.others) if pattern and is_told else None,
    }


def _ask_which(turn: Turn) -> None:
    system, renderer = turn.system, turn.renderer
    labels = [term.label for term in system.terms.values()] if len(system.terms) <= MOST_LISTED else []
    names = list(system.terms)
    if turn.has_case:
        importance = every_weight(system, turn.point)
        names = [one.feature for side in (False, True) for one in on_one_side(system, importance, helped=side)]
    turn.state.awaited.offered = {name: Request(intent="evidence", features=[name]) for name in names}
    turn.say("evidence.which", labels=labels)
    asks = list(turn.state.awaited.offered.items())[:MOST_OFFERED]
    turn.offer(*(renderer.button(one, "choice", name=renderer.label(name)) for name, one in asks), "contest")
