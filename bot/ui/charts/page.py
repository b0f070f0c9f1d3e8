"""A matplotlib figure that is filled from the top down, in pixels."""

import unicodedata
from functools import lru_cache
from typing import Any

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties, findfont, get_font
from matplotlib.textpath import text_to_path
from matplotlib.transforms import Affine2D, Bbox, ScaledTranslation

from bot.ui.charts import theme

LEFT, RIGHT = theme.MARGIN, theme.WIDTH - theme.MARGIN
ROW = 44
_TOP = 16.0
_DPI = 72  # A point is a pixel.
_LONGEST = 80  # More characters than fit across a chart.


class Page:
    """It can be cleared and used again, since making axes is a third of a chart's cost. For one thread at a time."""

    def __init__(self) -> None:
        self.figure = Figure(dpi=_DPI, facecolor=theme.GROUND)
        self.height = _TOP
        self._from_top = Affine2D().scale(1, -1) + ScaledTranslation(0, 1, self.figure.transFigure)
        self._boxes: dict[Axes, Bbox] = {}

    def clear(self) -> None:
        for axes in self._boxes:
            axes.set_visible(False)
            axes.containers.clear()
            for artist in (*axes.lines, *axes.collections, *axes.patches):
                artist.remove()
        for artist in (*self.figure.artists, *self.figure.texts):
            artist.remove()
        self._boxes.clear()
        self.height = _TOP

    def row(self) -> float:
        """Take the next row, and give its middle."""
        self.height += ROW
        return self.height - ROW / 2

    def plot(self, height: float, left: float = LEFT, right: float = RIGHT, scale: str = "linear") -> Axes:
        """Take room for a plot. Its scales are labeled with plain text, since tick objects would double its cost."""
        unused = [axes for axes in self.figure.axes if axes not in self._boxes and axes.get_yscale() == scale]
        axes = unused[0] if unused else self.figure.add_axes((0, 0, 1, 1), yscale=scale)
        axes.set_axis_off()
        axes.set_visible(True)
        self.height += height + 14
        self._boxes[axes] = Bbox.from_extents(left, self.height, right, self.height - height)
        return axes

    def place(self, axes: Axes, x: float, y: float) -> tuple[float, float]:
        """Say where on the page a plot's point falls."""
        box = self._boxes[axes]
        across, up = (axes.transScale + axes.transLimits).transform((x, y))
        return box.x0 + across * box.width, box.y0 + up * box.height

    def add(self, shape: Artist) -> None:
        shape.set_transform(self._from_top)
        self.figure.add_artist(shape)

    def write(
        self,
        text: str,
        x: float,
        y: float,
        color: str = theme.MUTED,
        *,
        align: float = 0,
        size: float = theme.TEXT_SIZE,
        bold: bool = False,
        room: float = RIGHT - LEFT,
        **more: Any,
    ) -> float:
        """Write one line, with the share `align` of it left of `x` but all on the page, and give its width."""
        shown = text = _drawable(text)
        while text and width(shown, size, bold=bold) > room + 0.5:
            text = text[:-1].rstrip()
            shown = f"{text}…"
        taken, edge = width(shown, size, bold=bold), theme.MARGIN / 2
        x = min(max(x - align * taken, edge), theme.WIDTH - edge - taken)
        # Without parse_math, a name such as `$x^{$` would be read as a formula.
        style = {"color": color, "font": _font(size, bold), "parse_math": False, **more}
        self.figure.text(x, y + 0.36 * size, shown, transform=self._from_top, **style)
        return taken

    def finish(self) -> Figure:
        self.figure.set_size_inches(theme.WIDTH / _DPI, round(self.height) / _DPI)
        for axes, box in self._boxes.items():
            axes.set_position(box.transformed(self._from_top - self.figure.transFigure))
        return self.figure


def width(text: str, size: float = theme.TEXT_SIZE, *, bold: bool = False) -> float:
    return sum(_advance(letter, bold) for letter in _drawable(text)) * size


@lru_cache(maxsize=1024)
def _advance(letter: str, bold: bool) -> float:
    """Measure a letter between two bars, so that a space has a width too. Kerning only ever narrows a line."""
    measure = text_to_path.get_text_width_height_descent
    return float(measure(f"|{letter}|", _font(1, bold), False)[0] - measure("||", _font(1, bold), False)[0])


@lru_cache(maxsize=64)
def _font(size: float, bold: bool) -> FontProperties:
    return FontProperties(family=["DejaVu Sans"], weight="bold" if bold else "normal", size=size)


@lru_cache(maxsize=1024)
def _drawable(text: str) -> str:
    """Make any text one line, with a box for each character that the font lacks."""
    line = " ".join(unicodedata.normalize("NFC", text).split())[:_LONGEST]
    fonts = [get_font(findfont(_font(1, bold))) for bold in (False, True)]
    known = {letter for letter in set(line) if all(font.get_char_index(ord(letter)) for font in fonts)}
    return "".join(letter if letter in known else "□" for letter in line if letter.isprintable())
