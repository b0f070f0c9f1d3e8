"""Turn a laid-out chart into a PNG with matplotlib's Agg renderer."""

# matplotlib leaves this renderer unannotated.
# mypy: allow-untyped-calls

from functools import lru_cache
from io import BytesIO

from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.colors import to_rgba
from matplotlib.path import Path
from matplotlib.transforms import Affine2D
from PIL import Image

from bot.cards.charts import theme
from bot.cards.charts.layout import lay_out
from bot.cards.charts.lettering import Lettering
from bot.cards.charts.scene import Shape
from bot.cards.charts.spec import Chart

DPI = 72  # A point is a pixel.


class Canvas:
    """Keeps its pixel buffers and set text between charts. For one thread at a time."""

    def __init__(self) -> None:
        self.lettering = Lettering()
        self._renderer = lru_cache(maxsize=4)(lambda height: RendererAgg(theme.WIDTH, height, DPI))

    def png(self, chart: Chart) -> bytes:
        """Draw a chart."""
        scene = lay_out(chart, self.lettering)
        size = (theme.WIDTH, scene.height)
        renderer = self._renderer(scene.height)
        renderer.clear()
        downward = Affine2D().scale(1, -1).translate(0, scene.height)
        for shape in scene.shapes:
            _draw(renderer, shape, downward)
        shapes = Image.frombuffer("RGBA", size, renderer.buffer_rgba(), "raw", "RGBA", 0, 1)
        image = Image.new("RGB", size, theme.GROUND)
        image.paste(shapes, mask=shapes)
        for words in scene.words:
            mask, ascent = self.lettering.stamp(words.text, words.size, words.bold)
            image.paste(words.colour, (words.left, words.baseline - ascent), mask)
        file = BytesIO()
        # A palette makes the file a third of the size, and quicker to write.
        image.quantize(method=Image.Quantize.FASTOCTREE).save(file, "png", compress_level=1)
        return file.getvalue()


def _draw(renderer: RendererAgg, shape: Shape, transform: Affine2D) -> None:
    colour = to_rgba(shape.colour, shape.opacity)
    pen = renderer.new_gc()
    pen.set_foreground(colour)
    pen.set_linewidth(shape.width)
    pen.set_capstyle("round")
    pen.set_dashes(0, shape.dashes)
    renderer.draw_path(pen, Path(shape.points), transform, None if shape.width else colour)
