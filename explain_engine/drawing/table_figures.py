"""The views of a table's Shapley values, and of its counterfactuals."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.cm import ScalarMappable
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure

from explain_engine.drawing.figures import AGAINST, NEUTRAL, TOWARD, bars, label, name_lines, new_axes
from explain_engine.drawing.notebook import SCALES
from explain_engine.features.values import in_words, native

MOST_DOTS = 2000
MOST_LEVELS = 20
SWARM_BINS = 60
LOW_TO_HIGH = LinearSegmentedColormap.from_list("values", [AGAINST, "#a98bb5", TOWARD]).with_extremes(bad=NEUTRAL)


def table_figure(table: Any, kind: str, feature: Any, row: Any, most: int) -> Figure:
    sizes = table.weights.abs().mean().sort_values(ascending=False, kind="stable")
    title = f"Weight{'' if table.target is None else f' toward {table.target}'} ({SCALES[table.scale]})"
    if kind == "bars":
        return bars(list(sizes.index[:most]), sizes.iloc[:most], f"Mean absolute weight ({SCALES[table.scale]})")
    if kind == "waterfall":
        at = 0 if row is None else table.weights.index.get_indexer_for([row])[0]
        return _waterfall(table.weights.iloc[at], table.values.astype(object).iloc[at], table.base, most, title)
    dots = np.linspace(0, len(table.weights) - 1, min(MOST_DOTS, len(table.weights))).astype(int)
    weights, values = table.weights.iloc[dots], table.values.iloc[dots]
    if kind == "beeswarm":
        return _beeswarm(weights[sizes.index[:most]], values, title)
    name = sizes.index[0] if feature is None else feature
    return _dependence(values[name], weights[name], title)


def advice_figure(shares: pd.Series) -> Figure:
    return bars(list(shares.index), shares, "Share of rows whose best option changes it")


def _beeswarm(weights: pd.DataFrame, values: pd.DataFrame, title: str) -> Figure:
    figure, axes = new_axes(1.3 * weights.shape[1])
    for line, (name, own) in enumerate(weights.items()):
        ranks = values[name].rank(pct=True) if _has_order(values[name]) else np.full(len(own), np.nan)
        colours = LOW_TO_HIGH(np.asarray(ranks, float))
        axes.scatter(own, line + _piled(own.to_numpy()), s=7, c=colours, linewidths=0)
    axes.axvline(0, color=NEUTRAL, linewidth=0.8)
    axes.set_xlabel(label(title))
    name_lines(axes, list(weights.columns))
    key = figure.colorbar(ScalarMappable(cmap=LOW_TO_HIGH), ax=axes, aspect=40, label="Value (grey: none, or no order)")
    key.set_ticks([0, 1], labels=["low", "high"])
    return figure


def _piled(places: np.ndarray) -> np.ndarray:
    """Offsets that pile up the dots which would cover each other, to either side in turn."""
    bins = pd.Series(np.round(SWARM_BINS * (places - places.min()) / (np.ptp(places) or 1)))
    turns = bins.groupby(bins).cumcount().to_numpy()
    return np.asarray((turns + 1) // 2 * (-1.0) ** turns * 0.4 / max(turns.max() / 2, 8))


def _dependence(values: pd.Series, weights: pd.Series, title: str) -> Figure:
    figure, axes = new_axes(10)
    if _has_order(values):
        axes.scatter(values, weights, s=9, color=AGAINST, alpha=0.6, linewidths=0)
        if values.hasnans:
            blank = weights[values.isna().to_numpy()]
            axes.scatter(
                [0.01] * len(blank),
                blank,
                marker="_",
                color=NEUTRAL,
                transform=axes.get_yaxis_transform(),
                label="missing",
            )
            axes.legend(frameon=False)
    else:
        named = values.astype(object).map(lambda one: in_words(native(one)))
        levels = named.value_counts().index[:MOST_LEVELS]
        for place, level in enumerate(levels):
            own = weights.to_numpy()[(named == level).to_numpy()]
            axes.scatter(place + _piled(own), own, s=9, color=AGAINST, alpha=0.6, linewidths=0)
        axes.set_xticks(range(len(levels)), [label(one) for one in levels], rotation=30, ha="right")
    axes.axhline(0, color=NEUTRAL, linewidth=0.8)
    axes.set(xlabel=label(values.name), ylabel=label(title))
    return figure


def _waterfall(weights: pd.Series, values: pd.Series, base: float, most: int, title: str) -> Figure:
    order = np.argsort(-weights.abs().to_numpy(), kind="stable")
    names = [f"{weights.index[at]} = {in_words(native(values.iloc[at]))}" for at in order[:most]]
    steps = weights.iloc[order[:most]].tolist()
    if len(order) > most:
        names, steps = [*names, f"{len(order) - most} others"], [*steps, weights.iloc[order[most:]].sum()]
    ends = base + np.cumsum(steps[::-1])[::-1]
    figure, axes = new_axes(len(names) + 1)
    drawn = axes.barh(
        range(len(names)), steps, 0.65, ends - steps, color=np.where(np.array(steps) > 0, TOWARD, AGAINST)
    )
    axes.bar_label(drawn, [f"{step:+.3g}" for step in steps], padding=3, fontsize=8)
    for place in (base, ends[0]):
        axes.axvline(place, color=NEUTRAL, linewidth=0.8, linestyle=":")
    axes.use_sticky_edges = False
    axes.margins(x=0.14)
    axes.set_title(f"From the base of {base:.3g} to this row's {ends[0]:.3g}", fontsize=10)
    axes.set_xlabel(label(title))
    name_lines(axes, names)
    return figure


def _has_order(values: pd.Series) -> bool:
    return values.dtype.kind in "biufM"
