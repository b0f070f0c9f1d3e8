"""A matplotlib figure that is filled from the top down, in pixels."""

import unicodedata
from functools import lru_cache

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import PathCollection
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties, findfont, get_font
from matplotlib.path import Path
from matplotlib.textpath import TextPath, text_to_path
from matplotlib.transforms import Affine2D, Bbox, IdentityTransform, ScaledTranslation

from bot.ui.charts import theme

LEFT, RIGHT = theme.MARGIN, theme.WIDTH - theme.MARGIN
ROW = 44
_TOP = 16.0
_DPI = 72  # A point is a pixel.
_LONGEST = 80  # More characters than fit across a chart.


class Canvas:
    """It can be cleared and used again, since making axes is a third of a chart's cost. For one thread at a time."""

    def __init__(self) -> None:
        self.figure = Figure(dpi=_DPI, facecolor=theme.GROUND)
        self.height = _TOP
        self.from_top = Affine2D().scale(1, -1) + ScaledTranslation(0, 1, self.figure.transFigure)  # type: ignore[arg-type]
        self._boxes: dict[Axes, Bbox] = {}
        self._letters: list[tuple[Path, tuple[float, float], float, str]] = []
        self.words: list[str] = []

    def clear(self) -> None:
        for axes in self._boxes:
            axes.set_visible(False)
            axes.containers.clear()
            for artist in (*axes.lines, *axes.collections, *axes.patches):
                artist.remove()
        for artist in list(self.figure.artists):
            artist.remove()
        self._boxes, self._letters, self.words = {}, [], []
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
        """Say where on the canvas a plot's point falls."""
        box = self._boxes[axes]
        across, up = (axes.transScale + axes.transLimits).transform((x, y))
        return box.x0 + across * box.width, box.y0 + up * box.height

    def add(self, shape: Artist) -> None:
        shape.set_transform(self.from_top)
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
    ) -> float:
        """Write one line, with the share `align` of it left of `x` but all on the canvas, and give its width."""
        shown = text = _drawable(text)
        while text and width(shown, size, bold=bold) > room + 0.5:
            text = text[:-1].rstrip()
            shown = f"{text}…"
        taken, edge = width(shown, size, bold=bold), theme.MARGIN / 2
        x = min(max(x - align * taken, edge), theme.WIDTH - edge - taken)
        self.words.append(shown)
        self.set_text(shown, x, y + 0.36 * size, size, bold, color)
        return taken

    def set_text(self, text: str, x: float, baseline: float, size: float, bold: bool, color: str) -> None:
        for letter in text:
            outline, advance = _glyph(letter, bold)
            self._letters.append((outline, (x, baseline), size**2, color))
            x += advance * size

    def finish(self) -> Figure:
        if self._letters:
            # One collection costs a tenth of a `Text` for each label, and never reads `$x^{$` as a formula.
            outlines, places, areas, colors = zip(*self._letters, strict=True)
            style = {
                "facecolors": colors,
                "linewidths": 0,
                "snap": False,
                "zorder": 3,
                "transform": IdentityTransform(),
            }
            self.figure.add_artist(
                PathCollection(outlines, areas, offsets=places, offset_transform=self.from_top, **style)
            )
        self.figure.set_size_inches(theme.WIDTH / _DPI, round(self.height) / _DPI)
        for axes, box in self._boxes.items():
            axes.set_position(box.transformed(self.from_top - self.figure.transFigure))
        return self.figure


def width(text: str, size: float = theme.TEXT_SIZE, *, bold: bool = False) -> float:
    return sum(_glyph(letter, bold)[1] for letter in _drawable(text)) * size


@lru_cache(maxsize=1024)
def _glyph(letter: str, bold: bool) -> tuple[Path, float]:
    """Give a letter's outline and width at size 1. It is measured between two bars, so that a space has one too."""
    font, measure = _font(bold), text_to_path.get_text_width_height_descent
    advance = measure(f"|{letter}|", font, False)[0] - measure("||", font, False)[0]
    if letter.isspace():
        return Path(np.empty((0, 2))), float(advance)
    outline = TextPath((0, 0), letter, prop=font)
    return Path(outline.vertices, outline.codes), float(advance)


def _font(bold: bool) -> FontProperties:
    return FontProperties(family=["DejaVu Sans"], weight="bold" if bold else "normal", size=1)


@lru_cache(maxsize=1024)
def _drawable(text: str) -> str:
    """Make any text one line, with a box for each character that the font lacks."""
    line = " ".join(unicodedata.normalize("NFC", text).split())[:_LONGEST]
    return "".join(letter if _is_in_font(letter) else "□" for letter in line if letter.isprintable())


@lru_cache(maxsize=1024)
def _is_in_font(letter: str) -> bool:
    return all(get_font(findfont(_font(bold))).get_char_index(ord(letter)) for bold in (False, True))
