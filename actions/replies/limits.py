"""A person's limit, in words."""

from actions.replies.renderer import ReplyRenderer
from explain_engine import Limit


def limit_text(feature: str, limit: Limit, renderer: ReplyRenderer) -> str:
    """Completes "I will keep …"."""
    if renderer.system.textual:
        return renderer.text("words.kept_in", word=renderer.label(feature))
    name = renderer.owned(feature)
    low, high = (None if bound is None else renderer.shown(feature, bound) for bound in (limit.low, limit.high))
    if limit.change == "never":
        return renderer.text("advice.as_it_is", name=name)
    if limit.never:
        return renderer.text(
            "advice.not_level", name=name, values=[renderer.quoted(feature, level) for level in limit.never]
        )
    if low and high:
        return renderer.text("advice.between", name=name, low=low, high=high)
    return renderer.text("advice.no_lower" if low else "advice.no_higher", name=name, value=low or high)
