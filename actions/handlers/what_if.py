"""The outcome with other values. The scenario lies over the case, which never changes."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from actions.dialogue.mentions import has_words, stated_value
from actions.dialogue.turn import Turn
from actions.replies.advice import change_text, changes_chart
from actions.requests.reading import Mention, Reading
from actions.systems.system import System, Verdict
from actions.systems.terms import Term
from explain_engine import Limit, Options
from explain_engine.results.counterfactuals import Change, Counterfactuals


def what_if(turn: Turn) -> None:
    state, terms = turn.state, turn.system.terms
    mentions = [one for one in turn.reading.mentions if len(one.features) == 1]
    if not mentions:
        turn.say("what_if.which", example=_example(turn))
        turn.offer("show_case", "what_to_change")
        return
    before = {} if has_words(turn, "instead", "alone", "only") else state.scenario
    exact: dict[str, Any] = {}
    vague: dict[str, Limit] = {}
    for mention in mentions:
        name = mention.features[0]
        value = stated_value(mention, terms[name], (turn.point | before)[name])
        if value is None and len(terms[name].levels) == 2 and mention.relation is None:
            value = next(level for level in terms[name].levels if level != (turn.point | before)[name])
        if value is None:
            vague[name] = _direction(mention, terms[name])
        else:
            exact[name] = value
    vague = {name: limit for name, limit in vague.items() if name not in exact}
    state.scenario = {name: value for name, value in (before | exact).items() if name not in vague}
    if exact:
        _say_outcome(turn, carried=[name for name in state.scenario if name not in exact])
    if vague:
        state.scenario |= say_turning_point(turn, turn.point | state.scenario, vague)
    _offer_next(turn, exact)


def say_turning_point(turn: Turn, start: Mapping[str, Any], directions: Mapping[str, Limit]) -> dict[str, Any]:
    """How far the features must move from `start` for the decision to turn. Returns their values there."""
    system, renderer = turn.system, turn.renderer
    limits = {name: replace(limit, step=system.terms[name].described.step) for name, limit in directions.items()}
    options = Options(
        format="counterfactual", point=start, features=list(limits), limits=limits, parameters={"count": 1}
    )
    found = system.explainer.explain(options)
    assert isinstance(found, Counterfactuals)
    changes = found.alternatives[0].changes if found.alternatives else ()
    needed = {change.feature: change.needed for change in changes}
    turned = system.outcome(system.decide({**start, **needed}).decision)
    turn.say(
        "what_if.turning_point" if changes else "what_if.no_turn",
        chart=changes_chart([changes], renderer.text("what_if.turning_title"), renderer) if changes else None,
        changes=[change_text(change, renderer) for change in changes],
        moves=[
            renderer.text("what_if.move", name=renderer.owned(name), change=limit.change)
            for name, limit in limits.items()
        ],
        given=[change_text(change, renderer) for change in _changes(turn, start)],
        outcome=system.outcome(found.decision),
        turned=turned,
        protected=any(system.terms[name].described.protected for name in needed),
    )
    return needed


def _say_outcome(turn: Turn, carried: list[str]) -> None:
    system, renderer = turn.system, turn.renderer
    changes = _changes(turn, turn.point | turn.state.scenario)
    real, imagined = system.decide(turn.point), system.decide(turn.point | turn.state.scenario)
    if not changes:
        stated = [(renderer.owned(name), renderer.quoted(name, value)) for name, value in turn.state.scenario.items()]
        turn.say("what_if.same", stated=stated, outcome=system.outcome(real.decision))
        return
    turn.say(
        "what_if.outcome",
        chart=changes_chart([changes], renderer.text("what_if.title"), renderer, renderer.text("what_if.tried")),
        changes=[change_text(change, renderer) for change in changes],
        carried=[renderer.owned(name) for name in carried if turn.state.scenario[name] != turn.point[name]],
        outcome=system.outcome(imagined.decision),
        turned=imagined.decision != real.decision,
        before=real.chances.get(system.favourable),
        after=imagined.chances.get(system.favourable),
        prediction=_predictions(system, real, imagined),
        unheard=[renderer.owned(one.feature) for one in changes if _unheard_of(system.terms[one.feature], one.needed)],
        protected=any(system.terms[change.feature].described.protected for change in changes),
    )


def _predictions(system: System, real: Verdict, imagined: Verdict) -> dict[str, str] | None:
    if system.bands is None or real.value is None or imagined.value is None:
        return None
    before, after = system.bands.show(real.value, imagined.value)
    return {"label": system.bands.label, "before": before, "after": after}


def _offer_next(turn: Turn, exact: Mapping[str, Any]) -> None:
    steps = [turn.renderer.button("why", "why_then", Reading(masked="why"))] if turn.state.scenario else []
    if exact and len(turn.state.scenario) > len(exact):
        alone = [Mention(features=[name], relation="is", value=value) for name, value in exact.items()]
        steps.append(turn.renderer.button("what_if", "only_this", Reading(masked="alone", mentions=alone)))
    turn.offer(*steps, "what_to_change")


def _changes(turn: Turn, imagined: Mapping[str, Any]) -> list[Change]:
    return [Change(name, now, imagined[name]) for name, now in turn.point.items() if imagined[name] != now]


def _direction(mention: Mention, term: Term) -> Limit:
    if mention.relation == "not" and not term.numeric:
        return Limit(never=(mention.value,))
    if mention.relation in ("more", "less") and term.ordered:
        return Limit("up" if mention.relation == "more" else "down")
    return Limit()


def _unheard_of(term: Term, value: Any) -> bool:
    return term.span is not None and value is not None and not term.span[0] <= value <= term.span[1]


def _example(turn: Turn) -> tuple[str, str]:
    term = max(turn.system.terms.values(), key=lambda term: (term.advisable, term.numeric))
    return term.label, "lower" if term.numeric else "different"
