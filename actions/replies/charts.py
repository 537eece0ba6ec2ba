"""The charts that a message can have. They are stored and sent as JSON, so fields may be added but not changed.

Each has a `title`, and an `alt` that says the same in text.
"""

from typing import Annotated, Literal

from pydantic import BaseModel, Field, TypeAdapter

ToneName = Literal["good", "bad", "neutral"]


class Legend(BaseModel, frozen=True):
    """What a length above zero means, and one below."""

    right: str
    left: str


class Bar(BaseModel, frozen=True):
    label: str
    value: str
    length: float
    """From -1 to 1."""
    tone: ToneName
    note: str
    amount: float | None = None
    """The number in `note`, for a spreadsheet. A share is from 0 to 1."""


class BarsChart(BaseModel, frozen=True):
    type: Literal["bars"] = "bars"
    title: str
    legend: Legend
    bars: list[Bar]
    alt: str


class TextPiece(BaseModel, frozen=True):
    text: str
    length: float
    """Its weight, from -1 to 1. At 0 it is not highlighted."""
    tone: ToneName


class WordsChart(BaseModel, frozen=True):
    title: str
    legend: Legend
    alt: str
    type: Literal["words"] = "words"
    words: list[TextPiece]


class ChangedValue(BaseModel, frozen=True):
    label: str
    now: str
    needed: str


class ChangeOption(BaseModel, frozen=True):
    title: str
    changes: list[ChangedValue]


class ChangesChart(BaseModel, frozen=True):
    type: Literal["changes"] = "changes"
    title: str
    caption: str = "Needed"
    """What the new values are called."""
    options: list[ChangeOption]
    alt: str


class RuleChart(BaseModel, frozen=True):
    type: Literal["rule"] = "rule"
    title: str
    conditions: list[str]
    outcome: str
    tone: ToneName
    alt: str


class TreeLeaf(BaseModel, frozen=True):
    outcome: str
    tone: ToneName
    note: str
    on_path: bool
    """Whether the person's case ends here."""


class TreeQuestion(BaseModel, frozen=True):
    question: str
    yes: "TreeQuestion | TreeLeaf"
    no: "TreeQuestion | TreeLeaf"
    on_path: bool


class TreeChart(BaseModel, frozen=True):
    type: Literal["tree"] = "tree"
    title: str
    root: TreeQuestion | TreeLeaf
    alt: str


class Axis(BaseModel, frozen=True):
    title: str
    low: str
    high: str


class CurvePoint(BaseModel, frozen=True):
    x: int | float
    label: str
    y: float
    """From 0 at the axis's low end to 1 at its high end."""


class FeatureCurve(BaseModel, frozen=True):
    label: str
    kind: Literal["line", "levels"]
    points: list[CurvePoint]
    here: int | None
    """The position of the person's own point."""


class CurvesChart(BaseModel, frozen=True):
    type: Literal["curves"] = "curves"
    title: str
    axis: Axis
    curves: list[FeatureCurve]
    alt: str


class TableChart(BaseModel, frozen=True):
    type: Literal["table"] = "table"
    title: str
    columns: list[str]
    rows: list[list[str]]
    alt: str
    values: list[list[str | int | float | None]] | None = None
    """The same cells for a spreadsheet: each number as a number, and a share as one from 0 to 1."""


Chart = Annotated[
    BarsChart | WordsChart | ChangesChart | RuleChart | TreeChart | CurvesChart | TableChart,
    Field(discriminator="type"),
]


def read_chart(sent: object) -> Chart:
    """Read a chart from its JSON form. Raises `ValidationError` if it is of no known type or shape."""
    return TypeAdapter(Chart).validate_python(sent)
