"""From an intent to its handler, by way of whatever has to be asked first."""

from actions.dialogue.mentions import ImpossibleValue, settle
from actions.dialogue.pasting import pasted
from actions.dialogue.turn import NoWhatIfsLeft, Turn
from actions.handlers import context, details, recorded, talk, texts
from actions.replies.message import Button
from actions.requests.reading import Mention
from actions.routing import access, follow_ups
from actions.routing.routes import ROUTES, TEXT_ROUTES, Route
from explain_engine import ExplainError

MOST_CHOICES = 8
PROBING = ("what_if", "give_case")


def respond(turn: Turn) -> None:
    state, text = turn.state, pasted(turn)
    turn.intent = "give_case" if text else follow_ups.in_context(turn)
    route = ROUTES[turn.intent]
    proposal, state.proposal, state.asking = state.proposal, None, None
    if turn.intent in PROBING and not turn.spend_what_if():
        raise NoWhatIfsLeft
    if text:
        if not recorded.answer_policy_decision(turn):
            texts.take_text(turn, text)
    elif access.refuses(turn):
        pass
    elif turn.intent == "affirm" and proposal:
        _press(turn, Button(**proposal))
    elif route.needs is None:
        route.handler(turn)
    else:
        _take_question(turn, route)
    if turn.then:
        then, turn.then = turn.then, None
        _press(turn, Button(label="", intent=then))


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
    _press(turn, waiting or turn.renderer.button(implied))


def _take_question(turn: Turn, route: Route) -> None:
    state = turn.state
    if follow_ups.introduces_profile(turn):
        state.profile = turn.reading.choices["profile"]
    names_only_the_other = turn.intent == "compare" and turn.has_case and len(turn.reading.cases) < 2
    if not names_only_the_other and context.take_subject(turn) is False:
        talk.offer_start(turn)
    elif recorded.answer_policy_decision(turn):
        pass
    elif state.system and turn.system.textual:
        route = TEXT_ROUTES.get(turn.intent, route)
        _answer(turn, route if turn.has_case or route.needs != "case" else TEXT_ROUTES["give_case"])
    elif state.system is None or (route.needs == "case" and not turn.has_case):
        _ask_for_what_is_lacking(turn, route)
    elif route.reads_features and (ambiguous := settle(turn, state.features)):
        _ask_which_feature(turn, ambiguous)
    else:
        _answer(turn, route)


def _answer(turn: Turn, route: Route) -> None:
    state = turn.state
    if not follow_ups.continues_scenario(turn):
        state.scenario = {}
    try:
        route.handler(turn)
    except ImpossibleValue as error:
        details.say_impossible(turn, error)
        talk.offer_start(turn)
        return
    except ExplainError as error:
        turn.say("explanation.refused", reason=error)
        talk.offer_start(turn)
        return
    if route.reads_features or (turn.intent in ("why", "how_it_works", "compare") and not state.scenario):
        state.topic, state.features = turn.intent, turn.features
    state.showing = turn.explanation_id is not None
    if turn.shown is not None and turn.shown.format == "counterfactual" and not turn.shown.empty:
        # "Not below 8000" is about what was just advised.
        advised = (change["feature"] for one in turn.shown.to_dict()["alternatives"] for change in one["changes"])
        state.topic, state.features = "what_to_change", list(dict.fromkeys([*turn.features, *advised]))


def _press(turn: Turn, button: Button) -> None:
    """On the person's behalf. What was understood stays what they said."""
    said = turn.intent, turn.reading, turn.text
    turn.intent, turn.reading, turn.text = button.intent, button.reading, ""
    respond(turn)
    turn.intent, turn.reading, turn.text = said


def _ask_for_what_is_lacking(turn: Turn, route: Route) -> None:
    state = turn.state
    state.waiting = Button(label="", intent=turn.intent, reading=turn.reading).model_dump()
    state.settled = [name for name in context.QUESTIONS if name not in ("system", route.needs)]
    state.focus = "local" if route.needs == "case" else state.focus
    turn.form = context.FORM


def _ask_which_feature(turn: Turn, ambiguous: Mention) -> None:
    names, renderer = (ambiguous.features or list(ambiguous.by_feature))[:MOST_CHOICES], turn.renderer
    turn.say("features.ambiguous")
    buttons = []
    for name in names:
        meant = ambiguous.model_copy(
            update={"features": [name], "value": ambiguous.by_feature.get(name, ambiguous.value)}
        )
        mentions = [meant if one is ambiguous else one for one in turn.reading.mentions]
        reading = turn.reading.model_copy(update={"mentions": mentions})
        buttons.append(renderer.button(turn.intent, "choice", reading, name=renderer.label(name)))
    turn.offer(*buttons)
