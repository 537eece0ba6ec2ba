"""The figure itself: how much it is, how it stands beside the average, and how far it can be trusted."""

from actions.dialogue.turn import Turn
from actions.handlers.follow_ups.ways import supposed, worded
from actions.languages.folders import ENGLISH
from actions.languages.words import tokens, words_of
from actions.replies.prices import shift, standing
from actions.systems.cases.population import SMALLEST_GROUP


def say_figure(turn: Turn) -> None:
    turn.say("price.standing", figure=standing(turn.point, turn.renderer))


def figure(turn: Turn) -> None:
    """There is no mark to be close to, unless the person names one."""
    say_figure(turn)
    if isinstance(aim := turn.request.choices.get("aim"), int | float):
        turn.add("price.beside_aim", **shift(aim, turn.system.decide(turn.point).decision, turn.renderer))
    elif turn.request.variant == "margin":
        turn.add("price.no_mark")
    else:
        _say_by_the_month(turn)
    turn.offer("why", "what_to_change", "how_reliable")


def _say_by_the_month(turn: Turn) -> None:
    """Also what the what-if comes to, since "what is that a month?" may be about either."""
    system, price, way = turn.system, turn.renderer.price, supposed(turn)
    told, periods = system.english.description.prediction, words_of(ENGLISH).periods
    is_yearly = told.unit != "%" and any(periods.get(one) == "year" for one in tokens(told.label))

    def monthly(figure: float) -> str | None:
        return system.language.amount(round(abs(figure) / 12, 2), price.unit, exact=True) if is_yearly else None

    before = system.decide(turn.point).decision
    if is_yearly:
        turn.add("price.monthly", figure=monthly(before))
    if way and system.decides_like(turn.in_use):
        after = system.decide(turn.point | way.needed).decision
        months = {"monthly": monthly(after), "monthly_gap": monthly(after - before)}
        turn.add("price.supposed", changes=worded(turn, way), **months, **shift(before, after, turn.renderer))


def say_error(turn: Turn) -> None:
    system = turn.system
    error = system.typical_error if len(system.truth) >= SMALLEST_GROUP else None
    if error is None:
        turn.say("reliability.unknown")
    else:
        count = None if turn.own_case_only else len(system.truth)
        turn.say("price.error", gap=turn.renderer.price.show_gap(float(f"{error:.2g}")), count=count)


def say_truth(turn: Turn, case: str) -> None:
    said = turn.system.decide(turn.record_values or turn.point).decision
    turn.say("price.truth", **shift(turn.system.true_values[case], said, turn.renderer))
    turn.offer("why", "mistakes")
