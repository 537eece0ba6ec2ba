"""A request for a person: a form takes what is disputed, and a confirmation, and then it is queued."""

from datetime import timedelta
from typing import Any

from actions.dialogue.state import Unsent
from actions.dialogue.turn import Turn
from actions.dialogue.values import changed_values
from actions.handlers import additions, mailing, talk
from actions.replies.advice import change_text
from actions.store.tables import ReviewRow, now
from actions.store.tokens import new_reference
from explain_engine import Change

FORM = "review_form"
MOST_WORDS_TO_ASK = 14
"""A longer message does more than ask for a person: it says what is wrong."""
MOST_ASIDES = 1
"""Questions about the case that the form waits through. At the next, the person has evidently moved on."""


def contest(turn: Turn) -> None:
    state, request = turn.state, turn.request
    is_told = "told" in request.choices or len(request.words.split()) > MOST_WORDS_TO_ASK
    if waiting := _waiting(turn):
        state.person.under_review = True
        additions.take(turn, waiting) if is_told else additions.begin(turn, waiting, FORM)
        return
    # Whatever they wrote for a request that they left unsent is still theirs to send.
    state.unsent.complaint = _joined(state.unsent.complaint, state.person.distress_words, request.words)
    state.unsent.corrections |= _differing(turn, state.in_force.details) | _corrections(turn)
    state.awaited.form, state.unsent.asides, state.discussed.features = FORM, 0, request.features
    if (
        is_told or state.person.distress_words or request.changes or state.unsent.corrections
    ) and state.unsent.dispute is None:
        state.unsent.dispute = ""  # nobody should have to tell it twice
    state.awaited.asking = "dispute" if state.unsent.dispute is None else "confirmation"
    turn.say("review.begin", contact=turn.contact)


def add_to_dispute(turn: Turn) -> None:
    state, request = turn.state, turn.request
    if state.awaited.asking == additions.ASKING:
        if waiting := _waiting(turn):
            additions.take(turn, waiting)
        elif request.intent == "contest":  # it has been answered or withdrawn since
            contest(turn)
        return
    if request.words:
        state.unsent.dispute = _joined(state.unsent.dispute or "", request.words)
    state.unsent.corrections |= _corrections(turn)
    state.discussed.features, state.unsent.asides = request.features or state.discussed.features, 0


def add_nothing(turn: Turn) -> None:
    if turn.state.awaited.asking != additions.ASKING:
        turn.state.unsent.dispute = turn.state.unsent.dispute or ""


def ask(turn: Turn) -> None:
    """Asks the form's next question."""
    state, renderer = turn.state, turn.renderer
    if state.awaited.asking == additions.ASKING:
        additions.ask(turn)
        return
    if state.unsent.dispute is None:
        state.awaited.asking = "dispute"
        turn.say("review.ask_dispute")
        turn.offer(renderer.button("skip", "nothing_to_add"), renderer.button("deny", "cancel"))
        return
    state.awaited.asking = "confirmation"
    if turn.request.intent in ("contest", "skip", "affirm"):
        _say_corrected_outcome(turn)
        turn.say("review.ask_confirmation", words=_words(turn), urgent=state.person.distress is not None)
    else:
        turn.say("review.ask_again")
    turn.offer(renderer.button("affirm", "send"), renderer.button("deny", "cancel"))


def send(turn: Turn) -> None:
    state = turn.state
    if review := _waiting(turn):  # sent from another device meanwhile
        turn.say("review.again", reference=review.reference, contact=turn.contact)
        state.person.under_review = True
    else:
        review = queue(turn, "review", _words(turn), state.unsent.corrections)
        turn.say(
            "review.queued", reference=review.reference, contact=turn.contact, urgent=state.person.distress is not None
        )
        state.person.distress_words = ""
    additions.say_due(turn, review)
    _close_the_form(turn)
    additions.offer_while_waiting(turn)
    mailing.offer_mail(turn)


def cancel(turn: Turn) -> None:
    if turn.state.awaited.asking == additions.ASKING:
        additions.cancel(turn)
        return
    turn.say("review.cancelled")
    _close_the_form(turn)
    talk.offer_start(turn)


def note_aside(turn: Turn) -> None:
    """The form waits through one question about the case, and is then left, but not in silence."""
    turn.state.unsent.asides += 1
    if turn.state.awaited.asking == additions.ASKING:
        turn.state.awaited.form = turn.state.awaited.asking = None
    elif turn.state.unsent.asides > MOST_ASIDES:
        turn.state.awaited.form = None
        turn.say("review.left")


def queue(turn: Turn, kind: str, words: str, corrections: dict[str, Any]) -> ReviewRow:
    state = turn.state
    about = {
        "system": state.subject.system,
        "case_id": state.subject.case,
        "corrections": corrections,
        "urgent": state.person.distress,
        "due_on": now().date() + timedelta(talk.review_days(turn)),
    }
    review = ReviewRow(
        turn_id=turn.id, reference=new_reference(), kind=kind, dispute=words, language=state.person.language, **about
    )
    turn.rows_to_save.append(review)
    state.person.under_review = state.discussed.has_just_sent = True
    return review


def _close_the_form(turn: Turn) -> None:
    state = turn.state
    state.awaited.form, state.awaited.asking, state.unsent = None, None, Unsent()


def _say_corrected_outcome(turn: Turn) -> None:
    state, record = turn.state, turn.record_values
    if not (state.unsent.corrections and record) or (
        state.subject.decided and not state.subject.decided.is_the_models(turn.system)
    ):
        return
    if turn.spend_what_if():
        before, after = turn.system.decide(record), turn.system.decide(record | state.unsent.corrections)
        changes = [Change(name, record[name], value) for name, value in state.unsent.corrections.items()]
        turn.say(
            "review.corrected",
            changes=[change_text(change, turn.renderer) for change in changes],
            outcome=turn.system.outcome(after.decision),
            turned=after.decision != before.decision,
        )


def _waiting(turn: Turn) -> ReviewRow | None:
    return turn.store.reviews.open_request(turn.conversation, turn.state.subject.system, turn.state.subject.case)


def _words(turn: Turn) -> str:
    return _joined(turn.state.unsent.complaint, turn.state.unsent.dispute or "")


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
