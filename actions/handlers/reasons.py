"""What was decided, why, and how the model decides in general."""

from dataclasses import replace

from actions.dialogue import needs
from actions.dialogue.turn import Turn
from actions.handlers.policy_decisions import say_policy
from actions.handlers.prices.figure import say_figure
from actions.systems.asking.decider import Verdict
from actions.systems.system import System
from explain_engine import Context, Options, Requirements

MOST_REASONS = 12


def decision(turn: Turn) -> None:
    say_decision(turn)
    turn.offer("why", "what_to_change", *([] if turn.system.price else ["score"]), "how_reliable")


def say_decision(turn: Turn) -> None:
    system = turn.system
    if system.price:
        say_figure(turn)
        return
    verdict, bands, cutoff = system.decide(turn.point), system.bands, system.cutoff
    prediction = None
    if bands and verdict.value is not None:
        prediction = {"label": bands.label, "value": bands.show(verdict.value)[0], **bands.goal()}
        prediction |= {} if turn.renderer.shows_score else dict.fromkeys(bands.goal())
    turn.say(
        "case.decision",
        outcome=system.outcome(verdict.decision),
        real=turn.renderer.is_record(turn.point),
        chance=verdict.chances.get(verdict.decision),
        lead=system.lead(verdict),
        rival=None if (rival := system.runner_up(verdict)) is None else system.outcome(rival),
        rule=verdict.policy and verdict.policy.reason,
        favoured_chance=verdict.chances.get(system.favourable) if system.has_cutoff else None,
        cutoff=cutoff and _cutoff_words(system, verdict, *cutoff),
        prediction=prediction,
        numbers=turn.renderer.tells_chances,
    )


def _cutoff_words(system: System, verdict: Verdict, outcome: object, least: float) -> dict[str, object]:
    shown = system.language.percent(least, ".6g")
    return {"outcome": system.outcome(outcome), "least": shown, "chance": verdict.chances.get(outcome)}


def why(turn: Turn) -> None:
    point, assumed = turn.point | turn.state.in_force.scenario, turn.request.outcome
    # "Why was I not admitted?" takes nothing for granted, and nor does "why is it so high?".
    is_a_premise = assumed is not None and not turn.system.price and "aim" not in turn.request.choices
    if is_a_premise and assumed != str(turn.system.decide(point).decision):
        turn.say("explanation.premise", assumed=turn.system.outcome(assumed), real=turn.renderer.is_record(point))
    if not say_policy(turn, point):
        _explain(turn, *needs.for_reasons(turn.system, turn.state, point, turn.request.choices.get("aim")))


def how_it_works(turn: Turn) -> None:
    _explain(turn, *needs.for_overview(turn.system, turn.state))


def _explain(turn: Turn, context: Context, requirements: Requirements) -> None:
    """In the format, or with the number of reasons, that the message asks for."""
    format, count = turn.request.choices.get("format"), turn.request.choices.get("count")
    if count and format in (None, "importance"):
        size = min(max(count, 1), MOST_REASONS)
        options = Options(format="importance", point=context.point, max_size=size, limits=requirements.limits)
        options = replace(options, parameters={} if requirements.target is None else {"target": requirements.target})
        turn.show(replace(turn.system.explainer.explain(options), context=context))
        return
    if format not in (None, "counterfactual"):
        requirements = replace(requirements, format=format)
    turn.show(needs.ask(turn.system, context, requirements))
