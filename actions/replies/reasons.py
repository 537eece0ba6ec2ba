"""Importances, as reasons with a bar chart."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from actions.replies.charts import Bar, BarsChart, Legend
from actions.replies.message import Message
from actions.replies.principal import (
    Reason,
    detail_of,
    directions_in_words,
    is_order_sure,
    missed_in,
    principal_reasons,
)
from actions.replies.renderer import ReplyRenderer
from actions.replies.templates import capital
from explain_engine import Contribution, Importance


@dataclass(frozen=True, kw_only=True)
class Merged(Contribution):
    """The bar of several features that are one reason."""

    label: str


def reasons_message(importance: Importance, renderer: ReplyRenderer) -> Message:
    if importance.options.point is None:
        labels = [renderer.label(name) for name in importance.features]
        text = renderer.text("reasons.general", labels=labels, left_out=len(importance.left_out))
        return Message(text=text, chart=bars_chart(importance, renderer, renderer.text("reasons.general_title")))
    system, reasons = renderer.system, principal_reasons(importance, renderer)
    shown, others = reasons[: sum(one.weight > 0 for one in importance.contributions)], _in_favour(importance, reasons)
    directions = directions_in_words(reasons, importance, renderer)
    named = [part.feature for part in (*(part for one in shown for part in one.against), *others)]
    text = renderer.text(
        "reasons.short" if importance.size == importance.options.max_size and importance.size < 3 else "reasons.full",
        outcome=system.outcome(importance.decision),
        favourable=system.is_favourable(importance.decision),
        missed=missed_in(importance, renderer),
        real=renderer.is_record(importance.options.point),
        reasons=[_reason(one, directions, importance, renderer) for one in shown],
        ordered=is_order_sure(reasons[: len(shown) + 1]),
        others=[_reason(Reason((one,), None), {}, importance, renderer) for one in others],
        left_out=len(reasons) - len(shown),
        protected=[renderer.owned(name) for name in named if system.terms[name].described.protected],
    )
    bars = sorted([*(_as_one(one, renderer) for one in shown), *others], key=lambda one: -abs(one.weight))
    chart = bars_chart(replace(importance, contributions=tuple(bars)), renderer, renderer.text("reasons.title"))
    return Message(text=text, chart=chart)


def _in_favour(importance: Importance, reasons: list[Reason]) -> list[Contribution]:
    """Those that speak against the decision, but for any that is set off within one of the reasons."""
    merged = {part.feature for one in reasons for part in one.parts}
    return [one for one in importance.contributions if one.weight < 0 and one.feature not in merged]


def _as_one(reason: Reason, renderer: ReplyRenderer) -> Contribution:
    if len(reason.parts) == 1:
        return reason.parts[0]
    return Merged(
        reason.parts[0].feature,
        reason.weight,
        label=renderer.language.listed(renderer.label(one.feature) for one in reason.parts),
    )


def bars_chart(
    importance: Importance, renderer: ReplyRenderer, title: str, beside: Sequence[Contribution] = ()
) -> BarsChart | None:
    """Chart the weights that are not zero, to the scale of any `beside`. Bars to the right speak for the decision."""
    contributions = [one for one in importance.contributions if one.weight][:12]
    if not contributions:
        return None
    local, favourable = importance.options.point is not None, renderer.system.is_favourable(importance.decision)
    longest = max(abs(one.weight) for one in (*contributions, *beside))
    sides = [renderer.text("reasons.side", helped=helped) for helped in (favourable, not favourable)]
    legend = (
        Legend(right=sides[0], left=sides[1]) if local else Legend(right=renderer.text("reasons.influence"), left="")
    )
    drawn = [
        Bar(
            label=capital(one.label if isinstance(one, Merged) else renderer.label(one.feature)),
            value=renderer.shown(one.feature, one.value) if local and not isinstance(one, Merged) else "",
            length=round(one.weight / longest, 3),
            tone=("good" if (one.weight > 0) == favourable else "bad") if local else "neutral",
            note="" if renderer.lay else _weight(one, importance, renderer),
            amount=None if renderer.lay else round(one.weight, 6),
        )
        for one in contributions
    ]
    alt = renderer.text("reasons.alt", bars=[bar.model_dump() for bar in drawn], legend=legend.model_dump())
    return BarsChart(title=title, legend=legend, bars=drawn, alt=alt)


def _weight(contribution: Contribution, importance: Importance, renderer: ReplyRenderer) -> str:
    if importance.scale in ("score", "value"):
        return renderer.language.number(contribution.weight, "+.3g")
    return renderer.text("phrases.points", points=100 * contribution.weight)


def _reason(
    reason: Reason, directions: dict[str, str], importance: Importance, renderer: ReplyRenderer
) -> dict[str, Any]:
    first, population = reason.parts[0], renderer.system.population
    term, typical = renderer.system.terms[first.feature], None
    # A comparison would read as advice, which is out of place for a protected feature.
    if not (renderer.system.is_favourable(importance.decision) or term.described.protected or renderer.own_case_only):
        typical = population.typical_of_favoured(term.name)
    if typical != first.value:
        typical = population.rounded(term.name, typical)
    return detail_of(first, directions, renderer) | {
        "typical": None if typical in (None, first.value) else renderer.quoted(term.name, typical),
        "numeric": term.numeric,
        "weight": _weight(replace(first, weight=reason.weight), importance, renderer),
        "approved": reason.approved,
        "details": [detail_of(part, directions, renderer) for part in reason.against],
    }
