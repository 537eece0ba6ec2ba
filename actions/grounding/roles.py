"""The role of a span, once it is known which act it is in, and what was advised."""

from dataclasses import replace

from actions.dialogue.situation import Situation
from actions.requests.reading import LIMITS, Mention, Ranking, Span

CONDITIONS = ("eq", "ne", "gt", "ge", "lt", "le")
CHANGES = ("set", "unset", "plus", "minus", "more", "less")
IMPOSSIBLE_IN = {
    "limit_changes": (*CONDITIONS, *CHANGES, "case"),
    **dict.fromkeys(("fact", "correction", "contest"), (*LIMITS, *CONDITIONS, "option")),
    "what_if": tuple(role for role in LIMITS if role != "keep"),
    "ask_data": LIMITS,
}
WORD_LIMITS = ("keep", "refuse", "no_more", "no_less", "min", "max", "name")
ODDS_AGAINST_IDLE = 5
"""People state a bound because the advice has crossed it, and seldom one that it keeps."""


def in_its_act(span: Span, label: str, words: str) -> Span:
    """With only the roles that the act can have. If those are unlikely, its words are no part of the request."""
    if label == "what_if" and span.role == "name" and words[:1].isdecimal():
        return span.model_copy(update={"ranking": {"set": 1}})
    impossible = (*IMPOSSIBLE_IN.get(label, ()), *(("more", "less") if words[:1].isdecimal() else ()))
    possible = {role: share for role, share in span.ranking.items() if role not in impossible}
    is_meant = sum(possible.values()) > (0.25 if label in ("limit_changes", "fact") else 0.03)
    return span.model_copy(update={"ranking": _normalised(possible) if is_meant else {"none": 1}})


def confidence_in(span: Span, *, is_number: bool) -> float:
    """Roles that come to much the same limit count together."""
    alike = (span.role, "refuse") if is_number else WORD_LIMITS
    return sum(span.ranking.get(role, 0) for role in ({*alike} if span.role in WORD_LIMITS[:-1] else [span.role]))


def beside_the_advice(mention: Mention, span: Span, situation: Situation) -> Mention:
    """Weighs a floor against a ceiling."""
    advised = [way[mention.feature] for way in situation.advice if mention.feature in way]
    is_a_bound = mention.role in ("min", "max") and mention.is_number and not mention.is_factor
    if not (is_a_bound and advised and situation.terms[mention.feature or ""].numeric):
        return mention
    idle = {"min": min(advised) >= mention.value, "max": max(advised) <= mention.value}
    bounds = {role: span.ranking.get(role, 0) for role in idle}
    role, share = next(iter(_normalised({one: bounds[one] / ODDS_AGAINST_IDLE ** idle[one] for one in idle}).items()))
    return replace(mention, role=role, confidence=share * sum(bounds.values()))


def _normalised(weights: Ranking) -> Ranking:
    total = sum(weights.values())
    return {role: weights[role] / total for role in sorted(weights, key=weights.__getitem__, reverse=True)}
