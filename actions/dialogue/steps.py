"""Keeps each change to the what-if, the limits or the details, so that they can be undone one at a time."""

from collections.abc import Iterator
from contextlib import contextmanager

from actions.dialogue.state import State, Step

STEPS_KEPT = 20


@contextmanager
def undoable(state: State) -> Iterator[None]:
    """Whatever the block changes of these is one step."""
    scenario, limits, details = dict(state.in_force.scenario), dict(state.in_force.limits), dict(state.in_force.details)
    yield
    step = Step(
        scenario=None if state.in_force.scenario == scenario else scenario,
        limits=None if state.in_force.limits == limits else limits,
        details=None if state.in_force.details == details else details,
        explanation=latest_explanation(state),
    )
    if (step.scenario, step.limits, step.details) != (None, None, None):
        state.in_force.steps = [*state.in_force.steps, step][-STEPS_KEPT:]


def latest_explanation(state: State) -> str | None:
    return state.discussed.explanations[-1] if state.discussed.explanations else None
