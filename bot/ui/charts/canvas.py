"""Turn a laid-out chart into a PNG with matplotlib's Agg renderer."""

# matplotlib leaves this renderer unannotated.
# mypy: allow-untyped-calls

import zlib
from functools import cache, lru_cache
from io import BytesIO

import numpy as np
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.colors import to_rgba
from matplotlib.path import Path
from matplotlib.transforms import Affine2D
from numpy.typing import NDArray
from PIL import Image, ImageColor

from bot.ui.charts import theme
from bot.ui.charts.layout import lay_out
from bot.ui.charts.lettering import Lettering
from bot.ui.charts.scene import Shape
from bot.ui.charts.spec import Chart

DPI = 72  # A point is a pixel.
_SAMPLE_EVERY = 17  # Pixels. It shares no factor with the width.


class Canvas:
    """Keeps its pixel buffers and set text between charts. For one thread at a time."""

    def __init__(self) -> None:
        self.lettering = Lettering()
        self._renderer = lru_cache(maxsize=4)(lambda height: RendererAgg(theme.WIDTH, height, DPI))

    def png(self, chart: Chart) -> bytes:
        """Draw a chart."""
        scene = lay_out(chart, self.lettering)
        renderer = self._renderer(scene.height)
        pixels = np.asarray(renderer.buffer_rgba()).view(np.uint32)[..., 0]
        pixels[:] = _ink(theme.GROUND)
        downward = Affine2D().scale(1, -1).translate(0, scene.height)
        for shape in scene.shapes:
            _draw(renderer, shape, downward)
        pen = renderer.new_gc()
        for words in scene.words:
            mask, ascent = self.lettering.stamp(words.text, words.size, words.bold)
            inked = np.full(mask.shape, _ink(words.colour))[..., None].view(np.uint8)
            inked[..., 3] = mask[::-1]  # Agg takes the bottom row first.
            renderer.draw_image(pen, words.left, scene.height - words.baseline + ascent - len(mask), inked)
        file = BytesIO()
        _with_palette(pixels).save(file, "png", compress_level=1, compress_type=zlib.Z_RLE)
        return file.getvalue()


@cache
def _ink(colour: str) -> NDArray[np.uint32]:
    """Return an opaque colour as one pixel."""
    return np.frombuffer(bytes([*ImageColor.getrgb(colour), 255]), np.uint32)


def _with_palette(pixels: NDArray[np.uint32]) -> Image.Image:
    """A palette makes the file a third of the size. A chart is mostly flat, so each run of one colour is read once."""
    flat = pixels.ravel()
    ends = np.append(np.flatnonzero(flat[1:] != flat[:-1]), len(flat) - 1)
    # The even sample makes a large area count for its size, or the edges around it would decide its colour.
    sample = np.concatenate([flat[ends], flat[::_SAMPLE_EVERY]])
    runs = Image.frombytes("RGB", (len(sample), 1), sample.tobytes(), "raw", "RGBX")
    runs = runs.quantize(method=Image.Quantize.FASTOCTREE)
    image = Image.fromarray(np.asarray(runs)[0, : len(ends)].repeat(np.diff(ends, prepend=-1)).reshape(pixels.shape))
    image.putpalette(runs.getpalette() or ())
    return image


def _draw(renderer: RendererAgg, shape: Shape, transform: Affine2D) -> None:
    colour = to_rgba(shape.colour, shape.opacity)
    pen = renderer.new_gc()
    pen.set_foreground(colour)
    pen.set_linewidth(shape.width)
    pen.set_capstyle("round")
    pen.set_dashes(0, shape.dashes)
    renderer.draw_path(pen, Path(shape.points), transform, None if shape.width else colour)
