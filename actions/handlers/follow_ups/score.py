"""The score and what was needed, where the operator shows them. Otherwise, how close the case was."""

from typing import Any

from actions.dialogue.turn import Turn
from actions.handlers.follow_ups.ways import supposed, worded
from actions.handlers.policy_decisions import say_policy
from actions.handlers.prices.figure import figure
from actions.requests.request import Request


def score(turn: Turn) -> None:
    system, point = turn.system, turn.point
    if system.price:
        figure(turn)
        return
    if say_policy(turn, point):
        return
    verdict = system.decide(point)
    told: dict[str, Any] = {"outcome": system.outcome(verdict.decision), "real": turn.renderer.is_record(point)}
    # Only this view has the cut-off. Nothing else is read from it.
    cutoff = turn.services.catalogue.get(system.name, system.versions.key).cutoff
    if not system.model.scored:
        turn.say("score.none", **told)
    elif system.bands and verdict.value is not None:
        goal = system.bands.goal() if turn.renderer.shows_score else None
        turn.say("score.figure", label=system.bands.label, value=system.bands.show(verdict.value)[0], goal=goal, **told)
    elif not turn.renderer.shows_score:
        turn.say("score.not_shown", lead=system.lead(verdict), **told)
    else:
        turn.say("score.shown", **_figures(turn, point, cutoff), **told)
        if (way := supposed(turn)) and system.decides_like(turn.in_use):
            then = _figures(turn, point | way.needed, cutoff)
            turn.add("score.supposed", changes=worded(turn, way), scores=then["scores"])
    margin = turn.renderer.button(Request(intent="decision", variant="margin"), "how_close")
    turn.offer(margin, "why", "what_to_change")


def _figures(turn: Turn, point: dict[str, Any], cutoff: tuple[Any, float] | None) -> dict[str, Any]:
    """The score of the outcome that has the cut-off, or else of the favourable one. Among grades, each one's."""
    system, language, verdict = turn.system, turn.system.language, turn.system.decide(point)
    scores = verdict.chances or dict(zip(system.outcomes, system.model.scores(system.rows([point]))[0], strict=True))
    named = [cutoff[0]] if cutoff else [system.favourable] if len(scores) == 2 else system.grades or system.outcomes
    highest_wins = cutoff is None and system.takes_the_highest
    least = cutoff[1] if cutoff else (0.5 if verdict.chances else 0.0) if highest_wins and len(scores) == 2 else None

    def shown(value: float) -> str:
        """With as many digits as keep it on its own side of what was needed."""
        scale, digits = (100, range(7)) if verdict.chances else (1, range(2, 9))
        bar = None if least is None else round(scale * least, 9)
        places = next((one for one in digits if _is_apart(round(scale * value, one), scale * value, bar)), digits[-1])
        if not verdict.chances:
            return language.number(value, f".{places}f")
        return language.percent(value, f".{places}f" if places else None)

    needed = (
        None if least is None else language.percent(least, ".6g") if verdict.chances else language.number(least, "g")
    )
    return {
        "scores": [(system.outcome(one), shown(scores[one])) for one in named],
        "is_chance": bool(verdict.chances),
        "needed": needed,
        "at_least": cutoff is not None,
        "highest_wins": highest_wins,
    }


def _is_apart(rounded: float, exact: float, bar: float | None) -> bool:
    return bar is None or abs(exact - bar) < 1e-7 or (rounded - bar) * (exact - bar) > 0
