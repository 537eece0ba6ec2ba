"""A request for a person: a form takes what is disputed, and a confirmation, and then it is queued."""

import re
from typing import Any

from actions.dialogue.mentions import ImpossibleValue, has_words, settle, stated_values
from actions.dialogue.turn import Turn
from actions.handlers import talk
from actions.replies.advice import change_text
from actions.store.tables import ReviewRow
from actions.store.tokens import new_reference
from explain_engine.results.counterfactuals import Change

FORM = "review_form"
SLOTS = ("dispute", "confirmation")
QUESTION = re.compile(r"\s*(?:why|what|how|which|show|explain|can|could)\b|.*\?\s*$", re.IGNORECASE | re.DOTALL)
NO_QUESTIONS = ("contest", "give_case", "unclear", "out_of_scope", "small_talk", "affirm")
CANCELLING = re.compile(r"\W*(?:no\W*)?(?:cancel|stop|never ?mind|forget it|no thanks|no)\W*", re.IGNORECASE)
SHORT = 3


def contest(turn: Turn) -> None:
    state = turn.state
    if _says_one_is_waiting(turn):
        talk.offer_start(turn)
        return
    state.complaint, state.dispute, state.confirmed = turn.text.strip(), None, None
    state.corrections = _differing(turn, state.details) | _corrections(turn)
    turn.say("review.begin", contact=turn.contact)
    turn.form = FORM


def say_status(turn: Turn) -> None:
    """For a person who opens their link again, perhaps on another device."""
    review = turn.store.reviews.latest(turn.conversation, turn.state.system, turn.state.case)
    if review is not None:
        turn.state.under_review = review.closed_at is None
        key = "review.waiting" if review.closed_at is None else "review.answer"
        turn.say(key, reference=review.reference, answer=review.answer)


def slots(turn: Turn) -> dict[str, Any]:
    state, active = turn.state, turn.state.form == FORM
    given = state.dispute is not None or state.confirmed is False, state.confirmed is not None
    return {name: "given" if active and is_given else None for name, is_given in zip(SLOTS, given, strict=True)}


def ask_dispute(turn: Turn) -> None:
    turn.state.asking = "dispute"
    turn.say("review.ask_dispute")
    turn.offer(turn.renderer.button("skip", "nothing_to_add"), turn.renderer.button("deny", "cancel"))


def ask_confirmation(turn: Turn) -> None:
    state, renderer = turn.state, turn.renderer
    state.asking = "confirmation"
    if (
        state.corrections
        and (record := turn.record_values)
        and (not state.decided or state.decided.is_the_models(turn.system))
    ):
        before, after = turn.system.decide(record), turn.system.decide(record | state.corrections)
        changes = [
            change_text(Change(name, record[name], value), renderer) for name, value in state.corrections.items()
        ]
        if turn.spend_what_if():
            turn.say(
                "review.corrected",
                changes=changes,
                outcome=turn.system.outcome(after.decision),
                turned=after.decision != before.decision,
            )
    turn.say("review.ask_confirmation", words=_words(turn))
    turn.offer(renderer.button("affirm", "send"), renderer.button("deny", "cancel"))


def take_answer(turn: Turn) -> bool:
    """False if the message is no answer, but another question."""
    state, typed = turn.state, turn.text.strip()
    is_short = len(typed.split()) <= SHORT
    if CANCELLING.fullmatch(typed) or (turn.intent == "deny" and is_short):
        state.confirmed, turn.intent = False, "deny"
    elif state.asking == "confirmation" and turn.intent == "affirm":
        state.confirmed = True
    elif state.asking == "dispute" and turn.intent in ("skip", "affirm") and is_short:
        state.dispute = ""
    elif not typed or (turn.intent not in NO_QUESTIONS and (is_short or QUESTION.match(typed))):
        return False
    else:
        state.dispute = f"{state.dispute or ''}\n{typed}".strip()
        state.corrections |= _corrections(turn)
        turn.intent = "contest"
    return True


def finish(turn: Turn) -> None:
    state = turn.state
    if not state.confirmed:
        turn.say("review.cancelled")
    elif not _says_one_is_waiting(turn):
        about = {"system": state.system, "case_id": state.case, "corrections": state.corrections}
        review = ReviewRow(turn_id=turn.id, reference=new_reference(), dispute=_words(turn), **about)
        turn.rows_to_save.append(review)
        state.under_review = True
        turn.say("review.queued", reference=review.reference, contact=turn.contact)
    state.complaint, state.dispute, state.confirmed, state.corrections, state.asking = "", None, None, {}, None
    talk.offer_start(turn)


def _says_one_is_waiting(turn: Turn) -> bool:
    """True if the person has an open request about this case, which they are then told."""
    earlier = turn.store.reviews.latest(turn.conversation, turn.state.system, turn.state.case)
    if earlier is None or earlier.closed_at is not None:
        return False
    turn.say("review.again", reference=earlier.reference, contact=turn.contact)
    return True


def _words(turn: Turn) -> str:
    return f"{turn.state.complaint}\n{turn.state.dispute or ''}".strip()


def _corrections(turn: Turn) -> dict[str, Any]:
    """The values that the message states. One that cannot be right is left for the reviewer to read."""
    if not (record := turn.record_values) or turn.system.textual:
        return {}
    about = turn.state.features if turn.state.form == FORM else []
    settle(turn, about)
    # "I was ill for three months" names no detail, and corrects no repayment period.
    named = turn.features if has_words(turn, "@feature", "@value") else about
    turn.state.features = named or about
    try:
        stated = [
            stated_values(turn.system.terms, [one], record) for one in turn.reading.mentions if one.relation == "is"
        ]
    except ImpossibleValue:
        return {}
    # "It says 47 months, but it is 24" names the recorded value too.
    return {name: value for values in stated for name, value in _differing(turn, values).items() if name in named}


def _differing(turn: Turn, values: dict[str, Any]) -> dict[str, Any]:
    record = turn.record_values
    if not record:
        return {}
    return {name: value for name, value in values.items() if name in turn.system.terms and record[name] != value}
