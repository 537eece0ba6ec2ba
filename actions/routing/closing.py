"""What ends every reply: what was left unused, a form's next question, and the list of what is in force."""

from actions.dialogue.state import Removable
from actions.dialogue.turn import Turn
from actions.grounding.acts import NUMBER
from actions.handlers import distress, doubts, feedback
from actions.languages.folders import CODES
from actions.replies.limits import limit_text
from actions.requests.request import DISTRESS, Request
from actions.routing.repeats import digest
from actions.routing.routes import FORMS

NEED_NO_NOTE = (
    *DISTRESS,
    "contest",
    "erase_me",
    "feedback",
    "out_of_scope",
    "operator_answer",
    "unclear",
    "set_language",
    "small_talk",
)
"""Their replies pass the person's words on whole, or say that none of them was answered."""
MOST_QUOTED, LONGEST_QUOTE = 6, 80


def close_turn(turn: Turn) -> None:
    state, requests = turn.state, turn.resolution.requests
    asked_about = [words for one in requests if one.question for words in one.question.words]
    # A number that this reply states has not been passed over, and one from the last reply was only quoted.
    stated = {_digits(one) for message in turn.messages for one in NUMBER.findall(message.text)}
    quoted, state.discussed.numbers = {*stated, *state.discussed.numbers}, sorted(stated)
    unused = [words for words in turn.resolution.unused if words not in asked_about and _digits(words) not in quoted]
    if unused and turn.messages and any(one.intent not in NEED_NO_NOTE for one in requests):
        shown = [words if len(words) <= LONGEST_QUOTE else f"{words[:LONGEST_QUOTE]}…" for words in unused]
        turn.add("doubts.unused", words=shown[:MOST_QUOTED], more=len(shown) > MOST_QUOTED)
    is_in_distress = any(one.intent in DISTRESS for one in requests)
    if is_in_distress or turn.resolution.is_worrying:
        _without_charts(turn)
    if turn.resolution.is_worrying:
        turn.add("distress.in_doubt")
    is_open = state.awaited.proposal or state.awaited.offered or state.awaited.form
    if is_in_distress:
        distress.offer_a_person(turn)
    elif turn.resolution.offer and not (is_open or turn.resolution.is_worrying):
        doubts.offer_correction(turn, turn.resolution.offer)
    if state.awaited.form and not state.awaited.proposal:
        FORMS[state.awaited.form](turn)
    if turn.resolution.feedback:
        feedback.note(turn, turn.resolution.feedback)
    feedback.ask_if_it_helped(turn)
    state.discussed.last = [digest([one]) for one in turn.messages]
    for message in turn.messages[:-1]:
        message.buttons = []
    state.in_force.listed = (
        _in_force(turn) if state.in_force.limits or state.in_force.scenario or state.in_force.details else []
    )
    offered = turn.services.languages_for(state.subject.system, state.person.given_language)
    state.person.languages = [code for code in CODES if code in (state.person.language, *offered)]


def _digits(words: str) -> str:
    return "".join(filter(str.isdecimal, words)) if NUMBER.fullmatch(words) else words


def _without_charts(turn: Turn) -> None:
    """Where only a chart has the options or the figures, they are given in words."""
    for message in turn.messages:
        if message.chart and message.chart.type in ("changes", "table"):
            message.text += f"\n\n{message.chart.alt}"
        message.chart = None
    for message in [] if turn.state.awaited.form else turn.messages[-1:]:
        if all(button.request.intent != "contest" for button in message.buttons):
            message.buttons.append(turn.renderer.button("contest"))


def _in_force(turn: Turn) -> list[Removable]:
    state, renderer, found = turn.state, turn.renderer, []
    for name, limit in state.in_force.limits.items():
        text = renderer.text("in_force.limit", limit=limit_text(name, limit, renderer))
        request = Request(intent="limit_changes", features=[name], limits={name: None})
        found.append(("limit", text, request))
    for name, value in state.in_force.scenario.items():
        shown = None if turn.system.textual else renderer.shown(name, value)
        text = renderer.text("in_force.what_if", label=renderer.label(name), value=shown)
        found.append(("what_if", text, Request(intent="go_back", variant="no_what_ifs", features=[name])))
    for name, value in state.in_force.details.items() if state.subject.case and not turn.system.textual else ():
        text = renderer.text("in_force.correction", label=renderer.label(name), value=renderer.shown(name, value))
        found.append(("correction", text, Request(intent="give_case", variant="record", features=[name])))
    return [
        Removable.model_validate(vars(renderer.button(request, "remove", text=text)) | {"kind": kind, "text": text})
        for kind, text, request in found
    ]
