"""Fragments that mean something only after what came before, and doubts that need no question."""

import re

from actions.dialogue.turn import Turn
from actions.requests.reading import Mention

FILLERS = frozenset(
    re.findall(r"\w+", "and what how about my the his her their then for of with also too ok okay so but is that")
) | {"though", "please"}
POINTERS = frozenset({"it", "that", "this"})
MATTERING = re.compile("matter|count|important|difference|effect|impact|problem|factor|affect|help|hurt")
AROUND_A_POINTER = re.compile(
    r"why|do|does|did|would|was|really|such|an?|much|big|or|not|me|to|make|have|against|good|bad|enough|high|low|mean"
    f"|result|decision|{MATTERING.pattern}"
)
"""With any other word, "it" may not be the feature: "is it because of my accent?"."""
INTRODUCTION = re.compile(r"\b(?:i am|im|as) (?:an?|the)\b")
OVERLAPPING = (
    {"why", "how_it_works"},
    {"why", "more_detail"},
    {"why", "other_format"},
    {"affirm", "small_talk"},
)
"""The answer to either intent of a pair serves a message that lies between them: "what are the main factors?"."""
SURE_TOGETHER = 0.6
REFINEMENTS = ("simpler", "more_detail", "more_general", "more_realistic", "other_format")
AFTER_AN_EXPLANATION = 2
"""How much likelier a refinement is then. Rasa classifies the words alone."""
SURE, CLEAR_LEAD = 0.35, 0.15
"""As in Rasa's fallback."""


def in_context(turn: Turn) -> str:
    """The intent of "what about age?" is that of the question before it, and its feature is the "that" of the next."""
    intent, mentions, masked = _despite_doubt(turn), turn.reading.mentions, turn.reading.masked
    if intent in ("feature_effect", "what_if", "unclear") and mentions and _is_fragment(turn):
        return _of_fragment(turn)
    if intent in ("more_detail", "simpler", "unclear") and _moves_the_scenario(turn):
        return "what_if"
    if intent == "why" and turn.state.topic == "feature_effect" and _points_back(turn) and MATTERING.search(masked):
        intent = "feature_effect"
    if intent in ("feature_effect", "define") and _points_back(turn):
        mentions.append(Mention(features=list(turn.state.features)))
    return intent


def continues_scenario(turn: Turn) -> bool:
    """Another what-if builds on the scenario, and a bare "why?" asks about it. Anything else returns to the case."""
    is_bare_why = turn.intent == "why" and set(turn.reading.masked.split()) - FILLERS - {"not"} == {"why"}
    return turn.state.topic == "what_if" and (turn.intent == "what_if" or is_bare_why)


def introduces_profile(turn: Turn) -> bool:
    """As in "I'm an auditor, why was it rejected?", but not "can an auditor look at this?"."""
    return "profile" in turn.reading.choices and bool(INTRODUCTION.search(turn.reading.masked))


def _despite_doubt(turn: Turn) -> str:
    intent_ranking = {name: confidence for name, confidence in turn.intent_ranking if name != "nlu_fallback"}
    if turn.intent != "unclear" or len(intent_ranking) < 2:
        return turn.intent
    if turn.state.showing:
        gains = {
            name: (AFTER_AN_EXPLANATION - 1) * intent_ranking[name] * (name in REFINEMENTS) for name in intent_ranking
        }
        intent_ranking = {
            name: (intent_ranking[name] + gains[name]) / (1 + sum(gains.values())) for name in intent_ranking
        }
    first, second = sorted(intent_ranking, key=intent_ranking.__getitem__, reverse=True)[:2]
    if {first, second} in OVERLAPPING and intent_ranking[first] + intent_ranking[second] >= SURE_TOGETHER:
        return "why" if second == "why" and turn.has_case and not turn.state.showing else first
    is_sure = intent_ranking[first] >= SURE and intent_ranking[first] - intent_ranking[second] >= CLEAR_LEAD
    return first if is_sure and first in REFINEMENTS else turn.intent


def _of_fragment(turn: Turn) -> str:
    topic = turn.state.topic
    stated = [one for one in turn.reading.mentions if one.value is not None]
    if topic == "ask_data" or (topic in ("define", "show_case", "what_to_change") and not stated):
        return topic
    if topic == "what_if":
        return topic
    # "And married?", of someone who is, imagines nothing. Nor does a level's name with no word around it.
    point = turn.point if turn.has_case else {}
    is_own = all(one.relation == "is" and one.value in map(point.get, one.features) for one in stated)
    is_name = turn.reading.masked == "@value" and topic != "what_to_change"
    return "feature_effect" if is_own or is_name else "what_if"


def _is_fragment(turn: Turn) -> bool:
    return all(word in FILLERS or word.startswith("@") for word in turn.reading.masked.split())


def _moves_the_scenario(turn: Turn) -> bool:
    """After a what-if, "a bit more" is said of its value, and not of an explanation."""
    is_direction = [(one.features, one.relation) for one in turn.reading.mentions] in ([([], "more")], [([], "less")])
    return is_direction and turn.state.topic == "what_if" and not turn.state.showing


def _points_back(turn: Turn) -> bool:
    words = set(turn.reading.masked.split())
    is_bare = all(AROUND_A_POINTER.fullmatch(word) for word in words - FILLERS - POINTERS)
    return len(turn.state.features) == 1 and is_bare and bool(words & POINTERS)
