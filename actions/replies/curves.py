"""Dependence curves, in words and drawn."""

from functools import partial
from typing import Any

import numpy as np

from actions.replies.charts import Axis, CurvePoint, CurvesChart, FeatureCurve
from actions.replies.message import Message
from actions.replies.renderer import ReplyRenderer
from actions.replies.templates import capital
from explain_engine import Curve, Dependence

LEVELLED_OFF, WOBBLE = 0.1, 0.25
"""Of a curve's height: how near its top is as good as the top, and how far it may go against its trend."""


def curves_message(dependence: Dependence, renderer: ReplyRenderer) -> Message:
    if dependence.empty:
        return Message(text=renderer.text("curves.flat"))
    text = renderer.text(
        "curves.text",
        lines=[curve_text(curve, dependence, renderer) for curve in dependence.curves],
        local=dependence.options.point is not None,
        covered=dependence.quality["variation_covered"],
    )
    return Message(text=text, chart=curves_chart(dependence, renderer))


def curve_text(curve: Curve, dependence: Dependence, renderer: ReplyRenderer) -> str:
    name, scores = curve.feature, curve.scores
    best, worst = scores.index(max(scores)), scores.index(min(scores))
    own = None if curve.own is None else renderer.quoted(name, curve.values[curve.own])
    if price := renderer.system.price:
        ends = {"lowest": renderer.quoted(name, curve.values[worst]), "low": price.show(scores[worst])}
        ends |= {"highest": renderer.quoted(name, curve.values[best]), "high": price.show(scores[best])}
        return renderer.text("price.curve", label=renderer.label(name), own=own, **ends)
    return renderer.text(
        "curves.line",
        label=renderer.label(name),
        best=renderer.quoted(name, curve.values[best]),
        worst=renderer.quoted(name, curve.values[worst]),
        own=own,
        span=(min(scores), max(scores)) if dependence.scale == "probability" else None,
        shape=_shape(curve, renderer),
        numbers=renderer.tells_chances,
    )


def _shape(curve: Curve, renderer: ReplyRenderer) -> dict[str, Any] | None:
    """What matters of a number's curve: which way helps, and how far. None for levels."""
    term = renderer.system.terms[curve.feature]
    line = [(value, score) for value, score in zip(curve.values, curve.scores, strict=True) if term.is_on_line(value)]
    if len(line) < 3:
        return None
    values, scores = [value for value, _ in line], np.array([score for _, score in line])
    height, whole = np.ptp(scores), np.ptp(curve.scores)
    is_high = scores >= scores.max() - LEVELLED_OFF * height
    first, last = int(is_high.argmax()), len(line) - 1 - int(is_high[::-1].argmax())
    falls, rises = (np.maximum.accumulate(scores) - scores).max(), (scores - np.minimum.accumulate(scores)).max()
    trend = (
        "flat"
        if height < LEVELLED_OFF * whole
        else "up"
        if falls <= WOBBLE * height
        else "down"
        if rises <= WOBBLE * height
        else "hump"
    )
    if trend == "hump" and scores[first : last + 1].min() < scores.max() - 2 * WOBBLE * height:
        trend = "uneven"
    apart = [(one, score) for one, score in zip(curve.values, curve.scores, strict=True) if not term.is_on_line(one)]
    about, quoted = partial(_about, renderer, curve.feature), renderer.language.quoted
    return {
        "trend": trend,
        "first": about(values[first]) if trend == "hump" or first < len(line) - 1 else None,
        "last": about(values[last]) if trend == "hump" or last > 0 else None,
        "date": term.described.date,
        "worse": [quoted(term.show(one)) for one, score in apart if score < np.median(scores) - WOBBLE * whole],
        "better": [quoted(term.show(one)) for one, score in apart if score > np.median(scores) + WOBBLE * whole],
    }


def _about(renderer: ReplyRenderer, name: str, value: float) -> str:
    term = renderer.system.terms[name]
    is_narrow = term.span is not None and term.span[1] - term.span[0] < abs(value) / 2
    return term.show(value if is_narrow else renderer.system.population.rounded(name, value))


def curves_chart(dependence: Dependence, renderer: ReplyRenderer) -> CurvesChart | None:
    if dependence.empty:
        return None
    scores = [score for curve in dependence.curves for score in curve.scores]
    is_absolute = dependence.scale not in ("score", "value") and renderer.shows_score
    low, high = (0.0, 1.0) if is_absolute else (min(scores), max(scores))
    in_percent = renderer.tells_chances and dependence.scale == "probability"
    axis = Axis(
        title=renderer.text("curves.axis", probability=dependence.scale == "probability"),
        low=renderer.language.percent(0) if in_percent else renderer.text("curves.low"),
        high=renderer.language.percent(1) if in_percent else renderer.text("curves.high"),
    )
    if price := renderer.system.price:
        axis = Axis(title=capital(price.label), low=price.show(low), high=price.show(high))
    return CurvesChart(
        title=renderer.text("curves.title", local=dependence.options.point is not None),
        axis=axis,
        curves=[_feature_curve(curve, low, high, renderer) for curve in dependence.curves],
        alt="\n".join(curve_text(curve, dependence, renderer) for curve in dependence.curves),
    )


def _feature_curve(curve: Curve, low: float, high: float, renderer: ReplyRenderer) -> FeatureCurve:
    # A blank or a code has no place on a number line, so such a curve is drawn level by level.
    is_line = all(map(renderer.system.terms[curve.feature].is_on_line, curve.values))
    points = [
        CurvePoint(
            x=value if is_line else at,
            label=renderer.shown(curve.feature, value),
            y=round((score - low) / (high - low), 4),
        )
        for at, (value, score) in enumerate(zip(curve.values, curve.scores, strict=True))
    ]
    label = capital(renderer.label(curve.feature))
    return FeatureCurve(label=label, kind="line" if is_line else "levels", points=points, here=curve.own)
