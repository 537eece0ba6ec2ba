"""Charts of how much each thing weighed: as bars, or as highlights in a text."""

import re
from collections.abc import Iterator, Sequence

from matplotlib.colors import to_hex

from actions.replies.charts import Bar, BarsChart, Legend, TextPiece, WordsChart
from bot.channels.charts.canvas import INK, LEFT, MUTED, PLAIN, RIGHT, SMALL, WASH, Canvas, TextStyle, Tone

INDENT = LEFT + 20
VALUE = TextStyle(colour=MUTED)
WORD_LEADING = 23


def draw_bars(canvas: Canvas, chart: BarsChart) -> None:
    bars = chart.bars
    lengths = [0, *(bar.length for bar in bars)]
    unit = (RIGHT - INDENT) / max(1, max(lengths) - min(lengths))
    # Zero sits where both sides just fit, so bars that all point one way get the whole width.
    zero = INDENT + (min(lengths) and (RIGHT - INDENT) * min(lengths) / (min(lengths) - max(lengths)))
    for tone, text in _legend(chart.legend, bars):
        canvas.put(tone.mark, LEFT, canvas.y + 4, TextStyle(SMALL.size, tone.colour, bold=True))
        canvas.y = canvas.write(text, INDENT, RIGHT, canvas.y + 4, SMALL)
    for bar in bars:
        tone, top = Tone.named(bar.tone), canvas.y + 12
        canvas.put(tone.mark, LEFT, top, TextStyle(colour=tone.colour, bold=True))
        below = canvas.write(bar.label, INDENT, RIGHT, top)
        fits_one_line = canvas.width(" ".join(f"{bar.label} ··· {bar.value}".split())) <= RIGHT - INDENT
        top = max(below, canvas.write(bar.value, INDENT, RIGHT, top if fits_one_line else below, VALUE, "right")) + 4
        start, end = sorted((zero, zero + unit * bar.length))
        canvas.box(INDENT, top, RIGHT, top + 10, WASH)
        canvas.box(start, top, max(end, start + 2), top + 10, tone.colour)
        if min(lengths) < 0 < max(lengths):
            canvas.line([(zero, top - 3), (zero, top + 13)], INK)
        canvas.y = canvas.write(bar.note, INDENT, RIGHT, top + 13, SMALL)


def draw_words(canvas: Canvas, chart: WordsChart) -> None:
    x, top, space = float(LEFT), canvas.y + 10, canvas.width("n n") - canvas.width("nn")
    for piece in chart.words:
        for run in re.findall(r"\s+|\S+", piece.text):
            if run.isspace():
                x += space
            for word in canvas.lines(run, RIGHT - LEFT):
                width = canvas.width(word)
                if x + width > RIGHT:
                    x, top = LEFT, top + WORD_LEADING
                canvas.put(word, x, top)
                if piece.length:
                    _highlight(canvas, x, top, width, Tone.named(piece.tone), abs(piece.length))
                x += width
    canvas.y = top + WORD_LEADING
    for tone, text in _legend(chart.legend, chart.words):
        _highlight(canvas, LEFT + 2, canvas.y + 8, 14, tone, 0.5)
        canvas.y = canvas.write(text, LEFT + 26, RIGHT, canvas.y + 9, SMALL)


def _highlight(canvas: Canvas, left: float, top: float, width: float, tone: Tone, strength: float) -> None:
    """Highlight a word. It is underlined twice if it is favourable, so that colour is not the only sign."""
    fill, bottom = to_hex((tone.colour, 0.1 + 0.3 * min(1, strength)), keep_alpha=True), top + PLAIN.leading
    canvas.box(left - 1.5, top, left + width + 1.5, bottom, fill)
    for below in (0, 2.5) if tone == Tone.named("good") else (0,):
        canvas.line([(left, bottom + below), (left + width, bottom + below)], tone.colour)


def _legend(legend: Legend, items: Sequence[Bar | TextPiece]) -> Iterator[tuple[Tone, str]]:
    """Yield the entries that are in use, each with the tone of the items on its side of zero."""
    for text, sign in ((legend.right, 1), (legend.left, -1)):
        item = next((item for item in items if sign * item.length > 0), None)
        if item and text:
            yield Tone.named(item.tone), text
