"""A sheet as wide as a phone that grows downward. Places are in points, from its top left corner."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from io import BytesIO
from typing import Literal

from matplotlib.artist import Artist
from matplotlib.backend_bases import RendererBase
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties, findfont, get_font
from matplotlib.lines import Line2D
from matplotlib.patches import Circle, FancyBboxPatch
from matplotlib.text import Text
from matplotlib.transforms import Affine2D

from bot.channels.parts import beginning

WIDTH, MARGIN = 400, 18
LEFT, RIGHT = MARGIN, WIDTH - MARGIN
TALLEST = 1600
"""Platforms shrink a taller image until it cannot be read."""
PIXELS_A_POINT = 2.5

INK, MUTED, LINE, WASH, WHITE = "#18222e", "#55616f", "#c9d0d9", "#f2f4f7", "#ffffff"
BRAND, BRAND_TINT = "#16406b", "#e4ecf5"


class Undrawable(Exception):
    """A chart is too tall, or has a character that the font lacks."""


@dataclass(frozen=True)
class TextStyle:
    size: float = 13
    colour: str = INK
    bold: bool = False

    @property
    def leading(self) -> float:
        return 1.35 * self.size

    @property
    def font(self) -> FontProperties:
        # The one that comes with matplotlib, so that every machine draws the same.
        return FontProperties(family="DejaVu Sans", size=self.size, weight="bold" if self.bold else "normal")


PLAIN, STRONG, SMALL = TextStyle(), TextStyle(bold=True), TextStyle(11.5, MUTED)


@dataclass(frozen=True)
class Tone:
    """How good or bad news looks: a colour, and a mark for those who cannot tell the colours apart."""

    mark: str
    colour: str
    tint: str

    @staticmethod
    def named(name: str) -> "Tone":
        known = {"good": Tone("✓", "#17745a", "#e9f5f0"), "bad": Tone("✗", "#b3452f", "#fcefeb")}
        return known.get(name, Tone("–", MUTED, WASH))


class Canvas:
    def __init__(self, words: Mapping[str, str]) -> None:
        self.words = words
        """Those that a chart does not bring along, in the person's language."""
        self.y: float = MARGIN
        """Where the next thing goes."""
        self._artists: list[Artist] = []
        self._figure = Figure(dpi=72 * PIXELS_A_POINT)
        self._text_renderer: RendererBase = RendererAgg(1, 1, self._figure.dpi)  # type: ignore[no-untyped-call]

    def width(self, text: str, style: TextStyle = PLAIN) -> float:
        font = get_font(findfont(style.font))
        if not all(font.get_char_index(ord(character)) for character in text):
            raise Undrawable
        return self._text_renderer.get_text_width_height_descent(text, style.font, ismath=False)[0] / PIXELS_A_POINT

    def lines(self, text: str, room: float, style: TextStyle = PLAIN) -> list[str]:
        def fits(line: str) -> bool:
            return self.width(line, style) <= room

        lines, rest = [], " ".join(text.split())
        while rest:
            # No glyph is narrower than a fifth of its size, which bounds what has to be measured.
            most = rest[: int(5 * room / style.size) + 1]
            line = most if fits(most) else beginning(most, fits)
            if line != rest and " " in rest[: len(line) + 1]:
                line = rest[: rest.rindex(" ", 0, len(line) + 1)]
            lines.append(line)
            rest = rest[len(line) :].lstrip()
        return lines

    def write(
        self,
        text: str,
        left: float,
        right: float,
        top: float,
        style: TextStyle = PLAIN,
        side: Literal["left", "right"] = "left",
    ) -> float:
        """Write a text, wrapped between the two edges, and give the place below it."""
        for line in self.lines(text, right - left, style):
            self.put(line, left if side == "left" else right - self.width(line, style), top, style)
            top += style.leading
        return top

    def put(self, line: str, left: float, top: float, style: TextStyle = PLAIN) -> None:
        if top > TALLEST:
            raise Undrawable
        self._artists.append(
            Text(
                left,
                top + style.size,
                line,
                color=style.colour,
                fontproperties=style.font,
                parse_math=False,
                usetex=False,
            )
        )

    def box(self, left: float, top: float, right: float, bottom: float, fill: str, edge: str = "none") -> None:
        rounding = f"round,pad=0,rounding_size={min(5, (right - left) / 2, (bottom - top) / 4)}"
        self._artists.append(FancyBboxPatch((left, top), right - left, bottom - top, rounding, fc=fill, ec=edge))

    def line(self, points: Sequence[tuple[float, float]], colour: str = LINE, thickness: float = 1) -> None:
        """Draw a line through the points. Where two run together, the thicker is on top."""
        across, down = zip(*points, strict=True)
        self._artists.append(Line2D(across, down, linewidth=thickness, color=colour, zorder=2 + thickness / 10))

    def dot(self, x: float, y: float, radius: float, colour: str) -> None:
        self._artists.append(Circle((x, y), radius, fc=colour, ec=WHITE, zorder=2.5))

    def png(self) -> bytes:
        height, out = self.y + MARGIN, BytesIO()
        self._figure.set_size_inches(WIDTH / 72, height / 72)
        downward = Affine2D().scale(PIXELS_A_POINT, -PIXELS_A_POINT).translate(0, height * PIXELS_A_POINT)
        for artist in self._artists:
            artist.set_transform(downward)
            self._figure.add_artist(artist)
        self._figure.savefig(out, format="png", dpi="figure")
        return out.getvalue()
