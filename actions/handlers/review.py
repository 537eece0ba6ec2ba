"""A request for a person: a form takes what is disputed, and a confirmation, and then it is queued."""

from typing import Any

from actions.dialogue.turn import Turn
from actions.dialogue.values import changed_values
from actions.handlers import talk
from actions.replies.advice import change_text
from actions.store.tables import ReviewRow
from actions.store.tokens import new_reference
from explain_engine import Change

FORM = "review_form"
MOST_ASIDES = 1
"""Questions about the case that the form waits through. At the next, the person has evidently moved on."""


def contest(turn: Turn) -> None:
    state, request = turn.state, turn.request
    if _says_one_is_waiting(turn):
        talk.offer_start(turn)
        return
    # Whatever they wrote for a request that they left unsent is still theirs to send.
    state.complaint = _joined(state.complaint, state.distress_words, request.words)
    state.corrections |= _differing(turn, state.details) | _corrections(turn)
    state.form, state.asides, state.features = FORM, 0, request.features
    if state.distress_words and state.dispute is None:
        state.dispute = ""  # nobody should have to tell it twice
    state.asking = "dispute" if state.dispute is None else "confirmation"
    turn.say("review.begin", contact=turn.contact)


def add_to_dispute(turn: Turn) -> None:
    state, request = turn.state, turn.request
    if request.words:
        state.dispute = _joined(state.dispute or "", request.words)
    state.corrections |= _corrections(turn)
    state.features, state.asides = request.features or state.features, 0


def add_nothing(turn: Turn) -> None:
    turn.state.dispute = turn.state.dispute or ""


def ask(turn: Turn) -> None:
    """Asks the form's next question."""
    state, renderer = turn.state, turn.renderer
    if state.dispute is None:
        state.asking = "dispute"
        turn.say("review.ask_dispute")
        turn.offer(renderer.button("skip", "nothing_to_add"), renderer.button("deny", "cancel"))
        return
    state.asking = "confirmation"
    if turn.request.intent in ("contest", "skip", "affirm"):
        _say_corrected_outcome(turn)
        turn.say("review.ask_confirmation", words=_words(turn), urgent=state.distress is not None)
    else:
        turn.say("review.ask_again")
    turn.offer(renderer.button("affirm", "send"), renderer.button("deny", "cancel"))


def send(turn: Turn) -> None:
    state = turn.state
    if not _says_one_is_waiting(turn):
        review = queue(turn, "review", _words(turn), state.corrections)
        turn.say("review.queued", reference=review.reference, contact=turn.contact, urgent=state.distress is not None)
        state.distress_words = ""
    _close_the_form(turn)


def cancel(turn: Turn) -> None:
    turn.say("review.cancelled")
    _close_the_form(turn)


def note_aside(turn: Turn) -> None:
    """The form waits through one question about the case, and is then left, but not in silence."""
    turn.state.asides += 1
    if turn.state.asides > MOST_ASIDES:
        turn.state.form = None
        turn.say("review.left")


def queue(turn: Turn, kind: str, words: str, corrections: dict[str, Any]) -> ReviewRow:
    state = turn.state
    about = {"system": state.system, "case_id": state.case, "corrections": corrections, "urgent": state.distress}
    review = ReviewRow(
        turn_id=turn.id, reference=new_reference(), kind=kind, dispute=words, language=state.language, **about
    )
    turn.rows_to_save.append(review)
    state.under_review = state.has_just_sent = True
    return review


def _close_the_form(turn: Turn) -> None:
    state = turn.state
    state.form, state.asking, state.complaint, state.dispute, state.corrections = None, None, "", None, {}
    talk.offer_start(turn)


def _say_corrected_outcome(turn: Turn) -> None:
    state, record = turn.state, turn.record_values
    if not (state.corrections and record) or (state.decided and not state.decided.is_the_models(turn.system)):
        return
    if turn.spend_what_if():
        before, after = turn.system.decide(record), turn.system.decide(record | state.corrections)
        changes = [Change(name, record[name], value) for name, value in state.corrections.items()]
        turn.say(
            "review.corrected",
            changes=[change_text(change, turn.renderer) for change in changes],
            outcome=turn.system.outcome(after.decision),
            turned=after.decision != before.decision,
        )


def _says_one_is_waiting(turn: Turn) -> bool:
    """Tells the person of their open request about this case. False if there is none."""
    earlier = turn.store.reviews.open_request(turn.conversation, turn.state.system, turn.state.case)
    if earlier is not None:
        turn.say("review.again", reference=earlier.reference, contact=turn.contact)
    return earlier is not None


def _words(turn: Turn) -> str:
    return _joined(turn.state.complaint, turn.state.dispute or "")


def _joined(*texts: str) -> str:
    """One below the other, leaving out any that is part of an earlier one."""
    joined = ""
    for text in map(str.strip, texts):
        joined = joined if text in joined else f"{joined}\n{text}".strip()
    return joined


def _corrections(turn: Turn) -> dict[str, Any]:
    record = turn.record_values
    return _differing(turn, changed_values(turn.request.changes, turn.system.terms, record)) if record else {}


def _differing(turn: Turn, values: dict[str, Any]) -> dict[str, Any]:
    record = turn.record_values
    if not record:
        return {}
    return {name: value for name, value in values.items() if name in turn.system.terms and record[name] != value}
