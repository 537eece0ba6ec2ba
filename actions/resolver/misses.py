"""Whether a message belongs on the reviewers' list of those that were not understood."""

from actions.requests.reading import Reading
from actions.requests.request import Request, Resolution

NEED_A_FEATURE = ("feature_effect", "what_if", "define", "limit_changes")


def miss_in(reading: Reading, resolution: Resolution) -> str | None:
    """Name what went wrong, as `TurnRow.not_understood` does."""
    for request in resolution.requests:
        if request.intent in ("unclear", "out_of_scope"):
            return request.intent
    lacks_a_feature = "names_something" in reading.whole.cues and any(map(_lacks_its_feature, resolution.requests))
    return "unknown_word" if lacks_a_feature or reading.whole.unknown else None


def _lacks_its_feature(request: Request) -> bool:
    named = (request.features, request.changes, request.directions, request.limits, request.question, request.variant)
    is_defined = request.intent == "define" and bool(request.choices or request.outcome)
    return request.intent in NEED_A_FEATURE and not (any(named) or is_defined)
