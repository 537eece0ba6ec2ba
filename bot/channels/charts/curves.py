"""How the outcome moves with a feature: along a line for a number, and level by level otherwise."""

from collections.abc import Sequence

from actions.replies.charts import Axis, CurvePoint, CurvesChart
from bot.channels.charts.canvas import BRAND, LEFT, MUTED, RIGHT, SMALL, STRONG, WASH, WIDTH, Canvas, TextStyle

PLOT_LEFT, PLOT_HEIGHT = LEFT + 50, 90
RAIL_LEFT, RAIL_RIGHT = WIDTH / 2 + 10, RIGHT - 6
LEVEL, OWN = TextStyle(12), TextStyle(12, BRAND, bold=True)

Points = Sequence[CurvePoint]


def draw_curves(canvas: Canvas, chart: CurvesChart) -> None:
    canvas.y = canvas.write(chart.axis.title, LEFT, RIGHT, canvas.y + 2, SMALL)
    for curve in chart.curves:
        canvas.y = canvas.write(curve.label, LEFT, RIGHT, canvas.y + 14, STRONG)
        draw = _levels if curve.kind == "levels" else _line
        draw(canvas, curve.points, curve.here, chart.axis)


def _line(canvas: Canvas, points: Points, here: int | None, axis: Axis) -> None:
    first, last, top = points[0], points[-1], canvas.y + 8
    bottom, span, middle = top + PLOT_HEIGHT, last.x - first.x, (PLOT_LEFT + RIGHT) / 2
    placed = [
        (
            PLOT_LEFT + (RIGHT - PLOT_LEFT) * (point.x - first.x) / span if span else middle,
            bottom - PLOT_HEIGHT * point.y,
        )
        for point in points
    ]
    canvas.box(PLOT_LEFT, top, RIGHT, bottom, WASH)
    canvas.line(placed, BRAND, 2)
    canvas.write(axis.high, LEFT, PLOT_LEFT - 6, top, SMALL, "right")
    canvas.write(axis.low, LEFT, PLOT_LEFT - 6, bottom - SMALL.leading, SMALL, "right")
    canvas.y = _label_ends(canvas, first.label, last.label, PLOT_LEFT, bottom + 4)
    if here is not None:
        (x, y), own = placed[here], " ".join(f"{canvas.words['you']}: {points[here].label}".split())
        canvas.line([(x, y), (x, bottom)], BRAND, 0.8)
        canvas.dot(x, y, 5, BRAND)
        width = canvas.width(own, OWN) + 1
        canvas.y = canvas.write(own, max(LEFT, min(x - width / 2, RIGHT - width)), RIGHT, canvas.y + 2, OWN)


def _levels(canvas: Canvas, points: Points, here: int | None, axis: Axis) -> None:
    for place, point in enumerate(points):
        top, is_own = canvas.y + 6, place == here
        label = f"{canvas.words['you']}: {point.label}" if is_own else point.label
        canvas.y = canvas.write(label, LEFT, RAIL_LEFT - 12, top, OWN if is_own else LEVEL)
        level = (top + canvas.y) / 2
        canvas.line([(RAIL_LEFT, level), (RAIL_RIGHT, level)])
        canvas.dot(RAIL_LEFT + (RAIL_RIGHT - RAIL_LEFT) * point.y, level, *((6, BRAND) if is_own else (4.5, MUTED)))
    canvas.y = _label_ends(canvas, axis.low, axis.high, RAIL_LEFT, canvas.y + 4)


def _label_ends(canvas: Canvas, first: str, last: str, left: float, top: float) -> float:
    middle = (left + RIGHT) / 2
    return max(canvas.write(first, left, middle, top, SMALL), canvas.write(last, middle, RIGHT, top, SMALL, "right"))
