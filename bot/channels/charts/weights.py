"""Charts of how much each thing weighed: as bars, or as highlights in a text."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from matplotlib.colors import to_hex

from bot.channels.charts.sheet import INK, LEFT, MUTED, PLAIN, RIGHT, SMALL, WASH, Pen, Sheet, Tone

INDENT = LEFT + 20
VALUE = Pen(colour=MUTED)
WORD_LEADING = 23


def draw_bars(sheet: Sheet, chart: Mapping[str, Any]) -> None:
    bars = chart["bars"]
    lengths = [0, *(bar["length"] for bar in bars)]
    unit = (RIGHT - INDENT) / max(1, max(lengths) - min(lengths))
    # Zero sits where both sides just fit, so bars that all point one way get the whole width.
    zero = INDENT + (min(lengths) and (RIGHT - INDENT) * min(lengths) / (min(lengths) - max(lengths)))
    for tone, text in _legend(chart, bars):
        sheet.put(tone.mark, LEFT, sheet.y + 4, Pen(SMALL.size, tone.colour, bold=True))
        sheet.y = sheet.write(text, INDENT, RIGHT, sheet.y + 4, SMALL)
    for bar in bars:
        tone, top = Tone.named(bar["tone"]), sheet.y + 12
        sheet.put(tone.mark, LEFT, top, Pen(colour=tone.colour, bold=True))
        below = sheet.write(bar["label"], INDENT, RIGHT, top)
        is_abreast = sheet.width(" ".join(f"{bar['label']} ··· {bar['value']}".split())) <= RIGHT - INDENT
        top = max(below, sheet.write(bar["value"], INDENT, RIGHT, top if is_abreast else below, VALUE, "right")) + 4
        start, end = sorted((zero, zero + unit * bar["length"]))
        sheet.box(INDENT, top, RIGHT, top + 10, WASH)
        sheet.box(start, top, max(end, start + 2), top + 10, tone.colour)
        if min(lengths) < 0 < max(lengths):
            sheet.line([(zero, top - 3), (zero, top + 13)], INK)
        sheet.y = sheet.write(bar.get("note") or "", INDENT, RIGHT, top + 13, SMALL)


def draw_words(sheet: Sheet, chart: Mapping[str, Any]) -> None:
    x, top, space = float(LEFT), sheet.y + 10, sheet.width("n n") - sheet.width("nn")
    for piece in chart["words"]:
        for run in re.findall(r"\s+|\S+", piece["text"]):
            x += space * run.isspace()
            for word in sheet.lines(run, RIGHT - LEFT):
                width = sheet.width(word)
                if x + width > RIGHT:
                    x, top = LEFT, top + WORD_LEADING
                sheet.put(word, x, top)
                if piece["length"]:
                    _highlight(sheet, x, top, width, Tone.named(piece["tone"]), abs(piece["length"]))
                x += width
    sheet.y = top + WORD_LEADING
    for tone, text in _legend(chart, chart["words"]):
        _highlight(sheet, LEFT + 2, sheet.y + 8, 14, tone, 0.5)
        sheet.y = sheet.write(text, LEFT + 26, RIGHT, sheet.y + 9, SMALL)


def _highlight(sheet: Sheet, left: float, top: float, width: float, tone: Tone, strength: float) -> None:
    """Underlined twice if it is favourable, so that colour is not the only sign."""
    fill, bottom = to_hex((tone.colour, 0.1 + 0.3 * min(1, strength)), keep_alpha=True), top + PLAIN.leading
    sheet.box(left - 1.5, top, left + width + 1.5, bottom, fill)
    for below in (0, 2.5) if tone == Tone.named("good") else (0,):
        sheet.line([(left, bottom + below), (left + width, bottom + below)], tone.colour)


def _legend(chart: Mapping[str, Any], items: Sequence[Mapping[str, Any]]) -> Iterator[tuple[Tone, str]]:
    """The entries that are in use, each with the tone of the items on its side of zero."""
    for side, sign in (("right", 1), ("left", -1)):
        item = next((item for item in items if sign * item["length"] > 0), None)
        if item and (text := (chart.get("legend") or {}).get(side)):
            yield Tone.named(item["tone"]), text
