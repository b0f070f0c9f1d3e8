"""A chart laid out as shapes and words, in pixels from the top left corner."""

from dataclasses import dataclass, field
from enum import Enum
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from bot.ui.charts import theme
from bot.ui.charts.lettering import Lettering


class Align(float, Enum):
    """The share of a text's width that lies left of its anchor."""

    LEFT = 0.0
    CENTRE = 0.5
    RIGHT = 1.0


class Shape(NamedTuple):
    """A line through points or, with no width, the area inside them."""

    points: NDArray[np.float64]
    colour: str
    opacity: float = 1.0
    width: float = 0.0
    dashes: tuple[float, float] | None = None


class Words(NamedTuple):
    """Text that starts at `left` on `baseline`. Words lie over all shapes."""

    text: str
    left: int
    baseline: int
    colour: str
    size: int
    bold: bool


@dataclass
class Scene:
    """What has been laid out so far; `height` grows as panels are added."""

    lettering: Lettering
    height: int = 0
    shapes: list[Shape] = field(default_factory=list)
    words: list[Words] = field(default_factory=list)

    def line(self, x: ArrayLike, y: ArrayLike, colour: str, width: float, *, dashed: bool = False) -> None:
        """Add a line with round ends."""
        dashes = (width * 1.5, width * 2.5) if dashed else None
        self.shapes.append(Shape(np.column_stack((x, y)), colour, 1.0, width, dashes))

    def area(self, x: ArrayLike, y: ArrayLike, colour: str, opacity: float = 1.0) -> None:
        """Add a filled polygon."""
        self.shapes.append(Shape(np.column_stack((x, y)), colour, opacity))

    def dot(self, x: float, y: float, colour: str, radius: float) -> None:
        """Add a disc."""
        turn = np.linspace(0, 2 * np.pi, 24)
        self.area(x + radius * np.cos(turn), y + radius * np.sin(turn), colour)

    def measure(self, text: str, size: int = theme.TEXT_SIZE, *, bold: bool = False) -> int:
        """Give the width that `write` would take, with the whole chart for room."""
        fitted = self.lettering.fit(text, size, theme.WIDTH, bold=bold)
        return self.lettering.width(fitted, size, bold=bold)

    def write(
        self,
        text: str,
        at: tuple[float, float],
        colour: str = theme.MUTED,
        align: Align = Align.LEFT,
        *,
        size: int = theme.TEXT_SIZE,
        bold: bool = False,
        room: float = theme.WIDTH - 2 * theme.MARGIN,
    ) -> int:
        """Add a line of text, centred in height on `at` and kept on the chart; give its width."""
        text = self.lettering.fit(text, size, room, bold=bold)
        width = self.lettering.width(text, size, bold=bold)
        edge = theme.MARGIN / 2
        left = min(max(at[0] - align * width, edge), theme.WIDTH - edge - width)
        if text:
            self.words.append(Words(text, round(left), round(at[1] + 0.36 * size), colour, size, bold))
        return width
