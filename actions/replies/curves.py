"""Dependence curves, in words and drawn."""

from actions.replies.charts import Axis, CurvePoint, CurvesChart, FeatureCurve
from actions.replies.message import Message
from actions.replies.renderer import ReplyRenderer
from actions.replies.templates import capital, percent
from explain_engine.results.dependence import Curve, Dependence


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
    return renderer.text(
        "curves.line",
        label=renderer.label(name),
        best=renderer.quoted(name, curve.values[best]),
        worst=renderer.quoted(name, curve.values[worst]),
        own=None if curve.own is None else renderer.quoted(name, curve.values[curve.own]),
        span=(min(scores), max(scores)) if dependence.scale == "probability" else None,
    )


def curves_chart(dependence: Dependence, renderer: ReplyRenderer) -> CurvesChart | None:
    if dependence.empty:
        return None
    scores = [score for curve in dependence.curves for score in curve.scores]
    low, high = (min(scores), max(scores)) if dependence.scale == "score" else (0.0, 1.0)
    in_percent = renderer.numbers and dependence.scale == "probability"
    axis = Axis(
        title=renderer.text("curves.axis", probability=dependence.scale == "probability"),
        low=percent(0) if in_percent else renderer.text("curves.low"),
        high=percent(1) if in_percent else renderer.text("curves.high"),
    )
    return CurvesChart(
        title=renderer.text("curves.title", local=dependence.options.point is not None),
        axis=axis,
        curves=[_feature_curve(curve, low, high, renderer) for curve in dependence.curves],
        alt="\n".join(curve_text(curve, dependence, renderer) for curve in dependence.curves),
    )


def _feature_curve(curve: Curve, low: float, high: float, renderer: ReplyRenderer) -> FeatureCurve:
    # A missing value has no place on a number line, so such a curve is drawn level by level.
    is_line = renderer.system.terms[curve.feature].numeric and None not in curve.values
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
