"""Keeps each change to the what-if or the limits, so that they can be undone one at a time."""

from collections.abc import Iterator
from contextlib import contextmanager

from actions.dialogue.state import State, Step

STEPS_KEPT = 20


@contextmanager
def undoable(state: State) -> Iterator[None]:
    """Whatever the block changes of the what-if and the limits is one step."""
    scenario, limits = dict(state.scenario), dict(state.limits)
    yield
    step = Step(
        scenario=None if state.scenario == scenario else scenario,
        limits=None if state.limits == limits else limits,
        explanation=latest_explanation(state),
    )
    if step.scenario is not None or step.limits is not None:
        state.steps = [*state.steps, step][-STEPS_KEPT:]


def latest_explanation(state: State) -> str | None:
    return state.explanations[-1] if state.explanations else None
