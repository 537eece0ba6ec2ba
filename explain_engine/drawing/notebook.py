"""One template a format. Everything that they are given is escaped, since names and texts are the user's."""

from collections.abc import Sequence
from functools import cache

from jinja2 import Environment, PackageLoader, StrictUndefined

from explain_engine.drawing.plot import Plot
from explain_engine.features.values import in_words

SCALES = {
    "probability": "probability",
    "score": "the model's score",
    "decision": "share of decisions",
    "value": "the model's output",
}


def draw(format: str, explanation: object) -> str:
    return _templates().get_template(f"{format}.html").render(it=explanation)


def _largest(weights: Sequence[float]) -> float:
    return max(map(abs, weights), default=0) or 1


@cache
def _templates() -> Environment:
    environment = Environment(
        loader=PackageLoader("explain_engine.drawing"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"shown": in_words, "largest": _largest, "scale": SCALES.get}
    environment.globals["Plot"] = Plot
    return environment
