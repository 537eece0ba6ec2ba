"""Counterfactuals, as advice: now → needed."""

from collections.abc import Sequence
from typing import Any

from actions.replies.message import Message
from actions.replies.templates import capital
from actions.replies.voice import Voice
from explain_engine.results.counterfactuals import Change, Counterfactuals


def advice_message(advice: Counterfactuals, voice: Voice) -> Message:
    if advice.empty:
        return Message(text=voice.text("advice.none"))
    turned = voice.system.decide({str(name): column.iloc[0] for name, column in advice.points.items()})
    best = advice.alternatives[0]
    text = voice.text(
        "advice.setback" if voice.system.is_favourable(advice.decision) else "advice.found",
        changes=[change_text(change, voice) for change in best.changes],
        others=len(advice.alternatives) - 1,
        outcome=voice.system.outcome(advice.decision),
        turned=voice.system.outcome(turned.decision),
        real=voice.is_record(advice.options.point),
        fragile=not best.robust,
        laborious="simplicity" in advice.unmet,
    )
    title = voice.text("advice.title", turned=voice.system.outcome(turned.decision))
    return Message(text=text, chart=changes_chart([one.changes for one in advice.alternatives], title, voice))


def change_text(change: Change, voice: Voice) -> str:
    """As in "your loan amount at 6,000 DM instead of 9,000 DM"."""
    name = change.feature
    now, needed = voice.quoted(name, change.now), voice.quoted(name, change.needed)
    return voice.text("advice.change", name=voice.owned(name), now=now, needed=needed)


def changes_chart(options: Sequence[Sequence[Change]], title: str, voice: Voice, caption: str = "") -> dict[str, Any]:
    drawn = [
        {
            "title": voice.text("advice.option", number=number) if len(options) > 1 else "",
            "changes": [
                {
                    "label": capital(voice.label(change.feature)),
                    "now": voice.shown(change.feature, change.now),
                    "needed": voice.shown(change.feature, change.needed),
                }
                for change in changes
            ],
        }
        for number, changes in enumerate(options, 1)
    ]
    chart = {"type": "changes", "title": title, "caption": caption or voice.text("advice.needed"), "options": drawn}
    return chart | {"alt": voice.text("advice.alt", options=drawn)}
