"""Why this case and not that one; and similar cases, in aggregate."""

from collections.abc import Mapping, Sequence
from typing import Any

from actions.dialogue.cases import Case
from actions.dialogue.turn import Turn
from actions.handlers.follow_ups.alike import say_why_cases_differ
from actions.handlers.policy_decisions import say_policy, say_recorded
from actions.handlers.prices import others as others_figures
from actions.replies.tables import table_chart
from actions.requests.request import Request
from actions.systems.cases.population import SMALLEST_GROUP
from explain_engine import Importance, Options

SIMILAR = 50
MOST_DIFFERENCES = 3


def compare(turn: Turn) -> None:
    named = [] if turn.state.person.access == "case" else turn.request.cases  # which can only be their own
    found = {typed: turn.find_case(typed) for typed in named if typed != turn.state.subject.case}
    others = [typed for typed, case in found.items() if case is None or case.id != turn.state.subject.case]
    decided = turn.state.subject.decided
    if others and (other := found[others[-1]]):
        _with_case(turn, other)
    elif others:
        turn.say("case.unknown", id=others[-1])
    elif decided and not decided.is_the_models(turn.system):
        say_recorded(turn, decided)
        return
    elif turn.request.features:
        _with_the_usual(turn)
        return
    elif not say_policy(turn, turn.point):
        is_an_aside = turn.state.is_theirs and len(turn.resolution.requests) > 1
        if turn.state.is_theirs or turn.own_case_only:
            say_why_cases_differ(turn)
        if not (turn.own_case_only or is_an_aside):
            _with_similar(turn)
    turn.offer("why", "what_to_change", *(["contest"] if turn.state.is_theirs else []))


def _with_the_usual(turn: Turn) -> None:
    """A private link learns nothing of others, but how the detail counted says how it stands beside theirs."""
    renderer, population, names = turn.renderer, turn.system.population, turn.request.features[:MOST_DIFFERENCES]
    for name in names:
        usual = None if turn.own_case_only else population.rounded(name, population.typical(name))
        shown = None if usual is None else renderer.quoted(name, usual)
        turn.add("compare.usual", name=renderer.owned(name), own=renderer.quoted(name, turn.point[name]), usual=shown)
    turn.follow_with(Request(intent="feature_effect", features=names))


def _with_case(turn: Turn, other: Case) -> None:
    """Only for staff, or on a public system, where anybody could open the other case anyway."""
    system, renderer, point, theirs = turn.system, turn.renderer, turn.point, other.decided.values
    their_system, decided = turn.services.catalogue.get(other.system, other.version), turn.state.subject.decided
    is_modelled = decided is None or decided.is_the_models(system)
    ours = system.decide(point).decision if is_modelled or decided is None else decided.outcome
    their_outcome = other.decided.outcome
    if their_outcome is None:
        their_outcome = their_system.decide(theirs).decision
    both_modelled = is_modelled and other.decided.is_the_models(their_system)
    same_model = their_system.versions.model == system.versions.model and theirs.keys() == point.keys()
    # Weights mean something only if one model, as it is now, gives both outcomes.
    is_weighable = both_modelled and same_model and system.are_same(system.decide(theirs).decision, their_outcome)
    if is_weighable and (system.decide(point).policy or system.decide(theirs).policy):
        is_weighable = both_modelled = False
    different = [name for name in system.terms if name in theirs and point[name] != theirs[name]]
    decisive = _decisive(turn, [theirs]) if is_weighable and ours != their_outcome and not system.price else []
    order = [*decisive, *(name for name in different if name not in decisive)]
    rows = [
        (renderer.label(name), renderer.shown(name, point[name]), their_system.terms[name].show(theirs[name]))
        for name in order
    ]
    if is_weighable and system.price:
        others_figures.say_beside_case(turn, other.id, theirs, rows)
        return
    turn.say(
        "compare.case" if is_weighable else "compare.recorded",
        chart=table_chart("compare.case_table", rows, renderer, other=other.id) if rows else None,
        other=other.id,
        outcome=system.outcome(ours),
        their_outcome=their_system.outcome(their_outcome),
        differences=len(different),
        decisive=rows[: len(decisive)],
        both_modelled=both_modelled,
        real=not is_modelled or renderer.is_record(point),
    )
    if other.other_outcomes:
        earlier = list(dict.fromkeys(one.label for one in other.other_outcomes))
        named = f"{system.description.subject} {other.id}"
        turn.add("case.versions_differ", named=named, earlier=earlier, now=their_system.outcome(their_outcome))


def _with_similar(turn: Turn) -> None:
    system, renderer, point, population = turn.system, turn.renderer, turn.point, turn.system.population
    verdict = system.decide(point)
    similar = population.nearest(point, SIMILAR, but=turn.state.subject.case)
    if len(similar) < SMALLEST_GROUP:
        turn.say("data.too_few", least=SMALLEST_GROUP)
        return
    if system.price:
        others_figures.say_beside_similar(turn, similar)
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
