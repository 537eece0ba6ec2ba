"""A case's details: shown, corrected, or stated from the start, with a form for what is missing."""

from typing import Any

from actions.dialogue.mentions import ImpossibleValue, settle, stated_values
from actions.dialogue.turn import Turn
from actions.handlers import review
from actions.handlers.reasons import say_decision
from actions.replies.advice import changes_chart
from actions.replies.tables import details_chart
from actions.requests.reading import Mention, Reading
from explain_engine.results.counterfactuals import Change

FORM = "details_form"
MOST_BUTTONS = 16


def show_case(turn: Turn) -> None:
    renderer, point = turn.renderer, turn.point
    if turn.features:
        turn.say(
            "case.values", values=[(renderer.owned(name), renderer.shown(name, point[name])) for name in turn.features]
        )
    else:
        turn.say("case.details", chart=details_chart(point, renderer), real=renderer.is_record(point))
    turn.offer("why", "what_to_change", "contest")


def give_case(turn: Turn) -> None:
    """A few values correct the case at hand. Half of them or more, or none, begin a new one, but not under a link."""
    state, terms = turn.state, turn.system.terms
    values = stated_values(turn.system.terms, turn.reading.mentions, turn.point if turn.has_case else {})
    if turn.reading.choices.get("record"):
        state.details = {}
        say_decision(turn)
        turn.offer("why", "what_to_change")
    elif turn.record_values and turn.features and not values:
        # As in "my savings are higher than that".
        turn.intent = "contest"
        review.contest(turn)
    elif turn.has_case and values and (len(values) < len(terms) / 2 or state.access == "case"):
        _correct(turn, values)
    elif state.access == "case":
        turn.say("access.own_case", staff=False)
        turn.offer("show_case", "contest")
    elif turn.has_case and turn.features and not values:
        turn.say(
            "case.which_value",
            names=[turn.renderer.owned(name) for name in turn.features],
            label=turn.renderer.label(turn.features[0]),
        )
        turn.offer("show_case", "contest")
    else:
        # Answers given before the person left the form still count.
        state.gathered |= values
        if missing(turn):
            turn.say("case.gathering", stated=len(state.gathered), missing=len(missing(turn)))
            turn.form = FORM
        else:
            finish(turn)


def missing(turn: Turn) -> list[str]:
    return [name for name in turn.system.terms if name not in turn.state.gathered]


def slots(turn: Turn) -> dict[str, Any]:
    return {"details": "complete" if turn.state.form == FORM and not missing(turn) else None}


def ask_detail(turn: Turn) -> None:
    name, renderer = missing(turn)[0], turn.renderer
    term = turn.system.terms[name]
    turn.state.asking = name
    span = term.span and [term.show(end) for end in term.span]
    turn.say("case.ask", name=renderer.owned(name), about=term.described.about, span=span, left=len(missing(turn)))
    answers = {level: Reading(mentions=[Mention(features=[name], relation="is", value=level)]) for level in term.levels}
    buttons = [
        renderer.button("give_case", "choice", answer, name=term.show(level)) for level, answer in answers.items()
    ]
    turn.offer(*buttons[:MOST_BUTTONS], renderer.button("skip", "unknown"))


def take_detail(turn: Turn) -> bool:
    """False if the message is no answer, but another question."""
    name, state = turn.state.asking, turn.state
    if name not in turn.system.terms or "?" in turn.text or turn.intent in ("start_over", "contest", "help", "go_back"):
        return False
    term, is_short = turn.system.terms[name], len(turn.text.split()) <= 4
    settle(turn, [name])
    yes_or_no = {"affirm": ("yes", "true"), "deny": ("no", "false", "none")}.get(turn.intent, ())
    spelt = [
        level for level in term.levels if turn.text.strip().lower() in (str(level).lower(), term.show(level).lower())
    ]
    spelt = spelt or [level for level in term.levels if str(level).lower() in yes_or_no]
    try:
        values = {name: spelt[0]} if spelt else stated_values(turn.system.terms, turn.reading.mentions, state.gathered)
    except ImpossibleValue as error:
        say_impossible(turn, error)
        return True
    if values and (is_short or turn.intent in ("give_case", "unclear") or name in values):
        state.gathered |= values
    elif turn.intent == "skip":
        typical = None if term.may_be_missing else turn.system.population.typical(name)
        state.gathered[name] = typical
        turn.say("case.assumed", name=turn.renderer.owned(name), value=turn.renderer.quoted(name, typical))
    elif turn.intent in ("unclear", "give_case", "out_of_scope", "affirm", "deny", "what_if"):
        turn.say("case.not_a_value", name=turn.renderer.owned(name), numeric=term.numeric)
    else:
        return False
    turn.intent = "skip" if turn.intent == "skip" else "give_case"
    return True


def finish(turn: Turn) -> None:
    state = turn.state
    details = {name: state.gathered[name] for name in turn.system.terms}
    state.switch_to(state.system, None)
    state.details, state.asking = details, None
    turn.say("case.complete", chart=details_chart(details, turn.renderer))
    say_decision(turn)
    turn.offer("why", "what_to_change")


def say_impossible(turn: Turn, error: ImpossibleValue) -> None:
    term = error.term
    turn.say(
        "case.impossible",
        label=term.label,
        value=term.show(error.value),
        span=[term.show(end) for end in term.span or ()],
    )


def _correct(turn: Turn, values: dict[str, Any]) -> None:
    renderer, point = turn.renderer, turn.point
    changes = [Change(name, point[name], value) for name, value in values.items() if value != point[name]]
    if not changes:
        turn.say(
            "case.values",
            values=[(renderer.owned(name), renderer.shown(name, value)) for name, value in values.items()],
        )
        turn.offer("why", "what_to_change")
        return
    turn.state.details |= values
    turn.state.explanations = []
    turn.say(
        "case.corrected",
        chart=changes_chart([changes], renderer.text("case.corrected_title"), renderer, renderer.text("case.stated")),
        on_record=turn.state.case is not None,
    )
    say_decision(turn)
    back = [renderer.button("give_case", "record", Reading(choices={"record": True})), renderer.button("contest")]
    turn.offer("why", "what_to_change", *(back if turn.state.case else []))
