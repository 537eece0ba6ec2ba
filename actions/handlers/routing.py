"""Which handler answers which intent, and what it cannot do without."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from actions.handlers import context, details, features, follow_ups, limits, reasons, refinement, requirements, talk
from actions.handlers.comparison import compare
from actions.handlers.mentions import ImpossibleValue, settle
from actions.handlers.reliability import how_reliable
from actions.handlers.statistics import ask_data
from actions.handlers.what_if import what_if
from actions.reading import Mention, Reading
from actions.replies.message import Button
from actions.state import State
from actions.turn import Turn

MOST_CHOICES = 8


@dataclass(frozen=True)
class Route:
    handler: Callable[[Turn], None]
    needs: Literal["system", "case"] | None = None
    reads_features: bool = False


def respond(turn: Turn) -> None:
    state = turn.state
    turn.intent = follow_ups.in_context(turn)
    route = ROUTES[turn.intent]
    proposal, state.proposal, state.asking = state.proposal, None, None
    if turn.intent == "affirm" and proposal:
        _press(turn, Button(**proposal))
        return
    if route.needs is None:
        route.handler(turn)
        return
    if follow_ups.introduces_profile(turn):
        state.profile = turn.reading.choices["profile"]
    if (turn.intent != "compare" or not turn.has_case or len(turn.reading.cases) > 1) and context.take_subject(
        turn
    ) is False:
        talk.offer_start(turn)
    elif state.system is None or (route.needs == "case" and not turn.has_case):
        _ask_for_what_is_lacking(turn, route)
    elif route.reads_features and (ambiguous := settle(turn, state.features)):
        _ask_which_feature(turn, ambiguous)
    else:
        _answer(turn, route)


def finish_context(turn: Turn) -> None:
    """Answer the question that was waiting, or else the one that the context implies."""
    state = turn.state
    waiting, state.waiting, state.asking = state.waiting and Button(**state.waiting), None, None
    if state.focus == "global" or not turn.has_case:
        if (waiting and ROUTES[waiting.intent].needs == "case") or (not waiting and state.focus == "local"):
            turn.say("context.no_case")
            waiting = None
        implied = "how_it_works"
    else:
        implied = "what_to_change" if state.objective == "action" else "why"
    said = turn.intent, turn.reading
    _press(turn, waiting or turn.voice.button(implied))
    turn.intent, turn.reading = said


def _answer(turn: Turn, route: Route) -> None:
    state = turn.state
    if not follow_ups.continues_scenario(turn):
        state.scenario = {}
    try:
        route.handler(turn)
    except ImpossibleValue as error:
        details.say_impossible(turn, error)
        return
    if route.reads_features or turn.intent in ("why", "how_it_works", "compare"):
        state.topic, state.features = turn.intent, turn.features
    state.showing = turn.explanation_id is not None
    if turn.shown is not None and turn.shown.format == "counterfactual" and not turn.shown.empty:
        # "Not below 8000" is about what was just advised.
        advised = (change["feature"] for one in turn.shown.to_dict()["alternatives"] for change in one["changes"])
        state.topic, state.features = "what_to_change", list(dict.fromkeys([*advised, *turn.features]))


def _press(turn: Turn, button: Button) -> None:
    turn.intent, turn.reading = button.intent, button.reading
    respond(turn)


def _ask_for_what_is_lacking(turn: Turn, route: Route) -> None:
    state = turn.state
    state.waiting = Button(label="", intent=turn.intent, reading=turn.reading).model_dump()
    state.settled = [name for name in context.QUESTIONS if name not in ("system", route.needs)]
    state.focus = "local" if route.needs == "case" else state.focus
    turn.form = context.FORM


def _ask_which_feature(turn: Turn, ambiguous: Mention) -> None:
    names, voice = (ambiguous.features or list(ambiguous.by_feature))[:MOST_CHOICES], turn.voice
    turn.say("features.ambiguous")
    buttons = []
    for name in names:
        meant = ambiguous.model_copy(
            update={"features": [name], "value": ambiguous.by_feature.get(name, ambiguous.value)}
        )
        mentions = [meant if one is ambiguous else one for one in turn.reading.mentions]
        reading = turn.reading.model_copy(update={"mentions": mentions})
        buttons.append(voice.button(turn.intent, "choice", reading, name=voice.label(name)))
    turn.offer(*buttons)


def _open(turn: Turn) -> None:
    turn.say("talk.greeting", chosen=turn.state.system is not None)
    if turn.has_case:
        reasons.say_decision(turn)
        talk.offer_start(turn)
    else:
        turn.form = context.FORM


def _start_over(turn: Turn) -> None:
    """A person on a case stays on it."""
    before = turn.state
    turn.state = State(system=before.system, case=before.case, reference=before.reference) if before.case else State()
    turn.say("talk.start_over")
    if turn.has_case:
        talk.offer_start(turn)
    else:
        turn.form = context.FORM


def _set_context(turn: Turn) -> None:
    state, before, choices = turn.state, (turn.state.system, turn.state.case), turn.reading.choices
    if not context.take_choices(turn):
        # They want to set something, but have not said what.
        state.settled, state.profile, state.objective, turn.form = [], None, None, context.FORM
    elif turn.reading.cases and state.system and turn.system.find(turn.reading.cases[0]) is None:
        talk.offer_start(turn)
    elif state.system is None or (not turn.has_case and before[0] != state.system):
        state.settled, state.focus, turn.form = [], choices.get("focus"), context.FORM
    elif before != (state.system, state.case) or (turn.reading.cases and not choices.keys() & context.ANSWERS.keys()):
        turn.say("context.switched")
        reasons.decision(turn)
    else:
        turn.say("context.noted", profile=choices.get("profile"), objective=choices.get("objective"))
        implied = {"global": "how_it_works", "local": "why"}.get(choices.get("focus", ""))
        again = state.topic if state.topic in ("why", "how_it_works", "what_to_change") else None
        if intent := "what_to_change" if choices.get("objective") == "action" else implied or again:
            _press(turn, Button(label="", intent=intent, reading=Reading()))
            turn.intent = "set_context"
        else:
            talk.offer_start(turn)


ROUTES = {
    "open": Route(_open),
    "decision": Route(reasons.decision, "case"),
    "why": Route(reasons.why, "case"),
    "how_it_works": Route(reasons.how_it_works, "system"),
    "feature_effect": Route(features.feature_effect, "system", reads_features=True),
    "what_if": Route(what_if, "case", reads_features=True),
    "what_to_change": Route(limits.what_to_change_within, "case", reads_features=True),
    "limit_changes": Route(limits.limit_changes, "case", reads_features=True),
    "compare": Route(compare, "case"),
    "ask_data": Route(ask_data, "system", reads_features=True),
    "give_case": Route(details.give_case, "system", reads_features=True),
    "show_case": Route(details.show_case, "case", reads_features=True),
    "define": Route(features.define, "system", reads_features=True),
    "how_reliable": Route(how_reliable, "system"),
    **dict.fromkeys(
        ("simpler", "more_detail", "more_general", "more_realistic", "other_format"), Route(refinement.refine, "system")
    ),
    "set_context": Route(_set_context),
    "show_requirements": Route(requirements.show_requirements, "system"),
    "set_requirements": Route(requirements.set_requirements, "system"),
    "go_back": Route(refinement.go_back, "system"),
    "start_over": Route(_start_over),
    "contest": Route(talk.contest),
    "help": Route(talk.help),
    "small_talk": Route(talk.small_talk),
    **dict.fromkeys(("affirm", "deny", "skip"), Route(talk.acknowledge)),
    "out_of_scope": Route(talk.out_of_scope),
    "unclear": Route(talk.unclear),
}
