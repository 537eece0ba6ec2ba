"""Adding to a request that is waiting. The desk finds the words in the turn, so they are stored only there."""

from actions.dialogue.turn import Turn
from actions.handlers import talk
from actions.replies.message import Button
from actions.requests.request import Request
from actions.store.tables import ReviewRow

ASKING = "addition"
"""What the review form awaits, when its request is sent already."""
ADD = Request(intent="contest", choices={"adding": True})


def begin(turn: Turn, waiting: ReviewRow, form: str) -> None:
    """For a dispute while a request waits. One that names no detail may only lead up to what they want to add."""
    state, request = turn.state, turn.request
    if request.words:
        turn.store.desk.mark_added(waiting)
    if request != ADD:
        turn.say("review.again", reference=waiting.reference, contact=turn.contact)
        say_due(turn, waiting)
    if request.changes or request.features:
        offer_while_waiting(turn)
    else:
        state.awaited.form, state.awaited.asking, state.unsent.asides = form, ASKING, 0


def take(turn: Turn, waiting: ReviewRow) -> None:
    if turn.request.words:
        turn.store.desk.mark_added(waiting)
    if turn.request.words and turn.request.intent == "contest":  # distress has a reply of its own
        turn.say("sent.added", reference=waiting.reference)
        _end(turn)


def ask(turn: Turn) -> None:
    """It asks once, and does not come back after another question."""
    if turn.request.intent in ("contest", "affirm"):
        turn.say("sent.ask_addition")
        turn.offer(turn.renderer.button("deny", "nothing_to_add"))
    elif turn.messages:
        turn.state.awaited.form = turn.state.awaited.asking = None
    else:
        cancel(turn)


def cancel(turn: Turn) -> None:
    turn.say("sent.added_nothing")
    _end(turn)


def mention(turn: Turn) -> bool:
    """For what Askwhy has no answer to, such as where to send a payslip. False if no request is waiting."""
    state, reviews = turn.state, turn.store.reviews
    if not (
        state.person.under_review and reviews.open_request(turn.conversation, state.subject.system, state.subject.case)
    ):
        return False
    turn.add("sent.can_add")
    offer_while_waiting(turn)
    return True


def say_due(turn: Turn, waiting: ReviewRow) -> None:
    if waiting.due_on:
        turn.add("sent.due", day=waiting.due_on, overdue=waiting.is_overdue)


def add_button(turn: Turn) -> Button:
    return turn.renderer.button(ADD, "add_to_request")


def offer_while_waiting(turn: Turn) -> None:
    """The usual next steps, with adding to the request in place of asking for a person."""
    talk.offer_start(turn)
    last = turn.messages[-1]
    last.buttons = [add_button(turn) if one.request.intent == "contest" else one for one in last.buttons]


def _end(turn: Turn) -> None:
    turn.state.awaited.form = turn.state.awaited.asking = None
    offer_while_waiting(turn)
