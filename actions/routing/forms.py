"""Rasa's forms: what each asks, how it takes an answer, and what it ends in."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

from actions.dialogue.turn import Turn
from actions.handlers import context, details, review
from actions.routing import dispatch

Handler = Callable[[Turn], None]


@dataclass(frozen=True)
class Form:
    questions: Mapping[str, Handler]
    """By slot."""
    slots: Callable[[Turn], dict[str, Any]]
    """Rebuilt from the state. One that is None is still to be asked."""
    take_answer: Callable[[Turn], bool]
    """False if the message is no answer, but another question."""
    finish: Handler


FORMS = {
    context.FORM: Form(
        {name: partial(context.ask_question, name=name) for name in context.QUESTIONS},
        context.slots,
        context.take_answer,
        dispatch.finish_context,
    ),
    details.FORM: Form({"details": details.ask_detail}, details.slots, details.take_detail, details.finish),
    review.FORM: Form(
        {"dispute": review.ask_dispute, "confirmation": review.ask_confirmation},
        review.slots,
        review.take_answer,
        review.finish,
    ),
}
