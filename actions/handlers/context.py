"""The context: which system and case, who is asking and what for. Its form has the IBEX paper's six questions."""

from typing import Any

from actions.dialogue.pasting import pasted
from actions.dialogue.state import Decided
from actions.dialogue.turn import Turn
from actions.handlers.limits import keep_only
from actions.replies.message import Button
from actions.requests.reading import Mention, Reading
from explain_engine.needs.translation import PAPERS_TABLE, Table

FORM = "context_form"
QUESTIONS = ("system", "focus", "case", "profile", "objective", "actionable")
ANSWERS = {
    "focus": ("local", "global"),
    "profile": ("lay_user", "domain_expert", "auditor", "technical_expert"),
    "objective": ("trust", "challenge", "action", "improve"),
}
NOT_QUESTIONS = ("set_context", "unclear", "skip", "affirm", "deny", "out_of_scope", "small_talk")


def slots(turn: Turn) -> dict[str, Any]:
    """The form's slots, rebuilt from the state. One that is None is still to be asked."""
    state = turn.state
    values: dict[str, Any] = {name: getattr(state, name, None) for name in QUESTIONS}
    if turn.has_case:
        values["case"], values["focus"] = state.case or "stated", state.focus or "local"
    beside_the_point = ["case"] * (state.focus == "global")
    beside_the_point += ["actionable"] * (
        state.objective != "action" or state.focus == "global" or not turn.has_case or turn.system.textual
    )
    if state.limits and state.system:
        limits = state.limits
        free = [name for name, term in turn.system.terms.items() if term.advisable]
        values["actionable"] = [name for name in free if name not in limits or limits[name].change != "never"]
    return {
        name: "skipped" if value is None and name in (*state.settled, *beside_the_point) else value
        for name, value in values.items()
    }


def take_choices(turn: Turn) -> bool:
    """Fill in whatever the message says of the context. False if that was nothing."""
    choices, state = turn.reading.choices, turn.state
    taken = take_subject(turn) is not None
    for name, answers in ANSWERS.items():
        if choices.get(name) in answers:
            setattr(state, name, choices[name])
            taken = True
    if "objective" in choices or "profile" in choices:
        _say_if_not_in_table(turn)
    return taken


def take_subject(turn: Turn) -> bool | None:
    """Turn to the system and the case that the message names. False if there is no such case, None if it names none."""
    state, system = turn.state, turn.reading.choices.get("system")
    if state.access == "case":
        return None
    switched = state.access == "public" and system != state.system and system in turn.services.catalogue.descriptions()
    if switched:
        state.switch_to(system, None)
    if not turn.reading.cases or state.system is None:
        return switched or None
    # A case that was recorded for a link is in no table, and is never public.
    recorded = turn.store.links.case(state.system, turn.reading.cases[0]) if state.access == "staff" else None
    case = recorded.case_id if recorded else turn.system.find(turn.reading.cases[0])
    if case is None:
        turn.say("case.unknown", id=turn.reading.cases[0])
        return False
    if case != state.case:
        had_one = state.case is not None
        state.switch_to(state.system, case)
        state.focus = "local"
        if recorded:
            state.version, state.decided = recorded.version, Decided(**recorded.decided)
        if had_one and turn.intent != "set_context":
            turn.say("context.switched")
    return True


def ask_question(turn: Turn, name: str) -> None:
    turn.state.asking, renderer = name, turn.renderer
    turn.say(f"context.ask_{name}")
    buttons: list[Button] = []
    if name == "system":
        for system, described in turn.services.catalogue.descriptions().items():
            buttons.append(
                renderer.button("set_context", "choice", Reading(choices={name: system}), name=described.title)
            )
    elif name == "case":
        example = turn.system.example
        buttons = [
            renderer.button("set_context", "example", Reading(cases=[example]), id=example),
            renderer.button("give_case"),
        ]
    elif name == "actionable":
        for feature, term in turn.system.terms.items():
            only = Reading(mentions=[Mention(features=[feature], stance="free")])
            buttons += [renderer.button("set_context", "only", only, name=term.label)] * term.advisable
        buttons.append(renderer.button("affirm", "all"))
    else:
        buttons = [renderer.button("set_context", answer, Reading(choices={name: answer})) for answer in ANSWERS[name]]
    turn.offer(*buttons, *["skip"] * (name != "system"))


def take_answer(turn: Turn) -> bool:
    """False if the message is no answer, but another question."""
    state, asked, typed = turn.state, turn.state.asking, turn.text.strip()
    if pasted(turn):
        return False
    is_bare = turn.intent in NOT_QUESTIONS or (0 < len(typed.split()) <= 3 and asked in turn.reading.choices)
    if (
        asked == "case"
        and not turn.reading.cases
        and len(typed.split()) == 1
        and (turn.system.find(typed) or typed[-1].isdigit())
    ):
        turn.reading.cases, is_bare = [typed], True
    if (
        asked == "actionable"
        and turn.features
        and "?" not in typed
        and not any(one.stance == "fixed" for one in turn.reading.mentions)
    ):
        keep_only(turn, turn.features)
        state.settled.append(asked)
    elif not is_bare:
        return False
    elif take_choices(turn):
        pass
    elif turn.intent in ("skip", "deny") or (asked, turn.intent) == ("actionable", "affirm"):
        turn.say("context.system_needed") if asked == "system" else state.settled.append(asked or "")
        return True
    else:
        turn.say("context.again", greeted=turn.intent == "small_talk")
        return True
    turn.intent = "set_context"
    return True


def _say_if_not_in_table(turn: Turn) -> None:
    state = turn.state
    table, profile = Table.read(PAPERS_TABLE), state.profile or "lay_user"
    if state.objective and (profile, state.objective) not in table.columns:
        turn.say("context.default_objective", asked=state.objective, used=table.defaults[profile])
