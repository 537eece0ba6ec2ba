"""Whether and how one feature matters."""

import math
from typing import Any

from actions.dialogue import needs
from actions.dialogue.turn import Turn
from actions.handlers.follow_ups.strengths import on_one_side
from actions.handlers.policy_decisions import say_policy
from actions.handlers.prices import effects
from actions.handlers.what_if import nearest_turn
from actions.replies.curves import curve_text, curves_chart
from actions.requests.request import Request
from actions.systems.asking.ranges import same_decision_between
from explain_engine import Dependence, Importance, Limit, Options

MOST_AT_ONCE = 3
MOST_LISTED = 25
NO_WEIGHT = 0.002
"""Under this share of the largest weight, the side on which a detail counted tells a person nothing."""


def feature_effect(turn: Turn) -> None:
    point = turn.point if turn.has_case else None
    if point and say_policy(turn, point):
        return
    if turn.request.variant == "fairness":
        protected = [term.label for term in turn.system.terms.values() if term.described.protected]
        turn.say("features.fairness", protected=protected, is_named=bool(turn.request.features))
        turn.offer("contest", "why")
        if not turn.request.features:
            return
    importance = needs.every_weight(turn.system, point, turn.request.choices.get("aim"))
    if not turn.request.features:
        renderer, terms = turn.renderer, turn.system.terms
        labels = [term.label for term in terms.values()] if len(terms) <= MOST_LISTED else []
        turn.say("features.which", labels=labels, count=len(terms))
        asks = [Request(intent="feature_effect", features=[name]) for name in importance.features[:6]]
        turn.offer(*(renderer.button(one, "choice", name=renderer.label(one.features[0])) for one in asks), "contest")
        return
    assumed = None if turn.system.price or "aim" in turn.request.choices else turn.request.outcome
    if point and assumed and assumed != str(importance.decision) and not turn.system.is_favourable(assumed):
        turn.say("explanation.premise", assumed=turn.system.outcome(assumed), real=turn.renderer.is_record(point))
    names = turn.request.features[:MOST_AT_ONCE]
    for name in names:
        if point and turn.system.price:
            effects.say_effect(turn, name, importance, point)
        else:
            _say_effect(turn, name, importance, point)
    if rest := turn.request.features[MOST_AT_ONCE:]:
        turn.add("features.not_all", names=[turn.renderer.owned(name) for name in rest])
    if len(names) > 1:
        weights = importance.weights[names].abs()
        turn.say("features.most", name=turn.renderer.label(str(weights.idxmax())), count=len(names))
    evidence = turn.renderer.button(Request(intent="evidence", features=names))
    turn.offer(evidence, *(["why", "what_to_change", "contest"] if point else ["how_it_works", "give_case"]))


def _say_effect(turn: Turn, name: str, importance: Importance, point: dict[str, Any] | None) -> None:
    renderer, system = turn.renderer, turn.system
    own = next(one for one in importance.contributions if one.feature == name)
    helped = (own.weight > 0) == system.is_favourable(importance.decision)
    alike = [one.feature for one in on_one_side(system, importance, helped=helped)] if point else importance.features
    limits = needs.limits_for(turn.system, turn.state, point) if point else {}
    plot = system.explainer.explain(Options(format="dependence", point=point, features=[name], limits=limits))
    assert isinstance(plot, Dependence)
    turn.record(plot)
    curve = next(iter(plot.curves), None)
    # A weight is an average over other cases, and the curve is this case alone, so the two can disagree.
    scores = curve.scores if curve else ()
    contrary = curve is not None and curve.own is not None and scores[curve.own] == (min if helped else max)(scores)
    strength = abs(own.weight) / (abs(importance.contributions[0].weight) or 1)
    turn.say(
        "features.effect" if point else "features.general",
        chart=curves_chart(plot, renderer),
        name=renderer.owned(name),
        label=renderer.label(name),
        value=renderer.shown(name, own.value),
        counted=own.significant and strength >= NO_WEIGHT,
        helped=helped,
        contrary=contrary,
        place=alike.index(name) + 1 if name in alike else math.inf,
        among=len(alike) + (name not in alike),
        strength=strength,
        points=100 * own.weight if importance.scale != "score" else None,
        outcome=point and system.outcome(importance.decision),
        curve=None if plot.empty else curve_text(plot.curves[0], plot, renderer),
        **_turning(turn, name, point),
        about=None if system.terms[name].numeric else system.terms[name].described.about,
        others_tried=system.terms[name].numeric or len(system.terms[name].levels) > 1 or not system.is_masked,
        protected=system.terms[name].described.protected,
    )


def _turning(turn: Turn, name: str, point: dict[str, Any] | None) -> dict[str, str | None]:
    """Word the values from which an unfavourable case would turn. On a protected feature that would read as advice."""
    system, term = turn.system, turn.system.terms[name]
    if point and term.numeric and not (term.described.protected or system.decide(point).favourable):
        for change in nearest_turn(turn, point, {name: Limit()}):
            turned = point | {name: change.needed}
            low, high = (end if end is None else term.show(end) for end in same_decision_between(system, turned, name))
            words = turn.renderer.text("features.turning", low=low, high=high)
            return {"turning": words, "turned": system.outcome(system.decide(turned).decision)}
    return {"turning": None, "turned": None}


def define(turn: Turn) -> None:
    renderer = turn.renderer
    for name in turn.request.features[:MOST_AT_ONCE]:
        term = turn.system.terms[name]
        turn.say(
            "features.definition",
            label=term.label,
            about=term.described.about,
            levels=[renderer.quoted(name, level) for level in term.levels],
            span=term.span and [term.show(end) for end in term.span],
            own=renderer.quoted(name, turn.point[name]) if turn.has_case else None,
        )
    if turn.request.features:
        name = turn.request.features[0]
        if unknown := turn.request.choices.get("unknown"):
            turn.add("features.counts_as", words=unknown, contact=turn.contact)
        about = renderer.button(Request(intent="feature_effect", features=[name]), "about", name=renderer.label(name))
        turn.offer(about, "show_case")
        return
    choices = turn.request.choices
    word = choices.get("method") or choices.get("format") or choices.get("term")
    if word and renderer.knows(f"glossary.{word}"):
        turn.say(f"glossary.{word}")
    elif turn.request.outcome is not None and turn.system.price:
        turn.say("price.definition", about=turn.system.description.about)
    elif turn.request.outcome:
        system = turn.system
        told: dict[str, Any] = {
            "outcome": system.outcome(turn.request.outcome),
            "grades": list(map(system.outcome, system.grades or ())),
        }
        turn.say("features.outcome", about=system.description.about, contact=turn.contact, **told)
    else:
        turn.say("features.unknown_term")
    turn.offer("show_case", "help") if turn.has_case else turn.offer("help")
