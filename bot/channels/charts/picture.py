"""A chart of any type as a PNG image."""

import logging
from collections.abc import Mapping
from typing import Any, assert_never

from pydantic import ValidationError

from actions.languages.folders import ENGLISH, read_table
from actions.replies.charts import Chart, read_chart
from bot.channels.charts import curves, statements, weights
from bot.channels.charts.canvas import LEFT, RIGHT, Canvas, TextStyle, Undrawable

TITLE = TextStyle(15, bold=True)

logger = logging.getLogger(__name__)


def picture(sent: Mapping[str, Any], language: str = ENGLISH) -> bytes | None:
    """Draw a stored chart. None if it would not be legible, or cannot be drawn: its text then stands in for it."""
    try:
        chart, canvas = read_chart(sent), Canvas(read_table(language, "interface.toml")["charts"])
        canvas.y = canvas.write(chart.title, LEFT, RIGHT, canvas.y, TITLE)
        _draw_body(canvas, chart)
        return canvas.png()
    except Undrawable:
        return None
    except ValidationError:
        # The error itself quotes the chart, and so a person's values.
        logger.error("A chart is of no known type or shape")
        return None
    except Exception:
        logger.exception("A chart could not be drawn")
        return None


def _draw_body(canvas: Canvas, chart: Chart) -> None:
    match chart.type:
        case "bars":
            weights.draw_bars(canvas, chart)
        case "words":
            weights.draw_words(canvas, chart)
        case "changes":
            statements.draw_changes(canvas, chart)
        case "rule":
            statements.draw_rule(canvas, chart)
        case "tree":
            statements.draw_tree(canvas, chart)
        case "table":
            statements.draw_table(canvas, chart)
        case "curves":
            curves.draw_curves(canvas, chart)
        case _:
            assert_never(chart)
