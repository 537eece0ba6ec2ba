"""The last explanation, refined."""

from collections.abc import Mapping
from dataclasses import replace

from actions.dialogue import needs
from actions.dialogue.turn import Turn
from actions.handlers.features import MOST_LISTED
from actions.handlers.reasons import MOST_REASONS, how_it_works, why
from actions.handlers.requirements import set_requirements
from actions.requests.request import Request
from explain_engine import Explanation, Importance


def explain_first(turn: Turn) -> None:
    turn.say("explanation.nothing_yet")
    why(turn) if turn.has_case else how_it_works(turn)


def refine(turn: Turn) -> None:
    wish, last = turn.request.intent, turn.last_explanation()
    if last is None:  # the request has named another case
        explain_first(turn)
        return
    if wish == "other_format" and turn.request.choices.get("format") not in (None, last.format):
        set_requirements(turn)
        return
    if "all" in turn.request.choices and isinstance(last, Importance) and last.left_out and last.size < MOST_REASONS:
        whole = turn.system.explainer.explain(replace(last.options, max_size=MOST_REASONS))
        turn.show(replace(whole, context=last.context), refines=turn.state.discussed.explanations[-1])
        return
    refined = turn.system.explainer.refine(_under_todays_limits(turn, last), wish)
    if "unchanged" not in refined.notes:
        if wish in ("more_general", "more_realistic"):
            turn.say(f"explanation.did_{wish}")
        turn.show(refined, refines=turn.state.discussed.explanations[-1])
    elif wish == "more_general" and last.options.point is not None:
        turn.say("explanation.widened")
        turn.show(
            needs.ask(turn.system, *needs.for_overview(turn.system, turn.state)),
            refines=turn.state.discussed.explanations[-1],
        )
    elif wish == "more_detail" and last.format == "dependence" and last.options.point is not None:
        why(turn)  # beyond one detail there are the others
    else:
        if wish == "more_detail" and (rest := _unlisted(turn, last)):
            turn.say("explanation.the_rest", names=rest)
        elif wish == "simpler" and turn.has_case and turn.state.discussed.topic in ("what_if", "what_to_change"):
            turn.follow_with(Request(intent="about_advice", variant="recap", choices={"brief": True}))
            return
        elif not (turn.messages or turn.agenda):  # beside another answer, there is no need to say so
            turn.say(f"explanation.end_{wish}", realism=last.options.realism)
        steps = ["what_to_change" if turn.has_case else "help", "contest"]
        turn.offer(*steps) if wish == "other_format" else turn.offer("other_format", *steps)


def _unlisted(turn: Turn, last: Explanation) -> list[str]:
    """The details that a case's reasons leave out, if they are few enough to name."""
    if not isinstance(last, Importance) or last.options.point is None or len(turn.system.terms) > MOST_LISTED:
        return []
    return [turn.renderer.label(name) for name in turn.system.terms if name not in last.features]


def _under_todays_limits(turn: Turn, last: Explanation) -> Explanation:
    """A limit stated since the last explanation must hold when that explanation turns into advice."""
    if last.requirements is None or last.format == "counterfactual" or not isinstance(last.options.point, Mapping):
        return last
    return replace(
        last,
        requirements=replace(last.requirements, limits=needs.limits_for(turn.system, turn.state, last.options.point)),
    )
