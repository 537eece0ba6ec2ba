"""Going back one step: a what-if, a limit, a correction, or an explanation."""

from functools import partial

from actions.dialogue.state import Step
from actions.dialogue.steps import latest_explanation, undoable
from actions.dialogue.turn import Turn
from actions.handlers import advice, reasons, texts, versions, what_if
from actions.replies.limits import limit_text


def go_back(turn: Turn) -> None:
    state, variant = turn.state, turn.request.variant
    # After a what-if or a definition, "back" is the explanation that they interrupted.
    earlier = state.discussed.explanations[:-1] if state.discussed.showing else state.discussed.explanations
    is_a_step_last = bool(state.in_force.steps) and (
        state.in_force.steps[-1].explanation == latest_explanation(state) or not earlier
    )
    if variant == "no_what_ifs" and not state.in_force.scenario:
        _say_nothing_to_undo(turn)
    elif variant == "no_what_ifs":
        with undoable(state):
            state.in_force.scenario = {
                name: one
                for name, one in state.in_force.scenario.items()
                if name not in (turn.request.features or [name])
            }
            _say_scenario(turn)
    elif variant or is_a_step_last or (state.in_force.scenario and state.discussed.topic == "what_if"):
        _undo(turn)
    elif earlier:
        state.discussed.explanations, turn.explanation_id = earlier, earlier[-1]
        explanation = turn.last_explanation()
        assert explanation is not None
        turn.say("explanation.earlier")
        with turn.on_version(turn.last_version):
            turn.show_again(explanation)
    else:
        turn.say("explanation.no_earlier")
        turn.offer("why", "help")


def _undo(turn: Turn) -> None:
    state, step = turn.state, _take_step(turn)
    if step.scenario is not None:
        state.in_force.scenario = step.scenario
    if step.limits is not None:
        gone = [
            limit_text(name, one, turn.renderer)
            for name, one in state.in_force.limits.items()
            if step.limits.get(name) != one
        ]
        state.in_force.limits = step.limits
        turn.say("advice.undone", gone=gone)
        versions.look_forward(turn, texts.advise if turn.system.textual else advice.advise)
    elif step.scenario is not None:
        _say_scenario(turn)
    elif step.details is not None:
        state.take_details(step.details)
        turn.say("case.correction_undone")
        reasons.say_decision(turn)
        turn.offer("why", "what_to_change")
    else:
        _say_nothing_to_undo(turn)
    if state.in_force.steps:  # so that the next "go back" goes on with the step before
        state.in_force.steps[-1].explanation = latest_explanation(state)


def _take_step(turn: Turn) -> Step:
    """The latest of the kind asked for. What was in force before steps were kept comes off feature by feature."""
    state, variant = turn.state, turn.request.variant
    for at in reversed(range(len(state.in_force.steps))):
        step = state.in_force.steps[at]
        if variant is None or (step.limits if variant == "last_limit" else step.scenario) is not None:
            return state.in_force.steps.pop(at)
    if variant == "last_limit":
        return Step(limits=dict(list(state.in_force.limits.items())[:-1])) if state.in_force.limits else Step()
    return Step(scenario=dict(list(state.in_force.scenario.items())[:-1])) if state.in_force.scenario else Step()


def _say_nothing_to_undo(turn: Turn) -> None:
    turn.say("what_if.nothing_to_undo")
    turn.offer("why", "help")


def _say_scenario(turn: Turn) -> None:
    state = turn.state
    turn.say("what_if.undone", left=bool(state.in_force.scenario))
    state.discussed.topic, state.discussed.features = (
        ("what_if", list(state.in_force.scenario)[-1:]) if state.in_force.scenario else (None, [])
    )
    if turn.agenda:  # the rest of the message is the question
        return
    if not state.in_force.scenario:
        reasons.say_decision(turn)
        turn.offer("why", "what_to_change")
    elif turn.system.textual:
        versions.look_forward(turn, texts.say_outcome)
    else:
        versions.look_forward(turn, partial(what_if.say_outcome, carried=[]))
        what_if.offer_next(turn, {})
