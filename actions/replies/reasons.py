"""Importances, as reasons with a bar chart."""

from typing import Any

from actions.replies.charts import Bar, BarsChart, Legend
from actions.replies.message import Message
from actions.replies.renderer import ReplyRenderer
from actions.replies.templates import capital
from explain_engine.results.importance import Contribution, Importance


def reasons_message(importance: Importance, renderer: ReplyRenderer) -> Message:
    if importance.options.point is None:
        labels = [renderer.label(name) for name in importance.features]
        text = renderer.text("reasons.general", labels=labels, left_out=len(importance.left_out))
        return Message(text=text, chart=bars_chart(importance, renderer, renderer.text("reasons.general_title")))
    text = renderer.text(
        "reasons.short" if importance.size < 3 and importance.left_out else "reasons.full",
        outcome=renderer.system.outcome(importance.decision),
        favourable=renderer.system.is_favourable(importance.decision),
        real=renderer.is_record(importance.options.point),
        reasons=[_reason(one, importance, renderer) for one in importance.contributions if one.weight > 0],
        others=[_reason(one, importance, renderer) for one in importance.contributions if one.weight < 0],
        left_out=sum(one.weight > 0 for one in importance.left_out),
        protected=[
            renderer.owned(name) for name in importance.features if renderer.system.terms[name].described.protected
        ],
    )
    return Message(text=text, chart=bars_chart(importance, renderer, renderer.text("reasons.title")))


def bars_chart(importance: Importance, renderer: ReplyRenderer, title: str) -> BarsChart | None:
    """Chart the weights that are not zero. Bars to the right speak for the decision."""
    contributions = [one for one in importance.contributions if one.weight][:12]
    if not contributions:
        return None
    local, favourable = importance.options.point is not None, renderer.system.is_favourable(importance.decision)
    longest = max(abs(one.weight) for one in contributions)
    sides = [renderer.text("reasons.side", helped=helped) for helped in (favourable, not favourable)]
    legend = (
        Legend(right=sides[0], left=sides[1]) if local else Legend(right=renderer.text("reasons.influence"), left="")
    )
    drawn = [
        Bar(
            label=capital(renderer.label(one.feature)),
            value=renderer.shown(one.feature, one.value) if local else "",
            length=round(one.weight / longest, 3),
            tone=("good" if (one.weight > 0) == favourable else "bad") if local else "neutral",
            note="" if renderer.lay else _weight(one, importance),
        )
        for one in contributions
    ]
    alt = renderer.text("reasons.alt", bars=[bar.model_dump() for bar in drawn], legend=legend.model_dump())
    return BarsChart(title=title, legend=legend, bars=drawn, alt=alt)


def _weight(contribution: Contribution, importance: Importance) -> str:
    if importance.scale == "score":
        return f"{contribution.weight:+.3g}"
    return f"{100 * contribution.weight:+.1f} points"


def _reason(contribution: Contribution, importance: Importance, renderer: ReplyRenderer) -> dict[str, Any]:
    name, population = contribution.feature, renderer.system.population
    term, typical = renderer.system.terms[name], None
    # A comparison would read as advice, which is out of place for a protected feature.
    if (
        not renderer.system.is_favourable(importance.decision)
        and not term.described.protected
        and not renderer.own_case_only
    ):
        typical = population.typical_of_favoured(name)
    if typical != contribution.value:
        typical = population.rounded(name, typical)
    return {
        "name": renderer.owned(name),
        "value": renderer.shown(name, contribution.value),
        "typical": None if typical in (None, contribution.value) else renderer.quoted(name, typical),
        "numeric": term.numeric,
        "weight": _weight(contribution, importance),
    }
