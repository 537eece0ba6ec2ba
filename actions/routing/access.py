"""What a link does not reach. It rests on how the conversation was opened, and never on what anybody says."""

from actions.dialogue.turn import Turn
from actions.handlers import talk

EXPERTS_CHOICES = {"method", "samples", "seed", "realism", "generality", "actionability"}


def refuses(turn: Turn) -> bool:
    """True if the message asks for something out of reach, which it is then told."""
    state, reading = turn.state, turn.reading
    if state.access == "public":
        return False
    if state.access == "case":
        reading.cases = [typed for typed in reading.cases if typed.lower() != (state.case or "").lower()]
    is_elsewhere = reading.choices.pop("system", state.system) != state.system and turn.intent == "set_context"
    if is_elsewhere or (state.access == "case" and reading.cases and turn.intent != "contest"):
        turn.say("access.own_case", staff=state.access == "staff")
    elif turn.own_case_only and turn.intent in ("ask_data", "compare"):
        turn.say("access.no_others")
    elif turn.own_case_only and turn.intent == "set_requirements" and reading.choices.keys() & EXPERTS_CHOICES:
        turn.say("access.no_options")
    else:
        return False
    talk.offer_start(turn)
    return True
