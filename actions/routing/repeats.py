"""A question that is asked again gets another angle or the way to a person, and never the same words."""

import hashlib
from collections.abc import Callable
from typing import Any

from actions.dialogue.turn import Turn
from actions.replies.message import Message
from actions.requests.request import Request
from actions.routing.routes import ROUTES, Route

ANSWERS_KEPT, LONGEST_GIST = 60, 300
UNANSWERED = ("unclear", "out_of_scope")
WATCHED = (*UNANSWERED, "help", "operator_answer")
"""Besides the questions about a system."""
COMMANDS = ("give_case", "go_back", "in_writing", "set_requirements", "show_requirements")
ANGLES: dict[str, tuple[dict[str, Any], ...]] = {
    "why": ({"choices": {"count": 2}}, {"intent": "decision", "variant": "margin"}),
    "decision": ({"variant": "margin"},),
    "score": ({"intent": "decision", "variant": "margin"},),
    "what_to_change": ({"intent": "about_advice", "variant": "easiest"}, {"variant": "others"}),
    "feature_effect": ({"intent": "evidence"},),
    "how_it_works": ({"intent": "about_model", "variant": "kind"},),
}
"""By intent, what is changed in the request to come at it from another side, in the order in which they are tried."""
RESTATED = ("why", "decision", "what_to_change")
"""Their angles say the answer's gist themselves."""


def answer_afresh(turn: Turn, route: Route, answer: Callable[[Turn, Route], None]) -> None:
    """Have the request answered. If it has had those very words before, put others in their place.

    Staff and experts, who ask again to see a figure again, always get the answer itself.
    """
    state, request, start = turn.state, turn.request, len(turn.messages)
    before = _in_force(turn)
    answer(turn, route)
    is_a_question = request.intent in WATCHED or (route.needs is not None and request.intent not in COMMANDS)
    is_for_a_person = state.lay and state.person.access != "staff" and not request.is_about_many
    is_complete = state.awaiting == "nothing" and not (request.question or state.awaited.offered)
    earlier = {one.text for one in turn.messages[:start]}  # two requests of one message may come to the same words
    given = [one for one in turn.messages[start:] if one.text not in earlier]
    # What the last reply has just said at length is left out, where there is something else to say.
    new = [one for one in given if digest([one]) not in state.discussed.last or len(one.text) < LONGEST_GIST]
    if is_a_question and is_for_a_person and len(new) < len(given) and (new or earlier):
        for last in new[-1:]:
            last.buttons, last.link = given[-1].buttons, given[-1].link
        given = new
    turn.messages[start:] = given
    if not (given and is_a_question and is_for_a_person and is_complete):
        return
    said = state.discussed.said
    asked = request.model_dump_json(include={"intent", "variant", "features", "changes"})
    mark = f"{digest(given)} {digest(asked)}"
    times, is_the_last = said.count(mark), said[-1:] == [mark]
    if times and _in_force(turn) == before and not request.choices.get("again") and request.variant != "language":
        del turn.messages[start:]
        gist = _gist(given)
        gist = None if is_the_last and gist == given[-1].text else gist
        if not _take_another_angle(turn, given, gist, answer):
            _say_no_more(turn, given, gist, times)
    state.discussed.said = [*state.discussed.said, mark][-ANSWERS_KEPT:]


def _take_another_angle(
    turn: Turn, given: list[Message], gist: str | None, answer: Callable[[Turn, Route], None]
) -> bool:
    """Give the first angle that has something new to say. False if there is none."""
    state, request, start = turn.state, turn.request, len(turn.messages)
    is_open = turn.shown is not None and not turn.shown.empty and request.variant is None
    for change in ANGLES.get(request.intent, ()) if is_open or request.intent in ("decision", "score") else ():
        if change.get("variant") == "margin" and (turn.system.price or not turn.deciding.decides_like(turn.in_use)):
            continue  # a figure has no mark to be close to, and that of a replaced model would pass for advice
        kept = state.discussed.model_copy(deep=True), turn.shown, turn.explanation_id, list(turn.rows_to_save)
        turn.request = request.but(**change | {"choices": request.choices | change.get("choices", {})})
        answer(turn, ROUTES[f"action_{turn.request.intent}"])
        turn.request, angle = request, turn.messages[start:]
        if angle and not any(mark.startswith(digest(angle)) for mark in state.discussed.said):
            state.discussed.said.append(digest(angle))
            lead = turn.renderer.text("again.angle", gist=None if request.intent in RESTATED else gist)
            angle[0].text = f"{lead}\n\n{angle[0].text}"
            angle[-1].chart = angle[-1].chart or given[-1].chart
            if angle[-1].buttons and all(one.request.intent != "contest" for one in angle[-1].buttons):
                angle[-1].buttons.append(turn.renderer.button("contest"))
            return True
        del turn.messages[start:]
        state.discussed, turn.shown, turn.explanation_id, turn.rows_to_save = kept
    return False


def _say_no_more(turn: Turn, given: list[Message], gist: str | None, times: int) -> None:
    """The answer's chart and link stay, and a button gives its words."""
    request, renderer = turn.request, turn.renderer
    buttons = [
        renderer.button("contest"),
        renderer.button(request.but(choices=request.choices | {"again": True}), "again"),
    ]
    if kind := _kind_without_a_subject(request):
        text = renderer.text("again.unanswered", kind=kind, times=times, contact=turn.contact)
        buttons = [renderer.button("help"), *buttons[: 1 if request.intent in UNANSWERED else 2]]
    else:
        text = renderer.text("again.no_more", gist=gist, times=times)
        buttons += [one for one in given[-1].buttons if one.request.intent != "contest"]
    turn.messages.append(given[-1].model_copy(update={"text": text, "buttons": buttons}))


def _kind_without_a_subject(request: Request) -> str | None:
    """These requests do not hold what was asked about, so two that are equal may be two different questions."""
    if (request.intent in UNANSWERED and "privacy" not in request.choices) or (
        request.variant in ("sees", "beyond") and not request.features
    ):
        return request.variant or request.intent
    names_nothing = not (request.features or request.changes or request.directions)
    return "unmatched" if request.intent in ("feature_effect", "what_if") and names_nothing else None


def _gist(given: list[Message]) -> str | None:
    """An answer's first line, without a sentence that leads into a list."""
    line = given[-1].text.partition("\n")[0]
    line = line[: line.rfind(". ") + 1] if line.endswith(":") else line
    return line if 0 < len(line) <= LONGEST_GIST else None


def _in_force(turn: Turn) -> object:
    """A request that changes any of this has done something, though its words are the same."""
    in_force, subject = turn.state.in_force, turn.state.subject
    return dict(in_force.scenario), dict(in_force.limits), dict(in_force.details), subject.system, subject.case


def digest(said: str | list[Message]) -> str:
    text = said if isinstance(said, str) else "".join(one.text + (one.chart.alt if one.chart else "") for one in said)
    return hashlib.blake2s(text.encode(errors="replace"), digest_size=5).hexdigest()
