"""Questions about a text and its words, for a system that decides on texts."""

import re
from dataclasses import replace

from actions.dialogue import needs
from actions.dialogue.turn import Turn
from actions.handlers import reasons
from actions.replies.words import text_chart
from actions.requests.reading import Mention, Reading
from explain_engine import Limit, Options
from explain_engine.results.importance import Importance
from explain_engine.text.pieces import words

MARKED_WORD = re.compile(r"""["“‘'](\S+?)["”’'](?!\w)|\bword (\w+)""")
QUESTION_WORDS = re.compile(
    r"a|about|and|can|cannot|can't|change|count|did|do|does|i|if|in|is|it|keep|leave|matter|me|message|my|need|not|"
    r"of|or|out|remove|removed|that|the|this|to|was|were|what|why|without|word|words|\W+"
)
"""A text may well hold these, but a question that does is not about them."""


def take_text(turn: Turn, text: str) -> None:
    if turn.state.access == "case":
        turn.state.explanations, turn.state.limits = [], {}
    else:
        turn.state.switch_to(turn.state.system, None)
    turn.state.details = {turn.system.description.text or "": text}
    turn.reading = Reading()
    reasons.why(turn)
    turn.state.topic, turn.state.showing = "why", True


def ask_for_text(turn: Turn) -> None:
    turn.state.asking, example = turn.system.description.text, turn.system.example
    turn.say("words.ask")
    turn.offer(turn.renderer.button("why", "example", Reading(cases=[example]), id=example), "how_it_works")


def show_text(turn: Turn) -> None:
    turn.say("words.shown", chart=text_chart(turn.system.text_of(turn.point), "words.shown_title", turn.renderer))
    turn.offer("why", "what_to_change", "give_case")


def word_effect(turn: Turn) -> None:
    if not (named := _named(turn)):
        _ask_which(turn)
        return
    importance = _importance(turn)
    effects = []
    for own in (one for one in importance.contributions if one.feature in named):
        alike = [one.feature for one in importance.contributions if one.weight * own.weight > 0]
        place = alike.index(own.feature) + 1 if own.significant else None
        effects.append((turn.renderer.label(own.feature), own.significant, own.weight > 0, place))
    turn.say("words.effect", effects=effects, outcome=turn.system.outcome(importance.decision))
    turn.offer("why", "what_to_change", "give_case")


def without_words(turn: Turn) -> None:
    if not (named := _named(turn)):
        _ask_which(turn)
        return
    system, text = turn.system, turn.system.text_of(turn.point)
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
    turn.offer("what_to_change", "why", "give_case")


def words_to_remove(turn: Turn) -> None:
    context, requirements = needs.for_advice(turn.system, turn.state, turn.point)
    advice = needs.ask(turn.system, context, requirements)
    if not advice.empty:
        turn.show(advice)
        return
    kept = [turn.renderer.label(word) for word in turn.state.limits]
    is_in_the_way = kept and not needs.ask(turn.system, context, replace(requirements, limits={})).empty
    turn.record(advice)
    turn.say("words.in_the_way" if is_in_the_way else "words.no_removal", kept=kept)
    lift = turn.renderer.button("limit_changes", "lift_all", Reading(stance="free"))
    turn.offer(*[lift] * bool(kept), "why", "give_case", "contest")


def keep_words(turn: Turn) -> None:
    last = turn.last_explanation()
    advised = last.features[:1] if last is not None and last.format == "counterfactual" else []
    if turn.reading.stance == "free":
        turn.state.limits = {}
        turn.say("words.freed")
    elif named := _named(turn) or advised:
        turn.state.limits |= dict.fromkeys(named, Limit("never"))
        turn.say("words.kept", words=[turn.renderer.label(word) for word in named])
    else:
        _ask_which(turn)
        return
    words_to_remove(turn)


def no_comparison(turn: Turn) -> None:
    turn.say("words.no_comparison")
    turn.offer("why", "give_case")


def _named(turn: Turn) -> list[str]:
    """The text's words that the message is about, spelt as the text first has them."""
    text, typed = turn.system.text_of(turn.point), turn.text.lower()
    spelt = {key: text[start:end] for key, start, end in reversed(words(text))}
    marked = [quoted or introduced for quoted, introduced in MARKED_WORD.findall(typed)]
    loose = [piece.key for piece in words(typed) if not QUESTION_WORDS.fullmatch(piece.key)]
    keys = [name.lower() for name in turn.features] or marked or loose
    named = [spelt[key] for key in dict.fromkeys(keys) if key in spelt]
    turn.reading.mentions = [Mention(features=[word]) for word in named]
    return named


def _importance(turn: Turn) -> Importance:
    importance = turn.system.explainer.explain(Options(format="importance", point=turn.point))
    assert isinstance(importance, Importance)
    return importance


def _ask_which(turn: Turn) -> None:
    turn.say("words.which")
    asks = {word: Reading(mentions=[Mention(features=[word])]) for word in _importance(turn).features[:5]}
    turn.offer(
        *(turn.renderer.button(turn.intent, "choice", asks[word], name=turn.renderer.label(word)) for word in asks),
        "give_case",
    )
