"""Counterfactuals, as advice: now → needed."""

from collections.abc import Sequence

from actions.replies.charts import ChangedValue, ChangeOption, ChangesChart
from actions.replies.message import Message
from actions.replies.renderer import ReplyRenderer
from actions.replies.templates import capital
from explain_engine.results.counterfactuals import Change, Counterfactuals


def advice_message(advice: Counterfactuals, renderer: ReplyRenderer) -> Message:
    if advice.empty:
        return Message(text=renderer.text("advice.none"))
    turned = renderer.system.decide({str(name): column.iloc[0] for name, column in advice.points.items()})
    best = advice.alternatives[0]
    text = renderer.text(
        "advice.setback" if renderer.system.is_favourable(advice.decision) else "advice.found",
        changes=[change_text(change, renderer) for change in best.changes],
        others=len(advice.alternatives) - 1,
        outcome=renderer.system.outcome(advice.decision),
        turned=renderer.system.outcome(turned.decision),
        real=renderer.is_record(advice.options.point),
        fragile=not best.robust,
        laborious="simplicity" in advice.unmet,
    )
    title = renderer.text("advice.title", turned=renderer.system.outcome(turned.decision))
    return Message(text=text, chart=changes_chart([one.changes for one in advice.alternatives], title, renderer))


def change_text(change: Change, renderer: ReplyRenderer) -> str:
    """Word a change, as in "your loan amount at 6,000 DM instead of 9,000 DM"."""
    name = change.feature
    now, needed = renderer.quoted(name, change.now), renderer.quoted(name, change.needed)
    return renderer.text("advice.change", name=renderer.owned(name), now=now, needed=needed)


def changes_chart(
    options: Sequence[Sequence[Change]], title: str, renderer: ReplyRenderer, caption: str = ""
) -> ChangesChart:
    drawn = [
        ChangeOption(
            title=renderer.text("advice.option", number=number) if len(options) > 1 else "",
            changes=[
                ChangedValue(
                    label=capital(renderer.label(change.feature)),
                    now=renderer.shown(change.feature, change.now),
                    needed=renderer.shown(change.feature, change.needed),
                )
                for change in changes
            ],
        )
        for number, changes in enumerate(options, 1)
    ]
    alt = renderer.text("advice.alt", options=[option.model_dump() for option in drawn])
    return ChangesChart(title=title, caption=caption or renderer.text("advice.needed"), options=drawn, alt=alt)
