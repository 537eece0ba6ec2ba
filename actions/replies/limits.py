"""A person's limit, in words."""

from actions.replies.voice import Voice
from explain_engine import Limit


def limit_text(feature: str, limit: Limit, voice: Voice) -> str:
    """Completes "I will keep …"."""
    name = voice.owned(feature)
    low, high = (None if bound is None else voice.shown(feature, bound) for bound in (limit.low, limit.high))
    if limit.change == "never":
        return voice.text("advice.as_it_is", name=name)
    if limit.never:
        return voice.text("advice.not_level", name=name, values=[voice.quoted(feature, level) for level in limit.never])
    if low and high:
        return voice.text("advice.between", name=name, low=low, high=high)
    return voice.text("advice.no_lower" if low else "advice.no_higher", name=name, value=low or high)
