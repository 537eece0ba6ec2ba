"""One figure a format. They are made without pyplot, so nothing is shown and nothing is kept."""

from collections.abc import Callable, Sequence
from textwrap import shorten
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from explain_engine.drawing.notebook import SCALES
from explain_engine.features.values import in_words

TOWARD, AGAINST, NEUTRAL = "#b3452f", "#2d66a1", "#8591a0"
WIDTH, LINE_HEIGHT = 7.5, 0.32
MOST_BARS = 20
LONGEST_LABEL = 48


def figure_of(format: str, it: Any) -> Figure:
    drawings: dict[str, Callable[[Any], Figure]] = {
        "importance": _importance,
        "dependence": _dependence,
        "gradient": lambda it: bars([one.move for one in it.slopes], it.weights, f"Slope toward {it.outcome}"),
        "interactions": lambda it: bars(list(map(str, it.groups)), [one.strength for one in it.groups], it.measure),
        "tree": _tree,
    }
    return _text(repr(it)) if it.empty or format not in drawings else drawings[format](it)


def new_axes(lines: float) -> tuple[Figure, Axes]:
    figure = Figure((WIDTH, 1.1 + LINE_HEIGHT * lines), layout="constrained")
    axes = figure.subplots()
    axes.spines[["top", "right"]].set_visible(False)
    return figure, axes


def label(text: Any) -> str:
    """A name or a value as text: matplotlib would read what lies between two dollar signs as mathematics."""
    plain = in_words(text)
    return (plain if len(plain) <= LONGEST_LABEL else f"{plain[: LONGEST_LABEL - 1]}…").replace("$", r"\$")


def name_lines(axes: Axes, names: Sequence[Any]) -> None:
    axes.set_yticks(range(len(names)), [label(name) for name in names])
    axes.set_ylim(max(len(names), 1) - 0.4, -0.6)
    axes.tick_params(axis="y", length=0)


def bars(names: Sequence[Any], lengths: Any, title: str, errors: Any = None) -> Figure:
    names, lengths = names[:MOST_BARS], np.asarray(lengths, float)[:MOST_BARS]
    figure, axes = new_axes(len(names))
    spread = None if errors is None or not np.any(errors) else errors[:MOST_BARS]
    colours = np.where(lengths > 0, TOWARD if (lengths < 0).any() else AGAINST, AGAINST)
    drawn = axes.barh(range(len(names)), lengths, 0.65, color=colours, xerr=spread, ecolor=NEUTRAL)
    axes.bar_label(drawn, [f"{one:.3g}" for one in lengths], padding=3, fontsize=8)
    axes.axvline(0, color=NEUTRAL, linewidth=0.8)
    axes.use_sticky_edges = not (lengths < 0).any()
    axes.margins(x=0.14)
    axes.set_xlabel(title.replace("$", r"\$"))
    name_lines(axes, names)
    return figure


def _importance(it: Any) -> Figure:
    has_values = it.options.point is not None and not it.spans
    names = [f"{one.feature} = {in_words(one.value)}" if has_values else one.feature for one in it.contributions]
    toward = f" toward {it.decision}" if it.decision is not None and it.scale != "value" else ""
    return bars(names, it.weights, f"Weight{toward} ({SCALES[it.scale]})", [one.error for one in it.contributions])


def _dependence(it: Any) -> Figure:
    curves = it.curves[:9]
    across = min(3, len(curves))
    down = -(-len(curves) // across)
    figure = Figure((WIDTH + 1.2 * across, 3 * down), layout="constrained")
    grid = figure.subplots(down, across, sharey=True, squeeze=False)
    for axes, curve in zip(grid.flat, curves, strict=False):
        is_line = all(type(value) in (int, float) for value in curve.values)
        places = np.array(curve.values if is_line else range(len(curve.values)))
        for scores in curve.individuals:
            axes.plot(places, scores, color=NEUTRAL, alpha=0.25, linewidth=0.7)
        axes.plot(places, curve.scores, "-" if is_line else "o", color=AGAINST)
        if curve.own is not None:
            axes.plot(places[curve.own], curve.scores[curve.own], "o", color=TOWARD)
        if not is_line:
            names = [label(shorten(in_words(one), 20, placeholder="…")) for one in curve.values]
            axes.set_xticks(places, names, rotation=40, ha="right", fontsize=8)
        axes.set_xlabel(label(curve.feature))
        axes.spines[["top", "right"]].set_visible(False)
    for axes in grid.flat[len(curves) :]:
        axes.remove()
    figure.supylabel(label(SCALES[it.scale] + ("" if it.scale == "value" else f" of {it.outcome}")), fontsize=10)
    return figure


def _tree(it: Any) -> Figure:
    """From left to right, with a line for each leaf."""
    figure, axes = new_axes(2.2 * it.size)
    leaves: list[Any] = []

    def draw(node: Any, depth: int) -> float:
        if not hasattr(node, "condition"):
            leaves.append(node)
            text, height = f"{label(node.decision)}\n{node.share:.0%} of samples", len(leaves) - 1.0
        else:
            heights = {"yes": draw(node.yes, depth + 1), "no": draw(node.no, depth + 1)}
            text, height = f"{label(str(node.condition))}?", sum(heights.values()) / 2
            for answer, there in heights.items():
                axes.plot([depth, depth, depth + 1], [height, there, there], color=NEUTRAL, linewidth=1)
                axes.annotate(answer, (depth, there), (4, 3), textcoords="offset points", fontsize=8)
        box = {"boxstyle": "round", "facecolor": "white", "edgecolor": AGAINST}
        axes.text(depth, height, text, ha="center", va="center", fontsize=8, bbox=box)
        return height

    draw(it.root, 0)
    axes.margins(0.18)
    axes.invert_yaxis()
    axes.set_axis_off()
    axes.set_title(f"Fidelity {it.quality['fidelity']:.2f}", fontsize=10)
    return figure


def _text(text: str) -> Figure:
    """Rules and counterfactuals are statements, and read best as such."""
    lines = [line.replace("$", r"\$") for line in text.splitlines()] or [""]
    figure = Figure((max(4.0, 0.085 * max(map(len, lines))), 0.4 + 0.26 * len(lines)))
    figure.text(0.03, 0.5, "\n".join(lines), va="center", linespacing=1.6)
    return figure
