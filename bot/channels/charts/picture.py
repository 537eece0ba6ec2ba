"""A chart of any type as a PNG image."""

import logging
from collections.abc import Mapping
from typing import Any

from bot.channels.charts import curves, statements, weights
from bot.channels.charts.canvas import LEFT, RIGHT, Canvas, Pen, Undrawable

DRAWERS = {
    "bars": weights.draw_bars,
    "words": weights.draw_words,
    "changes": statements.draw_changes,
    "rule": statements.draw_rule,
    "tree": statements.draw_tree,
    "table": statements.draw_table,
    "curves": curves.draw_curves,
}
TITLE = Pen(15, bold=True)

logger = logging.getLogger(__name__)


def picture(chart: Mapping[str, Any]) -> bytes | None:
    """None if it would not be legible, or cannot be drawn. Its text then stands in for it."""
    try:
        canvas = Canvas()
        canvas.y = canvas.write(chart["title"], LEFT, RIGHT, canvas.y, TITLE)
        DRAWERS[chart["type"]](canvas, chart)
        return canvas.png()
    except Undrawable:
        return None
    except Exception:
        logger.exception("A chart could not be drawn")
        return None
