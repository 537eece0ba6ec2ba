"""Charts that are mostly words in boxes: changes, rules, trees and tables."""

from collections.abc import Sequence

from actions.replies.charts import ChangesChart, RuleChart, TableChart, TreeChart, TreeLeaf, TreeQuestion
from bot.channels.charts.canvas import (
    BRAND,
    BRAND_TINT,
    LEFT,
    LINE,
    MUTED,
    PLAIN,
    RIGHT,
    SMALL,
    STRONG,
    WASH,
    WIDTH,
    Canvas,
    TextStyle,
    Tone,
    Undrawable,
)

PADDING = 8
BRANCH = 14
NARROWEST_NODE = 130
ACCENT, ASIDE = TextStyle(colour=BRAND, bold=True), TextStyle(colour=MUTED)


def draw_changes(canvas: Canvas, chart: ChangesChart) -> None:
    for option in chart.options:
        if option.title:
            canvas.y = canvas.write(option.title, LEFT, RIGHT, canvas.y + 14, ACCENT) - 4
        for change in option.changes:
            top = canvas.write(change.label, LEFT, RIGHT, canvas.y + 8) + 4
            now = (LEFT, WIDTH / 2 - 14, WASH), [(canvas.words["now"], SMALL), (change.now, PLAIN)]
            then = (
                (WIDTH / 2 + 14, RIGHT, BRAND_TINT),
                [(chart.caption, SMALL), (change.needed, ACCENT)],
            )
            canvas.y = max(_write_padded(canvas, texts, left, right, top) for (left, right, _), texts in (now, then))
            for (left, right, fill), _ in (now, then):
                canvas.box(left, top, right, canvas.y, fill)
            canvas.put("→", WIDTH / 2 - 5.5, (top + canvas.y - ASIDE.leading) / 2, ASIDE)


def draw_rule(canvas: Canvas, chart: RuleChart) -> None:
    left, conditions = LEFT + max(42, canvas.width(canvas.words["then"], ASIDE) + PADDING), chart.conditions
    for place, condition in enumerate(conditions):
        top = canvas.y + PADDING
        canvas.put(canvas.words["and" if place else "if"], LEFT, top + PADDING, ASIDE)
        canvas.y = _write_padded(canvas, [(condition, PLAIN)], left, RIGHT, top)
        canvas.box(left, top, RIGHT, canvas.y, WASH)
    canvas.put(canvas.words["then" if conditions else "all"], LEFT, canvas.y + 2 * PADDING, ASIDE)
    _outcome(canvas, TreeLeaf(outcome=chart.outcome, tone=chart.tone, note="", on_path=False), left)


def draw_tree(canvas: Canvas, chart: TreeChart) -> None:
    """Draw a tree down the page, since a phone has no room for leaves side by side."""
    _subtree(canvas, chart.root, LEFT)


def draw_table(canvas: Canvas, chart: TableChart) -> None:
    columns = len(chart.columns)
    size = 12.5 if columns < 4 else 11
    # The first column holds the names, which are longer than the values.
    share = (RIGHT - LEFT + PADDING) / (columns + 0.4 if columns > 2 else columns)
    edges = [LEFT, *(RIGHT + PADDING - share * later for later in reversed(range(columns)))]
    canvas.y += 4
    for place, row in enumerate([chart.columns, *chart.rows]):
        style, top = TextStyle(size) if place else TextStyle(size, MUTED, bold=True), canvas.y + 6
        cells = zip(row, edges, edges[1:], strict=False)
        canvas.y = max(canvas.write(cell, left, right - PADDING, top, style) for cell, left, right in cells) + 6
        canvas.line([(LEFT, canvas.y), (RIGHT, canvas.y)], LINE if place else MUTED, 0.6)


def _subtree(canvas: Canvas, node: TreeQuestion | TreeLeaf, edge: float, answer: str = "") -> None:
    left, top, is_own = edge + 30 if answer else edge, canvas.y + PADDING, node.on_path
    if RIGHT - left < NARROWEST_NODE:
        raise Undrawable
    canvas.put(answer, edge, top + PADDING + 1, TextStyle(SMALL.size, BRAND, bold=True) if is_own else SMALL)
    if isinstance(node, TreeLeaf):
        _outcome(canvas, node, left)
        return
    fork = canvas.y = _write_padded(canvas, [(node.question, PLAIN)], left, RIGHT, top)
    canvas.box(left, top, RIGHT, fork, WASH, BRAND if is_own else "none")
    stem = left + 6 if not answer else edge + 6
    for name, child in ((canvas.words["yes"], node.yes), (canvas.words["no"], node.no)):
        level = canvas.y + 2 * PADDING + PLAIN.leading / 2
        stroke = (BRAND, 2.0) if child.on_path else (LINE, 1.0)
        canvas.line([(stem, fork), (stem, level), (stem + BRANCH - 4, level)], *stroke)
        _subtree(canvas, child, stem + BRANCH, name)


def _outcome(canvas: Canvas, leaf: TreeLeaf, left: float) -> None:
    tone, top, is_own = Tone.named(leaf.tone), canvas.y + PADDING, leaf.on_path
    texts = [
        (f"{tone.mark} {leaf.outcome}", TextStyle(STRONG.size, tone.colour, bold=True)),
        (leaf.note, SMALL),
    ]
    canvas.y = _write_padded(canvas, [*texts, (canvas.words["you"] if is_own else "", ACCENT)], left, RIGHT, top)
    canvas.box(left, top, RIGHT, canvas.y, tone.tint, BRAND if is_own else "none")


def _write_padded(
    canvas: Canvas, texts: Sequence[tuple[str, TextStyle]], left: float, right: float, top: float
) -> float:
    """Write texts one below another, and give the bottom of the box that they need."""
    top += PADDING
    for text, style in texts:
        top = canvas.write(text, left + PADDING, right - PADDING, top, style)
    return top + PADDING
