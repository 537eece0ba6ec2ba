"""Small tables."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from actions.replies.charts import TableChart
from actions.replies.renderer import ReplyRenderer
from actions.replies.templates import capital


def table_chart(key: str, rows: Iterable[Sequence[str]], renderer: ReplyRenderer, **values: Any) -> TableChart:
    """Make a table of the rows. The template `key` gives the title and each column's heading, a line each."""
    title, *columns = renderer.text(key, **values).splitlines()
    cells = [[capital(first), *rest] for first, *rest in rows]
    alt = renderer.text("phrases.table", columns=columns, rows=cells)
    return TableChart(title=title, columns=columns, rows=cells, alt=alt)


def details_chart(point: Mapping[str, Any], renderer: ReplyRenderer) -> TableChart:
    return table_chart(
        "case.table",
        [(renderer.label(name), renderer.shown(name, point[name])) for name in renderer.system.terms],
        renderer,
    )
