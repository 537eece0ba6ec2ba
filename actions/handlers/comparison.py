"""Why this case and not that one; and similar cases, in aggregate."""

from collections.abc import Mapping, Sequence
from typing import Any

from actions.dialogue.turn import Turn
from actions.replies.tables import table_chart
from actions.systems.population import SMALLEST_GROUP
from explain_engine import Options
from explain_engine.results.importance import Importance

SIMILAR = 50
MOST_DIFFERENCES = 3


def compare(turn: Turn) -> None:
    system = turn.system
    others = [typed for typed in turn.request.cases if system.find(typed) != turn.state.case]
    if not others:
        _with_similar(turn)
    elif (other := system.find(others[-1])) is None:
        turn.say("case.unknown", id=others[-1])
    else:
        _with_case(turn, other)
    turn.offer("why", "what_to_change")


def _with_case(turn: Turn, other: str) -> None:
    """Only on a public system, where anybody could open the other case anyway."""
    system, renderer, point, theirs = turn.system, turn.renderer, turn.point, turn.system.record(other)
    ours, verdict = system.decide(point), system.decide(theirs)
    different = [name for name in system.terms if point[name] != theirs[name]]
    decisive = _decisive(turn, [theirs]) if ours.decision != verdict.decision else []
    order = [*decisive, *(name for name in different if name not in decisive)]
    rows = [
        (renderer.label(name), renderer.shown(name, point[name]), renderer.shown(name, theirs[name])) for name in order
    ]
    turn.say(
        "compare.case",
        chart=table_chart("compare.case_table", rows, renderer, other=other) if rows else None,
        other=other,
        outcome=system.outcome(ours.decision),
        their_outcome=system.outcome(verdict.decision),
        differences=len(different),
        decisive=rows[: len(decisive)],
    )


def _with_similar(turn: Turn) -> None:
    system, renderer, point, population = turn.system, turn.renderer, turn.point, turn.system.population
    verdict = system.decide(point)
    similar = population.nearest(point, SIMILAR, but=turn.state.case)
    if len(similar) < SMALLEST_GROUP:
        turn.say("data.too_few", least=SMALLEST_GROUP)
        return
    unlike = population.cases.index.to_series().isin(similar) & (population.decisions != verdict.decision)
    rows = []
    if unlike.sum() >= SMALLEST_GROUP:
        # Not the stored kind of explanation: its options would hold these people's records.
        for name in _decisive(turn, [system.record(case) for case in unlike.index[unlike]]):
            typical = population.rounded(name, population.typical(name, unlike))
            if typical not in (None, point[name]):
                rows.append((renderer.label(name), renderer.shown(name, point[name]), renderer.shown(name, typical)))
    turn.say(
        "compare.similar",
        chart=table_chart("compare.similar_table", rows, renderer) if rows else None,
        count=len(similar),
        same=len(similar) - int(unlike.sum()),
        outcome=system.outcome(verdict.decision),
        decisive=rows,
    )


def _decisive(turn: Turn, background: Sequence[Mapping[str, Any]]) -> list[str]:
    """The differences that do most to set the case apart from these others."""
    parameters = {"background": background, "samples": 10_000}
    options = Options(method="shapley", point=turn.point, parameters=parameters)
    importance = turn.system.explainer.explain(options)
    assert isinstance(importance, Importance)
    return [one.feature for one in importance.contributions if one.weight > 0 and one.significant][:MOST_DIFFERENCES]
