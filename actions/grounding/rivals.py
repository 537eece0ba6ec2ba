"""Chooses among the features that a span fits equally well, by the rest of its act and by the conversation."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from actions.dialogue.situation import Situation
from actions.grounding.values import STEPS
from actions.requests.reading import LIMITS, Mention


def settled(mentions: list[Mention], situation: Situation) -> Iterator[Mention]:
    """Each test in turn keeps the rivals that pass it, if any does. A span with several left is asked about."""
    state, terms = situation.state, situation.terms
    taken = {(one.feature, one.role) for one in mentions if one.value is not None and one.role != "eq"}
    beside = {one.feature for one in mentions if one.evidence != "clash"}
    in_play = {*state.in_force.limits, *state.in_force.scenario, *(name for way in situation.advice for name in way)}
    tests: list[Callable[[Mention], bool]] = [
        lambda one: one.value is None or (one.feature, one.role) not in taken,  # two values are not of one feature
        lambda one: one.role != "name" and one.feature in beside,
        lambda one: one.role in (*LIMITS, *STEPS) and terms[one.feature or ""].advisable,
        lambda one: one.feature in state.discussed.features,
        lambda one: one.feature in in_play,
        lambda one: one.feature in state.discussed.reasons,
        lambda one: one.role == "name" and not terms[one.feature or ""].made_of,
    ]
    for mention in mentions:
        left = list(mention.rivals)
        for passes in tests:
            left = list(filter(passes, left)) or left
        is_a_toss = not mention.is_number and all(one.evidence != "words" for one in mention.rivals)
        if len(left) == 1 and left[0].evidence != "guess" and not is_a_toss:
            yield left[0]
        elif len(left) == 1 and left[0].feature in state.discussed.features and (is_a_toss or not any(beside)):
            yield replace(left[0], evidence="size" if mention.role in LIMITS else "meaning")
        else:
            yield mention
