"""A person in distress gets a humane reply and a way to a person, before anything else."""

from actions.dialogue.turn import Turn
from actions.handlers import review
from actions.requests.request import DISTRESS
from actions.systems.describing.description import SupportDescription


def comfort(turn: Turn) -> None:
    state, kind = turn.state, turn.request.intent
    # They are answered in the language that they wrote in, whether the system is translated or not.
    if (written := turn.request.choices.get("language")) in turn.services.languages:
        state.person.language = written
    state.person.distress = min(filter(None, (state.person.distress, kind)), key=DISTRESS.index)
    state.person.distress_words = turn.request.words
    described = turn.description if state.subject.system else None
    own = next((one for name, one in described.support.items() if name == kind), None) if described else None
    own = own or SupportDescription()
    turn.say(
        f"distress.{kind}",
        own_text=own.text,
        own_contact=own.contact,
        contact=(described and described.contact) or turn.services.contact,
    )
    # So that "no" and "I can't" are not taken for answers to the advice before.
    state.discussed.topic, state.discussed.showing = None, False
    if state.awaited.form == review.FORM:
        review.add_to_dispute(turn)
    else:
        state.awaited.form = None


def offer_a_person(turn: Turn) -> None:
    """Ends the reply, so that a "yes" answers it whatever else was said."""
    state = turn.state
    waiting = turn.store.reviews.open_request(turn.conversation, state.subject.system, state.subject.case)
    if waiting is not None and state.person.distress:
        turn.store.reviews.mark_urgent(waiting, state.person.distress)
    turn.add("distress.person", reference=waiting and waiting.reference, in_form=state.awaited.form == "review_form")
    button = turn.renderer.button("contest")
    turn.offer(button)
    state.awaited.proposal = None if state.awaited.form == "review_form" else button.request
