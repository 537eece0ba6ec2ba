"""A decision that one of the description's policies made is explained by that rule, and not by the model."""

from collections.abc import Mapping
from typing import Any

from actions.replies.message import Message
from actions.replies.renderer import ReplyRenderer


def policy_message(point: Mapping[str, Any], renderer: ReplyRenderer) -> Message | None:
    """None if the model decides."""
    system = renderer.system
    verdict = system.decide(point) if system.description.policies else None
    if verdict is None or verdict.policy is None:
        return None
    text = renderer.text(
        "reasons.policy",
        outcome=system.outcome(verdict.decision),
        reason=verdict.policy.reason,
        real=renderer.is_record(point),
        model_agrees=verdict.modelled == verdict.decision and not verdict.favourable,
    )
    return Message(text=text, buttons=[renderer.button(step) for step in ("what_to_change", "show_case", "contest")])
