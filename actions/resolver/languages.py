"""A message that asks for another language, or is written in one."""

from actions.dialogue.situation import Situation
from actions.requests.reading import Reading
from actions.requests.request import DISTRESS, Request, Resolution
from actions.resolver.labels import OFF_TOPIC

ONLY_ASKS_FOR_IT = 8
"""In words. A longer message may be a dispute, or a text to be judged, that only mentions a language."""
ANSWERED_AFTER_A_SWITCH = (
    *DISTRESS,
    *("why", "what_to_change", "what_if", "feature_effect", "limit_changes", "decision", "show_case"),
    *("contest", "in_writing", "review_status", "operator_answer"),
)
NEVER_ANSWERED = ("affirm", "skip", "small_talk", "unclear", OFF_TOPIC)


def with_language(found: Resolution, reading: Reading, situation: Situation) -> Resolution:
    """`found` is what the message would come to if its language were no matter."""
    state, is_short = situation.state, reading.whole.length <= ONLY_ASKS_FOR_IT
    is_passed_on = state.awaiting in ("dispute", "confirmation") or situation.text is not None
    is_in_distress = any(one.intent in DISTRESS for one in found.requests)
    if reading.wanted and (is_short or not is_passed_on):
        switch = Request(intent="set_language", choices={"language": reading.wanted})
        others = [one for one in found.requests if _is_answered_too(one, reading, situation)]
        return found.but(requests=[switch, *others]) if others else Resolution(requests=[switch])
    if reading.language == state.language:
        return found
    written = {"language": reading.language}
    if is_in_distress:
        return Resolution(requests=[one.but(choices=written) for one in found.requests if one.intent in DISTRESS])
    if state.awaiting in ("dispute", "confirmation"):
        is_an_act = is_short and found.requests[0].intent in ("affirm", "deny", "skip")
        return found if is_an_act else Resolution(requests=[Request(intent="contest", words=reading.whole.text)])
    return Resolution(requests=[Request(intent=OFF_TOPIC, variant="language", choices=written)])


def _is_answered_too(request: Request, reading: Reading, situation: Situation) -> bool:
    """A gloss alone is too weak a reading to answer by, and "say it in German" asks nothing else."""
    if request.intent in DISTRESS:
        return True
    if reading.language != situation.state.language or situation.state.form or situation.text is not None:
        return False
    if reading.language == reading.wanted:
        return request.intent not in NEVER_ANSWERED
    return request.intent in ANSWERED_AFTER_A_SWITCH and reading.whole.length > ONLY_ASKS_FOR_IT / 2
