"""Questions about a text and its words, for a system that decides on texts."""

from dataclasses import replace

from actions.dialogue import needs
from actions.dialogue.turn import Turn
from actions.handlers import reasons
from actions.replies.words import text_chart
from actions.requests.request import Change, Request
from explain_engine import Importance, Limit, Options, words

WORDS_OFFERED = 5


def give_text(turn: Turn) -> None:
    state, request = turn.state, turn.request
    if not request.words:
        ask_for_text(turn)
        return
    case, decided, version = state.subject.case, state.subject.decided, state.subject.version
    state.switch_to(state.subject.system, case if state.person.access == "case" else None)
    if state.person.access == "case":
        state.subject.decided, state.subject.version = decided, version
    state.in_force.details = {turn.system.description.text or "": request.words}
    if request.variant == "part_of_text":
        turn.say("words.taken", text=request.words)
    turn.follow_with(Request(intent="why"))


def ask_for_text(turn: Turn) -> None:
    turn.state.awaited.asking, example = turn.system.description.text, turn.system.example
    turn.say("words.ask")
    turn.offer(turn.renderer.button(Request(intent="why", cases=[example]), "example", id=example), "how_it_works")


def show_text(turn: Turn) -> None:
    turn.say("words.shown", chart=text_chart(turn.system.text_of(turn.point), "words.shown_title", turn.renderer))
    turn.offer("why", "what_to_change", "give_case")


def decision(turn: Turn) -> None:
    """How close it was is told by the fewest words that turn it."""
    reasons.decision(turn)
    if turn.request.variant == "margin":
        advise(turn)


def word_effect(turn: Turn) -> None:
    if not turn.request.features:
        _ask_which(turn)
        return
    importance = _importance(turn)
    effects = []
    for own in (one for one in importance.contributions if one.feature in turn.request.features):
        alike = [one.feature for one in importance.contributions if one.weight * own.weight > 0]
        place = alike.index(own.feature) + 1 if own.significant else None
        effects.append((turn.renderer.label(own.feature), own.significant, own.weight > 0, place))
    turn.say("words.effect", effects=effects, outcome=turn.system.outcome(importance.decision))
    turn.offer("why", "what_to_change", "give_case")


def without_words(turn: Turn) -> None:
    state, request = turn.state, turn.request
    if not request.changes:
        _ask_which(turn)
        return
    removed = dict.fromkeys((change.feature for change in request.changes), False)
    state.in_force.scenario = ({} if request.variant == "alone" else state.in_force.scenario) | removed
    say_outcome(turn)


def say_outcome(turn: Turn) -> None:
    """Says the outcome without the scenario's words."""
    system, text, named = turn.system, turn.system.text_of(turn.point), list(turn.state.in_force.scenario)
    shortened, gone = text, {word.lower() for word in named}
    for key, start, end in reversed(words(text)):
        shortened = f"{shortened[:start]} {shortened[end:]}" if key in gone else shortened
    imagined = system.decide(dict.fromkeys(turn.point, shortened))
    turn.say(
        "words.without",
        chart=text_chart(text, "words.without_title", turn.renderer, named),
        words=[turn.renderer.label(word) for word in named],
        outcome=system.outcome(imagined.decision),
        turned=imagined.decision != system.decide(turn.point).decision,
    )
    undo = turn.renderer.button(Request(intent="go_back", variant="last_what_if"), "undo")
    turn.offer("what_to_change", "why", undo, "give_case")


def advise(turn: Turn) -> None:
    context, requirements = needs.for_advice(turn.system, turn.state, turn.point)
    advice = needs.ask(turn.system, context, requirements)
    if not advice.empty:
        turn.show(advice)
        return
    kept = [turn.renderer.label(word) for word in turn.state.in_force.limits]
    is_in_the_way = kept and not needs.ask(turn.system, context, replace(requirements, limits={})).empty
    turn.record(advice)
    turn.say("words.in_the_way" if is_in_the_way else "words.no_removal", kept=kept)
    lift = turn.renderer.button(Request(intent="limit_changes", variant="lift_all"), "lift_all")
    turn.offer(*([lift] if kept else []), "why", "give_case", "contest")


def keep_words(turn: Turn) -> None:
    state, request = turn.state, turn.request
    if request.variant == "lift_all":
        state.in_force.limits = {}
        turn.say("words.freed")
    elif request.limits:
        state.in_force.limits = {
            word: limit for word, limit in (state.in_force.limits | request.limits).items() if limit
        }
        kept = [turn.renderer.label(word) for word, limit in request.limits.items() if limit]
        lifted = [turn.renderer.label(word) for word, limit in request.limits.items() if not limit]
        turn.say("words.kept", words=kept) if kept else turn.say("words.may_go", words=lifted)
    else:
        _ask_which(turn)
        return
    advise(turn)


def no_comparison(turn: Turn) -> None:
    turn.say("words.no_comparison")
    turn.offer("why", "give_case")


def _importance(turn: Turn) -> Importance:
    importance = turn.system.explainer.explain(Options(format="importance", point=turn.point))
    assert isinstance(importance, Importance)
    return importance


def _ask_which(turn: Turn) -> None:
    turn.say("words.which")
    renderer, intent = turn.renderer, turn.request.intent
    buttons = []
    for word in _importance(turn).features[:WORDS_OFFERED]:
        request = Request(intent=intent, features=[word])
        if intent == "what_if":
            request = request.but(changes=[Change(feature=word, set=False)])
        elif intent == "limit_changes":
            request = request.but(limits={word: Limit("never")})
        buttons.append(renderer.button(request, "choice", name=renderer.label(word)))
    turn.offer(*buttons, "give_case")
