"""On a system that decides on texts, tells a text to be judged from a question about it."""

import re

from actions.dialogue.turn import Turn

QUOTED = re.compile(r"""(?:[^"“]{0,60})["“](?P<text>\S+(?:\s+\S+){2,})["”][^"”]{0,40}""", re.DOTALL)
INTRODUCED = re.compile(
    r"\W*(?:please )?(?:check|try|test|classify|is|what about|how about|what if|why|here is|here's|my)\b"
    r"[^:\n]{0,50}:\s+(?P<text>\S.*)",
    re.DOTALL | re.IGNORECASE,
)
NO_QUESTIONS = ("give_case", "out_of_scope", "unclear")
LONGEST_QUESTION = 14
"""In words. A longer message is a text, however much it sounds like a question."""
SHORT = 6
SURE = 0.8


def pasted(turn: Turn) -> str | None:
    if not (turn.text and turn.state.system and turn.system.textual):
        return None
    typed, awaited = turn.text.strip(), turn.state.asking == turn.system.description.text
    if marked := QUOTED.fullmatch(typed) or INTRODUCED.fullmatch(typed):
        return marked["text"]
    length, sure = len(typed.split()), max((confidence for _, confidence in turn.intent_ranking), default=0) >= SURE
    if turn.intent in NO_QUESTIONS:
        asks_to_paste = turn.intent == "give_case" and sure and length <= SHORT
        is_text = not asks_to_paste and (awaited or length > 3)
    else:
        is_text = length > LONGEST_QUESTION or (not sure and (awaited or length > SHORT + 2))
    return typed if is_text else None
