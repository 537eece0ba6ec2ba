"""Beginning a conversation, beginning again, and saying who one is or what it is about."""

from actions.dialogue.turn import Turn
from actions.handlers import context, policy_decisions, reasons, sent_requests, talk, texts
from actions.requests.request import Request


def greet(turn: Turn) -> None:
    turn.say("talk.greeting", chosen=turn.state.subject.system is not None)
    if turn.has_case:
        if turn.state.person.access == "case":
            sent_requests.say_status(turn)
        policy_decisions.say_if_versions_differ(turn)
        if not policy_decisions.answer_policy_decision(turn):
            reasons.say_decision(turn)
            talk.offer_start(turn)
    elif turn.state.subject.system and turn.system.textual:
        texts.ask_for_text(turn)
    else:
        context.continue_form(turn)


def start_over(turn: Turn) -> None:
    turn.state = turn.state.restarted()
    turn.say("talk.start_over")
    talk.offer_start(turn) if turn.has_case else context.continue_form(turn)


def set_context(turn: Turn) -> None:
    state, request = turn.state, turn.request
    before, choices = (state.subject.system, state.subject.case), request.choices
    subject = context.take_subject(turn)
    if subject == "unknown":
        talk.offer_start(turn)
    elif not context.take_choices(turn) and subject == "unnamed":
        # They want to set something, but have not said what.
        state.awaited.settled, state.wishes.profile, state.wishes.objective = [], None, None
        context.continue_form(turn)
    elif state.subject.system is None or (not turn.has_case and before[0] != state.subject.system):
        state.awaited.settled, state.wishes.focus = [], choices.get("focus")
        context.continue_form(turn) if not turn.agenda else turn.say("talk.noted")
    elif before != (state.subject.system, state.subject.case) or (
        request.cases and not choices.keys() & context.ANSWERS.keys()
    ):
        turn.say("context.switched")
        _then(turn, "decision")
    else:
        turn.say("context.noted", profile=choices.get("profile"), objective=choices.get("objective"))
        implied = {"global": "how_it_works", "local": "why"}.get(choices.get("focus", ""))
        again = state.discussed.topic if state.discussed.topic in ("why", "how_it_works", "what_to_change") else None
        _then(turn, "what_to_change" if choices.get("objective") == "action" else implied or again)


def _then(turn: Turn, intent: str | None) -> None:
    """Answers the question that the context implies, unless the message goes on to ask its own."""
    if intent and not turn.agenda:
        turn.follow_with(Request(intent=intent))
    else:
        talk.offer_start(turn)
