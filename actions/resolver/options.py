"""The options of the last advice that a clause names."""

from typing import Any

from actions.dialogue.situation import Situation
from actions.requests.request import Question
from actions.resolver.spans import Spans


def named_options(spans: Spans, situation: Situation) -> list[dict[str, Any]] | Question:
    """The changes of each; of the first, if none is named. A question if there is no such option."""
    advice, places = situation.advice, spans.clause.options or [1]
    spans.has_used_options = True
    if not advice or not all(place == -1 or 1 <= place <= len(advice) for place in places):
        return Question(kind="which_option", value=len(advice), words=spans.clause.option_words)
    return [advice[place if place == -1 else place - 1] for place in places]
