"""Beginning a conversation, beginning again, and saying who one is or what it is about."""

from actions.dialogue.turn import Turn
from actions.handlers import context, reasons, recorded, review, talk, texts


def greet(turn: Turn) -> None:
    turn.say("talk.greeting", chosen=turn.state.system is not None)
    if turn.has_case:
        if turn.state.access == "case":
            review.say_status(turn)
        if not recorded.answer_policy_decision(turn):
            reasons.say_decision(turn)
            talk.offer_start(turn)
    elif turn.state.system and turn.system.textual:
        texts.ask_for_text(turn)
    else:
        turn.form = context.FORM


def start_over(turn: Turn) -> None:
    turn.state = turn.state.restarted()
    turn.say("talk.start_over")
    if turn.has_case:
        talk.offer_start(turn)
    else:
        turn.form = context.FORM


def set_context(turn: Turn) -> None:
    state, before, choices = turn.state, (turn.state.system, turn.state.case), turn.reading.choices
    if not context.take_choices(turn):
        # They want to set something, but have not said what.
        state.settled, state.profile, state.objective, turn.form = [], None, None, context.FORM
    elif turn.reading.cases and state.system and (state.case or "").lower() != turn.reading.cases[0].strip().lower():
        talk.offer_start(turn)
    elif state.system is None or (not turn.has_case and before[0] != state.system):
        state.settled, state.focus, turn.form = [], choices.get("focus"), context.FORM
    elif before != (state.system, state.case) or (turn.reading.cases and not choices.keys() & context.ANSWERS.keys()):
        turn.say("context.switched")
        turn.then = "decision"
    else:
        turn.say("context.noted", profile=choices.get("profile"), objective=choices.get("objective"))
        implied = {"global": "how_it_works", "local": "why"}.get(choices.get("focus", ""))
        again = state.topic if state.topic in ("why", "how_it_works", "what_to_change") else None
        turn.then = "what_to_change" if choices.get("objective") == "action" else implied or again
        if turn.then is None:
            talk.offer_start(turn)
