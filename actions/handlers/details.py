"""A case's details: shown, corrected, or stated from the start, with a form for what is missing."""

from typing import Any

import explain_engine
from actions.dialogue.steps import undoable
from actions.dialogue.turn import Turn
from actions.dialogue.values import changed_values
from actions.handlers.reasons import say_decision
from actions.replies.advice import changes_chart
from actions.replies.tables import details_chart
from actions.requests.request import Change, Request

FORM = "details_form"
MOST_BUTTONS = 16


def show_case(turn: Turn) -> None:
    """What is on record. Whatever the person has said instead is told after it, as theirs."""
    renderer, features, decided = turn.renderer, turn.request.features, turn.state.subject.decided
    record = turn.record_values or turn.point
    if turn.system.price and turn.request.outcome is not None:
        say_decision(turn)
    if features:
        _say_values(turn, {name: record[name] for name in features})
    elif decided and (decided.by_person or decided.reasons):
        is_corrected = (case := turn.case) is not None and not case.history[0].decided.has_values(record)
        turn.say("history.on_record", chart=details_chart(record, renderer), corrected=is_corrected)
    else:
        turn.say("case.details", chart=details_chart(record, renderer), real=renderer.is_record(record))
    claimed = {name: one for name, one in turn.point.items() if one != record[name] and name in (features or [name])}
    if claimed:
        turn.say(
            "history.claimed", stated=[(renderer.owned(name), renderer.quoted(name, claimed[name])) for name in claimed]
        )
    turn.offer("why", "what_to_change", "contest")


def give_case(turn: Turn) -> None:
    """A few values correct the case at hand. Half of them or more, or none, begin a new one, but not under a link."""
    state, request, terms = turn.state, turn.request, turn.system.terms
    values = changed_values(request.changes, terms, turn.point)
    if request.variant == "record":
        with undoable(state):
            state.take_details(
                {name: one for name, one in state.in_force.details.items() if name not in (request.features or [name])}
            )
        say_decision(turn)
        turn.offer("why", "what_to_change")
    elif turn.has_case and values and (len(values) < len(terms) / 2 or state.person.access == "case"):
        _correct(turn, values)
    elif turn.has_case and request.features and not values:
        names = [turn.renderer.owned(name) for name in request.features]
        turn.say("case.which_value", names=names, label=turn.renderer.label(request.features[0]))
        turn.offer("show_case", "contest")
    elif state.person.access == "case":
        turn.say("access.own_case", staff=False)
        turn.offer("show_case", "contest")
    else:
        # Answers given before the person left the form still count.
        state.awaited.gathered |= values
        if _missing(turn):
            turn.say("case.gathering", stated=len(state.awaited.gathered), missing=len(_missing(turn)))
        _continue_form(turn)


def take_detail(turn: Turn) -> None:
    turn.state.awaited.gathered |= changed_values(turn.request.changes, turn.system.terms, turn.state.awaited.gathered)
    _continue_form(turn)


def skip_detail(turn: Turn) -> None:
    term, renderer = turn.system.terms[_missing(turn)[0]], turn.renderer
    typical = turn.state.awaited.gathered[term.name] = (
        None if term.may_be_missing else turn.system.population.typical(term.name)
    )
    turn.say("case.assumed", name=renderer.owned(term.name), value=renderer.quoted(term.name, typical))
    _continue_form(turn)


def ask_again(turn: Turn) -> None:
    term = turn.system.terms[_missing(turn)[0]]
    turn.say("case.not_a_value", name=turn.renderer.owned(term.name), numeric=term.numeric)


def ask(turn: Turn) -> None:
    """Asks for the next detail that is missing."""
    missing, renderer = _missing(turn), turn.renderer
    term = turn.system.terms[missing[0]]
    turn.state.awaited.asking = term.name
    span = term.span and [term.show(end) for end in term.span]
    turn.say("case.ask", name=renderer.owned(term.name), about=term.described.about, span=span, left=len(missing))
    answers = [
        Request(intent="give_case", features=[term.name], changes=[Change(feature=term.name, set=level)])
        for level in term.levels[:MOST_BUTTONS]
    ]
    buttons = [renderer.button(answer, "choice", name=term.show(answer.changes[0].set)) for answer in answers]
    turn.offer(*buttons, renderer.button("skip", "unknown"))


def _missing(turn: Turn) -> list[str]:
    return [name for name in turn.system.terms if name not in turn.state.awaited.gathered]


def _continue_form(turn: Turn) -> None:
    state = turn.state
    if _missing(turn):
        state.awaited.form = FORM
        return
    details = {name: state.awaited.gathered[name] for name in turn.system.terms}
    state.switch_to(state.subject.system, None)
    state.in_force.details, state.awaited.form, state.awaited.asking = details, None, None
    turn.say("case.complete", chart=details_chart(details, turn.renderer))
    say_decision(turn)
    turn.offer("why", "what_to_change")


def _say_values(turn: Turn, values: dict[str, Any]) -> None:
    renderer = turn.renderer
    turn.say("case.values", values=[(renderer.owned(name), renderer.shown(name, one)) for name, one in values.items()])


def _correct(turn: Turn, values: dict[str, Any]) -> None:
    state, renderer, point = turn.state, turn.renderer, turn.point
    changes = [explain_engine.Change(name, point[name], one) for name, one in values.items() if one != point[name]]
    if not changes and (supposed := [name for name in values if name in state.in_force.scenario]):
        turn.follow_with(Request(intent="go_back", variant="no_what_ifs", features=supposed))
        return
    if not changes:
        _say_values(turn, values)
        turn.offer("why", "what_to_change")
        return
    with undoable(state):
        state.take_details(state.in_force.details | values)
    turn.say(
        "case.corrected",
        chart=changes_chart([changes], renderer.text("case.corrected_title"), renderer, renderer.text("case.stated")),
        on_record=state.subject.case is not None,
        stated=[(renderer.owned(one.feature), renderer.quoted(one.feature, one.needed)) for one in changes],
    )
    say_decision(turn)
    back = [renderer.button(Request(intent="give_case", variant="record"), "record"), renderer.button("contest")]
    turn.offer("why", "what_to_change", *(back if state.subject.case else []))
