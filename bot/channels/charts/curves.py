"""How the outcome moves with a feature: along a line for a number, and level by level otherwise."""

from collections.abc import Mapping, Sequence
from typing import Any

from bot.channels.charts.sheet import BRAND, LEFT, MUTED, RIGHT, SMALL, STRONG, WASH, WIDTH, Pen, Sheet

PLOT_LEFT, PLOT_HEIGHT = LEFT + 50, 90
RAIL_LEFT, RAIL_RIGHT = WIDTH / 2 + 10, RIGHT - 6
LEVEL, OWN = Pen(12), Pen(12, BRAND, bold=True)

Points = Sequence[Mapping[str, Any]]


def draw_curves(sheet: Sheet, chart: Mapping[str, Any]) -> None:
    sheet.y = sheet.write(chart["axis"]["title"], LEFT, RIGHT, sheet.y + 2, SMALL)
    for curve in chart["curves"]:
        sheet.y = sheet.write(curve["label"], LEFT, RIGHT, sheet.y + 14, STRONG)
        draw = _levels if curve["kind"] == "levels" else _line
        draw(sheet, curve["points"], curve.get("here"), chart["axis"])


def _line(sheet: Sheet, points: Points, here: int | None, axis: Mapping[str, str]) -> None:
    first, last, top = points[0], points[-1], sheet.y + 8
    bottom, span, middle = top + PLOT_HEIGHT, last["x"] - first["x"], (PLOT_LEFT + RIGHT) / 2
    placed = [
        (
            PLOT_LEFT + (RIGHT - PLOT_LEFT) * (point["x"] - first["x"]) / span if span else middle,
            bottom - PLOT_HEIGHT * point["y"],
        )
        for point in points
    ]
    sheet.box(PLOT_LEFT, top, RIGHT, bottom, WASH)
    sheet.line(placed, BRAND, 2)
    sheet.write(axis["high"], LEFT, PLOT_LEFT - 6, top, SMALL, "right")
    sheet.write(axis["low"], LEFT, PLOT_LEFT - 6, bottom - SMALL.leading, SMALL, "right")
    sheet.y = _ends(sheet, first["label"], last["label"], PLOT_LEFT, bottom + 4)
    if here is not None:
        (x, y), own = placed[here], " ".join(f"You: {points[here]['label']}".split())
        sheet.line([(x, y), (x, bottom)], BRAND, 0.8)
        sheet.dot(x, y, 5, BRAND)
        width = sheet.width(own, OWN) + 1
        sheet.y = sheet.write(own, max(LEFT, min(x - width / 2, RIGHT - width)), RIGHT, sheet.y + 2, OWN)


def _levels(sheet: Sheet, points: Points, here: int | None, axis: Mapping[str, str]) -> None:
    for place, point in enumerate(points):
        top, is_own = sheet.y + 6, place == here
        label = f"You: {point['label']}" if is_own else point["label"]
        sheet.y = sheet.write(label, LEFT, RAIL_LEFT - 12, top, OWN if is_own else LEVEL)
        level = (top + sheet.y) / 2
        sheet.line([(RAIL_LEFT, level), (RAIL_RIGHT, level)])
        sheet.dot(RAIL_LEFT + (RAIL_RIGHT - RAIL_LEFT) * point["y"], level, *((6, BRAND) if is_own else (4.5, MUTED)))
    sheet.y = _ends(sheet, axis["low"], axis["high"], RAIL_LEFT, sheet.y + 4)


def _ends(sheet: Sheet, first: str, last: str, left: float, top: float) -> float:
    middle = (left + RIGHT) / 2
    return max(sheet.write(first, left, middle, top, SMALL), sheet.write(last, middle, RIGHT, top, SMALL, "right"))
