"""Fragments that mean something only after what came before."""

import re

from actions.turn import Turn

FILLERS = {
    "and",
    "what",
    "how",
    "about",
    "my",
    "the",
    "his",
    "her",
    "their",
    "then",
    "for",
    "of",
    "with",
    "also",
    "too",
}
FILLERS |= {"ok", "okay", "so", "but", "is", "that", "though", "please"}
INTRODUCTION = re.compile(r"\b(?:i am|im|as) (?:an?|the)\b")


def in_context(turn: Turn) -> str:
    """The intent of "what about age?" is that of the question before it."""
    topic = turn.state.topic
    if turn.intent in ("feature_effect", "what_if", "unclear") and turn.reading.mentions and _is_fragment(turn):
        has_value = any(one.value is not None for one in turn.reading.mentions)
        if topic == "ask_data" or (topic in ("define", "show_case", "what_to_change") and not has_value):
            return topic
        if topic == "what_if" or has_value:
            return "what_if"
        return "feature_effect"
    return turn.intent


def continues_scenario(turn: Turn) -> bool:
    """Another what-if builds on the scenario, and a bare "why?" asks about it. Anything else returns to the case."""
    is_bare_why = turn.intent == "why" and set(turn.reading.masked.split()) - FILLERS - {"not"} == {"why"}
    return turn.state.topic == "what_if" and (turn.intent == "what_if" or is_bare_why)


def introduces_profile(turn: Turn) -> bool:
    """As in "I'm an auditor, why was it rejected?", but not "can an auditor look at this?"."""
    return "profile" in turn.reading.choices and bool(INTRODUCTION.search(turn.reading.masked))


def _is_fragment(turn: Turn) -> bool:
    return all(word in FILLERS or word.startswith("@") for word in turn.reading.masked.split())
