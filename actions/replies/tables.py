"""Small tables."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from actions.replies.templates import capital
from actions.replies.voice import Voice


def table_chart(key: str, rows: Iterable[Sequence[str]], voice: Voice, **values: Any) -> dict[str, Any]:
    """The template `key` gives the title and then each column's heading, a line each."""
    title, *columns = voice.text(key, **values).splitlines()
    cells = [[capital(first), *rest] for first, *rest in rows]
    alt = voice.text("phrases.table", columns=columns, rows=cells)
    return {"type": "table", "title": title, "columns": columns, "rows": cells, "alt": alt}


def details_chart(point: Mapping[str, Any], voice: Voice) -> dict[str, Any]:
    return table_chart(
        "case.table", [(voice.label(name), voice.shown(name, point[name])) for name in voice.system.terms], voice
    )
