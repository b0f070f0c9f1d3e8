"""Set text in matplotlib's own DejaVu font. Text is never parsed, so `$x^{$` is only characters."""

import unicodedata
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import matplotlib as mpl
import numpy as np
from matplotlib.ft2font import FT2Font, LoadFlags
from numpy.typing import NDArray

LONGEST = 80  # More characters than fit across a chart.
MISSING = "□"
SUBPIXELS = 64


class Stamp(NamedTuple):
    """Set text: its coverage, and how far that reaches above the baseline."""

    mask: NDArray[np.uint8]
    ascent: int


def font_path(*, bold: bool) -> Path:
    """Locate the font that ships with matplotlib."""
    name = "DejaVuSans-Bold.ttf" if bold else "DejaVuSans.ttf"
    return Path(mpl.get_data_path(), "fonts", "ttf", name)


class Lettering:
    """Measures and sets text, remembering recent strings. For one thread at a time."""

    def __init__(self) -> None:
        self._fonts = {bold: FT2Font(str(font_path(bold=bold))) for bold in (False, True)}
        self.stamp = lru_cache(maxsize=512)(self._stamp)

    def width(self, text: str, size: int, *, bold: bool = False) -> int:
        """Measure text that has been through `fit`."""
        return self.stamp(text, size, bold).mask.shape[1] if text else 0

    def fit(self, text: str, size: int, room: float, *, bold: bool = False) -> str:
        """Make any text into one line of drawable characters, cut short if wider than `room`."""
        whole = shown = self._drawable(text, bold=bold)
        kept = len(whole)
        while kept and (width := self.width(shown, size, bold=bold)) > room:
            kept = max(0, min(kept - 1, int(kept * room / width)))
            shown = whole[:kept].rstrip() + "…"
        return shown

    def _drawable(self, text: str, *, bold: bool) -> str:
        line = " ".join(unicodedata.normalize("NFC", text).split())[:LONGEST]
        font = self._fonts[bold]
        return "".join(
            letter if font.get_char_index(ord(letter)) else MISSING for letter in line if letter.isprintable()
        )

    def _stamp(self, text: str, size: int, bold: bool) -> Stamp:
        font = self._fonts[bold]
        font.set_size(size, 72)
        font.set_text(text, 0.0, flags=LoadFlags.NO_HINTING)
        font.draw_glyphs_to_bitmap(antialiased=True)
        ascent = (font.get_width_height()[1] - font.get_descent()) / SUBPIXELS
        return Stamp(font.get_image().copy(), round(ascent) + 1)
