"""The context: which system and case, who is asking and what for. Its form has the IBEX paper's six questions."""

from typing import Literal

from actions.dialogue.turn import Turn
from actions.handlers.limits import keep_only
from actions.handlers.policy_decisions import say_if_versions_differ
from actions.replies.message import Button
from actions.requests.request import Request
from explain_engine import PAPERS_TABLE, Table

FORM = "context_form"
QUESTIONS = ("system", "focus", "case", "profile", "objective", "actionable")
ANSWERS = {
    "focus": ("local", "global"),
    "profile": ("lay_user", "domain_expert", "auditor", "technical_expert"),
    "objective": ("trust", "challenge", "action", "improve"),
}


def take_subject(turn: Turn) -> Literal["unnamed", "taken", "unknown"]:
    """Switches to the system and the case that the request names. Of an unknown case, the person is told."""
    state, request = turn.state, turn.request
    if state.person.access == "case":
        return "unnamed"
    system = request.choices.get("system")
    switched = (
        state.person.access == "public"
        and system != state.subject.system
        and system in turn.services.catalogue.descriptions()
    )
    if switched:
        state.switch_to(system, None)
        state.subject.own_case = None
    if not request.cases or state.subject.system is None:
        return "taken" if switched else "unnamed"
    case = turn.find_case(request.cases[0])
    if case is None:
        turn.say("case.unknown", id=request.cases[0])
        return "unknown"
    if case.id != state.subject.case:
        earlier = state.subject.case
        case.open_in(state)
        state.wishes.focus = "local"
        if request.intent == "set_context":
            state.subject.own_case = None
        elif state.subject.own_case is None:
            state.subject.own_case = earlier or ""
        if earlier is not None and request.intent != "set_context":
            turn.say("context.switched")
        if request.intent != "in_writing":
            say_if_versions_differ(turn)
    return "taken"


def take_choices(turn: Turn) -> bool:
    """Fills in the focus, profile and objective that the request gives. False if it gives none."""
    choices, state = turn.request.choices, turn.state
    given = [name for name, answers in ANSWERS.items() if choices.get(name) in answers]
    for name in given:
        setattr(state.wishes, name, choices[name])
    if "objective" in given or "profile" in given:
        _say_if_not_in_table(turn)
    return bool(given)


def ask_first(turn: Turn, needs: str) -> None:
    """Keeps the request waiting, and asks only for the system or the case that it lacks."""
    state = turn.state
    state.awaited.waiting = turn.request
    state.awaited.settled = [name for name in QUESTIONS if name not in ("system", needs)]
    state.wishes.focus = "local" if needs == "case" else None
    state.awaited.form = FORM


def take_answer(turn: Turn) -> None:
    state, request = turn.state, turn.request
    if request.variant == "only":
        keep_only(turn, request.features)
        state.awaited.settled.append("actionable")
    elif (subject := take_subject(turn)) != "unknown" and not take_choices(turn) and subject == "unnamed":
        ask_again(turn)
    if request.choices.get("focus") == "global":
        state.awaited.waiting = None
    continue_form(turn)


def skip_question(turn: Turn) -> None:
    """ "Yes" skips only the last question, where it means "all of them"."""
    asked = turn.state.awaited.asking
    if asked == "system":
        turn.say("context.system_needed")
    elif turn.request.intent == "affirm" and asked != "actionable":
        ask_again(turn)
    else:
        turn.state.awaited.settled.append(asked or "")
    continue_form(turn)


def ask_again(turn: Turn) -> None:
    turn.say("context.again", greeted=False)


def continue_form(turn: Turn) -> None:
    """Keeps the form open while a question is left. Then answers the request that waited, or the implied one."""
    state = turn.state
    state.awaited.form = FORM if _next_question(turn) else None
    if state.awaited.form:
        return
    waiting, state.awaited.waiting, state.awaited.asking = state.awaited.waiting, None, None
    if state.wishes.focus == "local" and not turn.has_case:
        turn.say("context.no_case")
        waiting = None
    if state.wishes.focus == "global" or not turn.has_case:
        implied = "how_it_works"
    else:
        implied = "what_to_change" if state.wishes.objective == "action" else "why"
    turn.follow_with(waiting or Request(intent=implied))


def ask(turn: Turn) -> None:
    """Asks the form's next question."""
    name = turn.state.awaited.asking = _next_question(turn)
    turn.say(f"context.ask_{name}")
    turn.offer(*_answers(turn, name or ""), *([] if name == "system" else ["skip"]))


def _next_question(turn: Turn) -> str | None:
    state = turn.state
    needless = set(state.awaited.settled)
    if turn.has_case:
        needless |= {"focus", "case"}
    if state.wishes.focus == "global":
        needless |= {"case", "actionable"}
    if state.wishes.objective != "action" or state.in_force.limits or not turn.has_case or turn.system.textual:
        needless.add("actionable")
    known = {"system": state.subject.system, "case": state.subject.case} | dict(state.wishes)
    return next((name for name in QUESTIONS if name not in needless and known.get(name) is None), None)


def _answers(turn: Turn, question: str) -> list[Button]:
    renderer, choosing = turn.renderer, Request(intent="set_context")
    if question == "system":
        catalogue = turn.services.catalogue
        titles = {
            name: catalogue.description(name, turn.state.person.language).title for name in catalogue.descriptions()
        }
        return [renderer.button(choosing.but(choices={"system": name}), "choice", name=titles[name]) for name in titles]
    if question == "case":
        example = turn.system.example
        return [renderer.button(choosing.but(cases=[example]), "example", id=example), renderer.button("give_case")]
    if question == "actionable":
        free = [term for term in turn.system.terms.values() if term.advisable]
        only = [
            renderer.button(choosing.but(variant="only", features=[term.name]), "only", name=term.label)
            for term in free
        ]
        return [*only, renderer.button("affirm", "all")]
    return [renderer.button(choosing.but(choices={question: answer}), answer) for answer in ANSWERS[question]]


def _say_if_not_in_table(turn: Turn) -> None:
    state = turn.state
    table = turn.system.requirements_table if state.subject.system else Table.read(PAPERS_TABLE)
    profile = state.wishes.profile or "lay_user"
    if state.wishes.objective and (profile, state.wishes.objective) not in table.columns:
        turn.say("context.default_objective", asked=state.wishes.objective, used=table.defaults[profile])
