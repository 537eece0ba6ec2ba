"""Messages in a terminal. Whatever came from a table or a description is printed as text, and never as markup."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from pydantic import ValidationError
from rich.console import Console, RenderableType
from rich.padding import Padding
from rich.table import Column, Table
from rich.text import Text

BAR_WIDTH = 20
COLOURS = {"good": "green", "bad": "red", "neutral": "blue"}
CONTROL_CHARACTERS = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]")


def show(console: Console, messages: Iterable[Mapping[str, Any]]) -> None:
    for message in messages:
        console.print(plain(message["text"]), "", sep="\n")
        # A rule's conditions are all in the text already.
        if (chart := message["chart"]) and chart["type"] != "rule":
            console.print(Padding(plain(chart["title"], "bold"), (0, 2), expand=False))
            console.print(Padding(_drawn(chart), (0, 2, 1, 2), expand=False))


def show_buttons(console: Console, labels: Sequence[str]) -> None:
    """Lettered, since a number may be an answer."""
    for letter, label in zip(letters(len(labels)), labels, strict=False):
        console.print(plain(f"  /{letter}  {label}", "dim"))


def print_table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    table = Table(*(Column(heading, overflow="fold") for heading in headings), box=None, pad_edge=False)
    for row in rows:
        table.add_row(*map(plain, row))
    Console().print(table)


def letters(count: int) -> str:
    return "abcdefghijklmnopqrstuvwxyz"[:count]


def plain(text: str, style: str = "") -> Text:
    return Text(CONTROL_CHARACTERS.sub(" ", text), style)


def _drawn(sent: Mapping[str, Any]) -> RenderableType:
    from actions.replies.charts import BarsChart, TableChart, read_chart  # most commands draw none

    try:
        chart = read_chart(sent)
    except ValidationError:  # a later release's server may send another type
        return plain(sent["alt"])
    table = Table.grid(padding=(0, 2))
    if isinstance(chart, BarsChart):
        for bar in chart.bars:
            side = (chart.legend.right if bar.length > 0 else chart.legend.left).lower()
            length = max(1, round(BAR_WIDTH * abs(bar.length)))
            table.add_row(plain(bar.label), plain("█" * length, COLOURS[bar.tone]), plain(bar.note or side, "dim"))
        return table
    if isinstance(chart, TableChart):
        table.add_row(*(plain(heading, "underline") for heading in chart.columns))
        for row in chart.rows:
            table.add_row(*map(plain, row))
        return table
    return plain(chart.alt)
