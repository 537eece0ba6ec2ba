"""Importances, as reasons with a bar chart."""

from typing import Any

from actions.replies.message import Message
from actions.replies.templates import capital
from actions.replies.voice import Voice
from explain_engine.results.importance import Contribution, Importance


def reasons_message(importance: Importance, voice: Voice) -> Message:
    if importance.options.point is None:
        labels = [voice.label(name) for name in importance.features]
        text = voice.text("reasons.general", labels=labels, left_out=len(importance.left_out))
        return Message(text=text, chart=bars(importance, voice, voice.text("reasons.general_title")))
    text = voice.text(
        "reasons.short" if importance.size < 3 and importance.left_out else "reasons.full",
        outcome=voice.system.outcome(importance.decision),
        favourable=voice.system.is_favourable(importance.decision),
        real=voice.is_record(importance.options.point),
        reasons=[_reason(one, importance, voice) for one in importance.contributions if one.weight > 0],
        others=[_reason(one, importance, voice) for one in importance.contributions if one.weight < 0],
        left_out=sum(one.weight > 0 for one in importance.left_out),
        protected=[voice.owned(name) for name in importance.features if voice.system.terms[name].described.protected],
    )
    return Message(text=text, chart=bars(importance, voice, voice.text("reasons.title")))


def bars(importance: Importance, voice: Voice, title: str) -> dict[str, Any] | None:
    """Bars to the right speak for the decision."""
    contributions = [one for one in importance.contributions if one.weight][:12]
    if not contributions:
        return None
    local, favourable = importance.options.point is not None, voice.system.is_favourable(importance.decision)
    longest = max(abs(one.weight) for one in contributions)
    sides = [voice.text("reasons.side", helped=helped) for helped in (favourable, not favourable)]
    legend = {"right": sides[0], "left": sides[1]} if local else {"right": voice.text("reasons.influence"), "left": ""}
    drawn: list[dict[str, Any]] = [
        {
            "label": capital(voice.label(one.feature)),
            "value": voice.shown(one.feature, one.value) if local else "",
            "length": round(one.weight / longest, 3),
            "tone": ("good" if (one.weight > 0) == favourable else "bad") if local else "neutral",
            "note": "" if voice.lay else _weight(one, importance),
        }
        for one in contributions
    ]
    alt = voice.text("reasons.alt", bars=drawn, legend=legend)
    return {"type": "bars", "title": title, "legend": legend, "bars": drawn, "alt": alt}


def _weight(contribution: Contribution, importance: Importance) -> str:
    if importance.scale == "score":
        return f"{contribution.weight:+.3g}"
    return f"{100 * contribution.weight:+.1f} points"


def _reason(contribution: Contribution, importance: Importance, voice: Voice) -> dict[str, Any]:
    name, population = contribution.feature, voice.system.population
    term, typical = voice.system.terms[name], None
    # A comparison would read as advice, which is out of place for a protected feature.
    if not voice.system.is_favourable(importance.decision) and not term.described.protected and not voice.discreet:
        typical = population.typical(name, population.favoured)
    if typical is not None and term.numeric and typical != contribution.value:
        typical = float(f"{typical:.2g}")
    return {
        "name": voice.owned(name),
        "value": voice.shown(name, contribution.value),
        "typical": None if typical in (None, contribution.value) else voice.quoted(name, typical),
        "numeric": term.numeric,
        "weight": _weight(contribution, importance),
    }
