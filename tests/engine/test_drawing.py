from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest

from explain_engine import Explainer

METHODS = (
    "trepan beta goldeneye vin partial_dependence ice qii anchors lime shapley lemna local_gradient counterfactuals"
)
NAME, LEVEL, LABEL = "<b>a & b</b>", '"><script>', "<script>no"


def parsed(explanation):
    return ElementTree.fromstring(explanation._repr_html_())


@pytest.mark.parametrize("method", METHODS.split())
def test_every_method_draws_itself_with_the_users_words_as_text(method):
    data = pd.DataFrame({NAME: [LEVEL, "plain"] * 100, "size": range(200)})
    explainer = Explainer(lambda frame: np.where(frame[NAME] == LEVEL, LABEL, "yes"), data)
    drawing = parsed(explainer.run(method, {NAME: LEVEL, "size": 7}))
    assert NAME in "".join(drawing.itertext())
    assert drawing.find(".//script") is None


def test_bars_are_as_long_as_their_weights(linear, people, refused):
    told = Explainer(linear, people).run("contrast", refused, other=refused | {"income": 60, "debt": 20})
    widths = [float(bar.get("style").split("width: ")[1].split("px")[0]) for bar in parsed(told).iterfind(".//td/div")]
    assert widths[0] / widths[1] == pytest.approx((0.005 * 40) / (0.004 * 25))


def test_a_text_is_drawn_whole_with_its_words_marked():
    text = "a <i>prize</i>\n& a prize"
    told = Explainer(lambda texts: ["&" in one for one in texts], ["&", "b"]).run("shapley", text, max_size=3)
    spans = parsed(told).findall("p[2]/span")
    assert "".join(span.text for span in spans) == text
    assert [span.text for span in spans if span.get("style")] == ["&"]
