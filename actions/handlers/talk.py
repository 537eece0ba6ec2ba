"""The conversation itself: help, small talk, and what Askwhy cannot answer from the model."""

from actions.dialogue.turn import Turn
from actions.requests.request import Request
from actions.systems.describing.description import REVIEW_DAYS


def offer_start(turn: Turn) -> None:
    if turn.has_case:
        turn.offer("why", "what_to_change", "how_it_works", "contest")
    else:
        turn.offer("why", "how_it_works", "contest")


def help(turn: Turn) -> None:
    variant, decided = turn.request.variant, turn.state.subject.decided
    is_reviewed = turn.state.person.under_review or turn.state.awaited.form == "review_form"
    if variant is None:
        terms = list(turn.system.terms.values()) if turn.state.subject.system else []
        example = max(terms, key=lambda term: (term.advisable, term.numeric), default=None)
        turn.say("talk.help", label=example and example.label)
    elif variant == "who_decided" and decided and decided.by_person:
        turn.say("history.who_decided", step=decided.step)
    elif variant == "who_decided":
        by_rule = bool(decided and (decided.reasons or turn.system.decide(decided.values).policy))
        turn.say("process.who_decided", by_rule=by_rule, by_model=not decided or decided.is_the_models(turn.system))
    elif variant == "how_review" or (variant == "what_next" and is_reviewed):
        is_sent = turn.state.person.under_review and turn.state.awaited.form is None
        is_told = turn.state.discussed.has_just_sent or any(one.intent == "review_status" for one in turn.agenda)
        turn.say("process.how_review", contact=turn.contact, days=None if is_sent else review_days(turn))
        if is_sent and not is_told:
            turn.follow_with(Request(intent="review_status"))  # it has the date that they were given
    elif variant == "puzzled":
        _say_what_differs(turn)
    else:
        turn.say(f"process.{variant}", contact=turn.contact)
    turn.offer("erase_me", "my_data", "download") if variant == "how_erasure" else offer_start(turn)


def _say_what_differs(turn: Turn) -> None:
    """What seems not to add up depends on what was last told. With nothing told yet, the reasons are the answer."""
    discussed, features = turn.state.discussed, turn.request.features
    turn.say("process.puzzled", topic="oddity" if features else discussed.topic)
    if turn.has_case and not turn.agenda and (features or not (discussed.explanations or discussed.topic)):
        turn.follow_with(Request(intent="evidence" if features else "why", features=features))


def review_days(turn: Turn) -> int:
    return turn.description.review_days if turn.state.subject.system else REVIEW_DAYS


def operator_answer(turn: Turn) -> None:
    turn.say("process.answer", question=turn.request.choices.get("question"), answer=turn.request.words)
    offer_start(turn)


def small_talk(turn: Turn) -> None:
    talk = turn.request.choices.get("talk")
    turn.say("talk.small_talk", talk=talk)
    if talk != "bye":
        offer_start(turn)


def acknowledge(turn: Turn) -> None:
    if not turn.agenda:  # the answer to the rest of the message says enough
        turn.say("talk.all_right")
        offer_start(turn)


def out_of_scope(turn: Turn) -> None:
    if turn.request.choices.get("privacy"):
        turn.say("process.privacy", contact=turn.contact)
        turn.offer("my_data", "erase_me", "contest")
        return
    turn.say("process.unknown" if turn.request.variant == "process" else "talk.out_of_scope", contact=turn.contact)
    offer_start(turn)


def propose(turn: Turn, request: Request, label: str | None = None) -> None:
    """Offers a request as a button, which "yes" presses too."""
    turn.state.awaited.proposal = request
    turn.offer(turn.renderer.button(request, label), turn.renderer.button("deny", "no"))
