import json
from io import BytesIO

import numpy as np
import pytest
from PIL import Image, ImageColor

from actions.replies.message import Message
from bot.channels.charts.picture import picture
from tests.running import ROOT

CHARTS = json.loads((ROOT / "tests/widget/charts.json").read_text())
GOOD, BAD = "#17745a", "#b3452f"


def pixels(chart):
    return np.asarray(Image.open(BytesIO(picture(chart))).convert("RGB"))


def bars_in(chart, colour):
    """Where each bar of that colour starts and ends, from the top down."""
    rows = [np.flatnonzero(row) for row in (pixels(chart) == ImageColor.getrgb(colour)).all(axis=2)]
    spans = [(row[0], row[-1]) if len(row) > 50 else None for row in [*rows, []]]
    ends = [at for at in range(1, len(spans)) if spans[at - 1] and not spans[at]]
    return [spans[end - 10] for end in ends]


def with_long_words(chart):
    if isinstance(chart, dict):
        return {name: one if name in ("type", "kind", "tone") else with_long_words(one) for name, one in chart.items()}
    if isinstance(chart, list):
        return list(map(with_long_words, chart))
    return f"{chart} {'W' * 32} " if isinstance(chart, str) else chart


def keeps_its_margins(image):
    edges = (image[:20], image[-20:], image[:, :20], image[:, -20:])
    return (image[100:-20] != 255).any() and all((edge == 255).all() for edge in edges)


@pytest.mark.parametrize("name", CHARTS)
def test_every_chart_of_the_widget_is_drawn(name):
    assert keeps_its_margins(pixels(CHARTS[name]))


@pytest.mark.parametrize("name", ["bars_both_ways", "changes", "rule", "small_tree", "curves", "table", "words"])
def test_long_words_are_wrapped(name):
    assert keeps_its_margins(pixels(with_long_words(CHARTS[name])))


@pytest.mark.parametrize("name", CHARTS)
def test_a_message_keeps_its_chart_as_the_widget_reads_it(name):
    sent = Message(text="", chart=CHARTS[name]).model_dump(mode="json", exclude_unset=True)
    assert sent["chart"] == CHARTS[name]


def test_bars_are_as_long_as_their_weights():
    widths = np.array([end - start for start, end in bars_in(CHARTS["bars"], BAD)])
    assert widths / widths[0] == pytest.approx([1, 0.7, 0.35], abs=0.01)


def test_bars_for_and_against_go_opposite_ways_from_one_line():
    ((start, zero),), ((also_zero, end),) = (bars_in(CHARTS["bars_both_ways"], colour) for colour in (GOOD, BAD))
    assert also_zero == pytest.approx(zero, abs=6)
    assert (zero - start) / (end - also_zero) == pytest.approx(0.5 / 0.8, abs=0.02)


def test_dollars_are_not_read_as_mathematics():
    def width(title):
        return np.flatnonzero((pixels(CHARTS["rule"] | {"title": title})[:100] != 255).any(axis=(0, 2)))[-1]

    assert width(r"$\alpha$") > width(r"\alpha")
    assert width(r"$\no{such$") > width(r"\no{such")


@pytest.mark.parametrize("change", [{"title": "贷款"}, {"conditions": ["A condition"] * 100}, {"type": "pie"}])
def test_what_would_not_be_legible_is_left_to_its_text(change):
    assert picture(CHARTS["rule"] | change) is None
