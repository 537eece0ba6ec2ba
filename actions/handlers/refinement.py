"""The last explanation, refined; or the one before it."""

from collections.abc import Mapping
from dataclasses import replace

from actions.dialogue import needs
from actions.dialogue.turn import Turn
from actions.handlers.reasons import how_it_works, why
from actions.handlers.requirements import set_requirements
from actions.replies.explanations import explanation_message
from explain_engine import Explanation


def refine(turn: Turn) -> None:
    wish, last = turn.intent, turn.last_explanation()
    if last is None:
        turn.say("explanation.nothing_yet")
        why(turn) if turn.has_case else how_it_works(turn)
        return
    if wish == "other_format" and turn.reading.choices.get("format") not in (None, last.format):
        set_requirements(turn)
        return
    refined = turn.system.explainer.refine(_under_todays_limits(turn, last), wish)
    if "unchanged" not in refined.notes:
        if wish in ("more_general", "more_realistic"):
            turn.say(f"explanation.did_{wish}")
        turn.show(refined, refines=turn.state.explanations[-1])
    elif wish == "more_general" and last.options.point is not None:
        turn.say("explanation.widened")
        turn.show(
            needs.ask(turn.system, *needs.for_overview(turn.system, turn.state)), refines=turn.state.explanations[-1]
        )
    else:
        turn.say(f"explanation.end_{wish}", realism=last.options.realism)
        turn.offer(
            *["other_format"] * (wish != "other_format"), "what_to_change" if turn.has_case else "help", "contest"
        )


def go_back(turn: Turn) -> None:
    state = turn.state
    # After a what-if or a definition, "back" is the explanation that they interrupted.
    earlier = state.explanations[:-1] if state.showing else state.explanations
    if not earlier:
        turn.say("explanation.no_earlier")
        turn.offer("why", "help")
        return
    state.explanations, turn.explanation_id = earlier, earlier[-1]
    explanation = turn.last_explanation()
    assert explanation is not None
    turn.say("explanation.earlier")
    turn.messages.append(explanation_message(explanation, turn.renderer.asked_for(explanation)))


def _under_todays_limits(turn: Turn, last: Explanation) -> Explanation:
    """A limit stated since the last explanation must hold when that explanation turns into advice."""
    if last.requirements is None or last.format == "counterfactual" or not isinstance(last.options.point, Mapping):
        return last
    return replace(
        last,
        requirements=replace(last.requirements, limits=needs.limits_for(turn.system, turn.state, last.options.point)),
    )
