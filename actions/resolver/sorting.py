"""Sorts a message's acts into those to answer, facts that are told in passing, and those that get no answer."""

from dataclasses import replace
from typing import NamedTuple

from actions.dialogue.situation import Situation
from actions.requests.reading import LIMITS, Act
from actions.resolver import guard
from actions.resolver.context import operators_answer

PADDING = ("talk", "pasted", "chat", "greeting", "thanks", "feedback", "affirm", "deny", "skip", "bye", "upset")
"""Beside a question these get no answer of their own. Without one, the last in this order does."""
STATEMENTS = ({"limit_changes"}, {"fact"}, {"correction"}, {"fact", "correction"})
ONCE = {"what_if", "feature_effect", "define", "what_to_change", "limit_changes", "correction", "erase_me", "go_back"}
ONCE |= {"reapply", "compare", "evidence"}
LEADING = ("correction", "limit_changes", "what_if")
FEW_WORDS = 5


class Sorted(NamedTuple):
    asking: list[Act]
    facts: list[Act]
    unanswered: list[Act]


def sorted_out(acts: list[Act], situation: Situation) -> Sorted:
    acts = _merged(acts)
    padding = [one for one in PADDING if one not in ("affirm", "deny") or situation.state.awaiting == "nothing"]
    meant = [act for act in acts if act.label not in padding or operators_answer(act, situation)]
    strays = [act for act in meant if is_stray(act, acts)]
    meant = [act for act in meant if act not in strays]
    sure = [act for act in meant if guard.is_understood(act) and act.label != "out_of_scope"]
    other_topics = [act for act in meant if act.label == "out_of_scope"]

    facts = [act for act in sure if act.label == "fact"]
    told = {name for act in facts for name in act.features}
    if told and (not situation.point or len(told) >= situation.feature_count / 2):  # they are the case itself
        whole = replace(facts[0], mentions=tuple(one for act in facts for one in act.mentions), ranking={"fact": 1})
        return Sorted([whole, *(act for act in sure if act.label not in ("fact", "decision"))], [], [])
    if any(act.label == "contest" for act in sure):
        facts += [act for act in sure if act.label == "correction"]

    asking = [act for act in sure if act not in facts]
    asking = [act for at, act in enumerate(asking) if not _only_leads_in(act, asking[at + 1 :])]
    # In "my card was declined. Why?" the question is about the card.
    is_elsewhere = other_topics and all(_is_bare(act) or _follows(act, other_topics[0], acts) for act in asking)
    if asking and not is_elsewhere:
        left = [act for act in meant if act not in sure and act.label != "fact"]
        left += [
            act for act in strays if act.ranking.get("talk", 0) < guard.WORTH_SUGGESTING <= guard.confidence(act) / 2
        ]
        return Sorted(asking, facts, [act for act in left if "?" in act.text or not _is_bare(act)])
    is_parting = any(act.label in ("thanks", "bye") and guard.is_sure(act) for act in acts)
    unsure = sorted((act for act in meant if "?" in act.text or not is_parting), key=guard.confidence, reverse=True)
    others = other_topics or [act for act in facts if act.grounded] or unsure
    acts = [act for act in acts if act.label in PADDING]
    return Sorted(others[:1] or sorted(acts, key=lambda act: PADDING.index(act.label))[-1:], [], [])


def is_stray(act: Act, acts: list[Act]) -> bool:
    """Whether it is likelier to be talk: a doubtful statement in a message that surely asks something else."""
    is_doubtful = "?" not in act.text and not act.grounded and guard.confidence(act) < guard.AMID_TALK
    asks = (one.label not in (*PADDING, "fact") and guard.confidence(one) >= guard.AMID_TALK for one in acts)
    return is_doubtful and len(acts) > 2 and any(asks)


def _only_leads_in(act: Act, later: list[Act]) -> bool:
    """As "I don't get all that" does, before the question that says what is wanted."""
    return (
        act.label in ("simpler", "puzzled")
        and not act.options
        and any(one.features and one.label not in LEADING[:2] for one in later)
    )


def _merged(acts: list[Act]) -> list[Act]:
    merged = acts[:1]
    for act in acts[1:]:
        last = merged[-1]
        if _are_one(last, act):
            lists = ("mentions", "options", "cases", "loose")
            both = {name: getattr(last, name) + getattr(act, name) for name in lists}
            lead = max(last, act, key=lambda one: (one.label in LEADING, guard.confidence(one)))
            merged[-1] = replace(lead, text=f"{last.text} {act.text}", tags=last.tags | act.tags, **both)
        else:
            merged.append(act)
    return merged


def _are_one(first: Act, second: Act) -> bool:
    """Values or limits in a row are one request. So is a question that goes on with no detail of its own."""
    if first.label == second.label and first.label in ONCE and not (first.mentions and second.mentions):
        return not (first.cases and second.cases)
    if {first.label, second.label} <= {"what_to_change", "how_much"} and first.features:
        return {*first.features} <= {*second.features}
    if (first.label, second.label) == ("fact", "what_if"):  # "I have four years. Would that have changed it?"
        return not (second.mentions or second.options or second.cases)
    if first.label == second.label == "what_if" and "?" not in first.text:
        return not {*first.features} & {*second.features}
    if {first.label, second.label} == {"lift_limit", "limit_changes"}:
        return all(any(one.role in LIMITS for one in act.grounded) and guard.is_sure(act) for act in (first, second))
    return {first.label, second.label} in STATEMENTS and guard.is_understood(first) and guard.is_understood(second)


def _follows(act: Act, other_topic: Act, acts: list[Act]) -> bool:
    """Whether it comes after what is surely another topic, and has nothing that turns to the decision."""
    is_later = acts.index(other_topic) < acts.index(act) and guard.is_sure(other_topic)
    return is_later and not (act.features or act.outcome or act.cases) and act.label not in ("contest", "erase_me")


def _is_bare(act: Act) -> bool:
    return not (act.mentions or act.outcome or act.cases) and len(act.text.split()) <= FEW_WORDS
