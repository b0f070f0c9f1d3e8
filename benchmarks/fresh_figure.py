"""The same chart on a fresh matplotlib figure: the yardstick for the canvas's pixels and speed.

It is given the finished layout and has no axes or ticks, so it costs less than a usual figure.
"""

from io import BytesIO

from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.lines import Line2D
from matplotlib.patches import Polygon
from matplotlib.transforms import Affine2D

from bot.ui.charts import theme
from bot.ui.charts.canvas import DPI
from bot.ui.charts.layout import lay_out
from bot.ui.charts.lettering import Lettering, font_path
from bot.ui.charts.spec import Chart


def fresh_figure_png(chart: Chart, lettering: Lettering) -> bytes:
    """Draw a chart with ordinary artists and `savefig`."""
    scene = lay_out(chart, lettering)
    figure = Figure((theme.WIDTH / DPI, scene.height / DPI), DPI, facecolor=theme.GROUND)
    downward = Affine2D().scale(1, -1).translate(0, scene.height)
    for points, colour, opacity, width, dashes in scene.shapes:
        artist = (
            Line2D(
                points[:, 0],
                points[:, 1],
                linewidth=width,
                linestyle=(0, [length / width for length in dashes]) if dashes else "-",
                color=colour,
                solid_capstyle="round",
                dash_capstyle="round",
            )
            if width
            else Polygon(points, facecolor=colour, alpha=opacity)
        )
        artist.set(transform=downward, zorder=1)
        figure.add_artist(artist)
    for text, left, baseline, colour, size, bold in scene.words:
        font = FontProperties(fname=font_path(bold=bold), size=size)
        figure.text(left, baseline, text, color=colour, font=font, transform=downward, parse_math=False)
    file = BytesIO()
    figure.savefig(file, format="png")
    return file.getvalue()
