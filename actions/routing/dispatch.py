"""Carries one request out, by way of whatever has to be checked or asked first."""

from contextlib import nullcontext

from actions.dialogue.steps import undoable
from actions.dialogue.turn import NoWhatIfsLeft, Turn
from actions.handlers import context, doubts, policy_decisions, review, supposing, talk, texts, versions
from actions.routing import access, closing, repeats
from actions.routing.routes import Route
from explain_engine import ExplainError, Importance

PROBING = ("what_if", "give_case")
ABOUT_FEATURES = ("feature_effect", "what_if", "what_to_change", "ask_data", "give_case", "show_case", "define")
ABOUT_THE_RECORD = ("why", "decision")
"""These return from a what-if to the real case. Any other question leaves the what-if in force."""


def carry_out(turn: Turn, route: Route) -> None:
    state, request = turn.state, turn.request
    if not turn.messages:  # what an earlier request of this message has offered stays open
        state.awaited.proposal = state.awaited.proposal if request.intent == "affirm" else None
        state.awaited.offered, state.awaited.feedback, state.discussed.has_just_sent = {}, None, False
    is_a_probe = request.intent in PROBING or (request.is_about_many and bool(request.changes))
    if is_a_probe and not request.question and not turn.spend_what_if():
        raise NoWhatIfsLeft
    if not access.refuses(turn):
        repeats.answer_afresh(turn, route, _hand_over)
    if not turn.agenda:
        closing.close_turn(turn)


def _hand_over(turn: Turn, route: Route) -> None:
    request = turn.request
    if route.needs is not None:
        _take_question(turn, route)
    elif request.question and request.intent != "unclear":
        doubts.ask_back(turn, request.question)
    else:
        route.handler(turn)


def _take_question(turn: Turn, route: Route) -> None:
    state, request = turn.state, turn.request
    state.wishes.profile = request.choices.get("profile", state.wishes.profile)
    if state.awaited.form == review.FORM:
        review.note_aside(turn)
    else:
        state.awaited.form = state.awaited.asking = None
    names_only_the_other = request.intent == "compare" and turn.has_case and len(request.cases) < 2
    if not names_only_the_other and context.take_subject(turn) == "unknown":
        talk.offer_start(turn)
        return
    is_textual = state.subject.system is not None and turn.system.textual
    needs_a_case = (route.needs == "case" and not request.is_about_many) or (
        is_textual and request.intent == "feature_effect"
    )
    if policy_decisions.answer_policy_decision(turn, looks_forward=route.looks_forward):
        pass
    elif is_textual and needs_a_case and not turn.has_case:
        texts.ask_for_text(turn)
    elif state.subject.system is None or (needs_a_case and not turn.has_case):
        context.ask_first(turn, "case" if needs_a_case else "system")
    elif request.question:
        doubts.ask_back(turn, request.question)
    else:
        _answer(turn, route, is_textual)


def _answer(turn: Turn, route: Route, is_textual: bool) -> None:
    state, request = turn.state, turn.request
    special = route.on_many if request.is_about_many else None
    handler = special or (route.on_texts if is_textual else None) or supposing.under_changes(route.handler)
    try:
        with nullcontext() if request.intent in ("go_back", "give_case") else undoable(state):
            is_on_record = request.intent in ABOUT_THE_RECORD and not request.is_about_many
            if state.in_force.scenario and is_on_record and (is_textual or request.variant != "scenario"):
                state.in_force.scenario = {}
                turn.say("what_if.set_aside")
            is_of_a_what_if = request.variant == "scenario" and bool(state.in_force.scenario)
            looks_forward = (route.looks_forward or is_of_a_what_if) and not request.is_about_many
            (versions.look_forward if looks_forward else versions.look_back)(turn, handler)
    except ExplainError as error:
        turn.say("explanation.refused", reason=error)
        talk.offer_start(turn)
        return
    _remember_the_topic(turn)


def _remember_the_topic(turn: Turn) -> None:
    """For the fragments and pronouns of the next message."""
    state, request, follows_advice = turn.state, turn.request, turn.state.discussed.topic == "what_to_change"
    if request.intent == "evidence" and request.features:
        state.discussed.topic, state.discussed.features = "feature_effect", request.features
    if (request.intent in ABOUT_FEATURES and request.variant != "stay") or (
        request.intent in ("why", "how_it_works", "compare") and not request.variant
    ):
        about = request.features or (state.discussed.features if request.variant == "fairness" else [])
        state.discussed.topic, state.discussed.features = request.intent, about
    state.discussed.asked_of_many = request if request.is_about_many else None
    if request.is_about_many:  # "what about under 25?" is about the feature that picked the group
        named = [*(one.feature for one in request.changes), *(one.feature for one in request.group)]
        state.discussed.topic = "ask_data"
        state.discussed.features = [
            name for name in dict.fromkeys(named) if name in turn.system.terms
        ] or request.features
    state.discussed.showing = turn.shown is not None
    if isinstance(turn.shown, Importance):
        state.discussed.reasons = list(turn.shown.features)
    if turn.shown is not None and turn.shown.format == "counterfactual" and request.variant != "margin":
        # "Not below 8000" is about what was just advised.
        advised = [name for way in state.discussed.advice for name in way]
        state.discussed.topic = "what_to_change"
        state.discussed.features = list(dict.fromkeys([*request.features, *advised]))
        if state.in_force.scenario and not (follows_advice or request.choices.get(supposing.SUPPOSED)):
            turn.add("what_if.not_in_advice")
