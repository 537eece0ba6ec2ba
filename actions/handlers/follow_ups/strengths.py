"""What counted in a case's favour."""

from dataclasses import replace

from actions.dialogue.needs import every_weight
from actions.dialogue.turn import Turn
from actions.handlers.policy_decisions import say_policy
from actions.replies.prices import amounts_chart
from actions.replies.reasons import bars_chart
from actions.systems.system import System
from explain_engine import NEGLIGIBLE, Contribution, Importance

MOST_STRENGTHS, MOST_REASONS, MOST_NAMED = 3, 3, 10


def strengths(turn: Turn) -> None:
    if say_policy(turn, turn.point):
        return
    system, renderer, importance = turn.system, turn.renderer, every_weight(turn.system, turn.point)
    found = on_one_side(system, importance, helped=True)
    shown = found[:MOST_STRENGTHS]
    turn.record(importance)
    drawn, title = replace(importance, contributions=tuple(shown)), renderer.text("strengths.title")
    chart = (
        amounts_chart(shown, renderer)
        if system.price
        else None
        if system.textual
        else bars_chart(drawn, renderer, title, importance.contributions)
    )
    turn.say(
        "strengths.words" if system.textual else "strengths.details",
        chart=chart,
        strengths=[_worded(turn, one) for one in shown],
        left_out=len(found) - len(shown),
        smaller=[_worded(turn, one)["name"] for one in found[MOST_STRENGTHS:]] if len(found) <= MOST_NAMED else [],
        enough=system.decide(turn.point).favourable,
        protected=[] if system.textual else [renderer.owned(one.feature) for one in shown if _is_protected(turn, one)],
    )
    turn.offer("why", "what_to_change", *([] if system.price else ["score"]))


def on_one_side(system: System, importance: Importance, *, helped: bool) -> list[Contribution]:
    """The weights that helped the person, or those that did not, without the negligible. The strongest first."""
    rises = not system.price.lower_is_better if system.price else system.is_favourable(importance.decision)
    rises &= "target" not in importance.options.parameters  # those weights are toward missing a better grade
    weights = sorted((*importance.contributions, *importance.left_out), key=lambda one: -abs(one.weight))
    side = [one for one in weights if one.significant and ((one.weight > 0) == rises) == helped]
    counted = [one for one in side if abs(one.weight) >= NEGLIGIBLE * abs(side[0].weight)]
    return [one for one in counted if not system.price or system.price.rounded(one.weight)]


def main_reasons(turn: Turn, *, favourable: bool) -> list[str]:
    """The names of the details that did most for the case's outcome."""
    weights = on_one_side(turn.system, every_weight(turn.system, turn.point), helped=favourable)
    return [turn.renderer.owned(one.feature) for one in weights[:MOST_REASONS]]


def _worded(turn: Turn, one: Contribution) -> dict[str, str | None]:
    renderer, price = turn.renderer, turn.system.price
    if turn.system.textual:
        return {"name": renderer.label(one.feature)}
    worth = price.show_gap(one.weight) if price else None
    return {"name": renderer.owned(one.feature), "value": renderer.shown(one.feature, one.value), "worth": worth}


def _is_protected(turn: Turn, one: Contribution) -> bool:
    return turn.system.terms[one.feature].described.protected
