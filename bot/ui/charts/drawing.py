"""Draw a chart with matplotlib."""

from io import BytesIO

from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image

from bot.ui.charts import plots, spec, tables, theme
from bot.ui.charts.canvas import LEFT, RIGHT, Canvas, width

_PLOT_ALONE, _PLOT_STACKED = 270, 190


def figure(chart: spec.Chart, canvas: Canvas) -> Figure:
    """Stack the chart's panels."""
    canvas.clear()
    height = _PLOT_ALONE if len(chart.panels) == 1 else _PLOT_STACKED
    for panel in chart.panels:
        if panel.title:
            fits = width(panel.title, theme.TITLE_SIZE, bold=True) <= RIGHT - LEFT
            size = theme.TITLE_SIZE if fits else theme.TEXT_SIZE
            canvas.write(panel.title, LEFT, canvas.row(), theme.TEXT, size=size, bold=True)
        match panel:
            case spec.Curves():
                plots.curves(canvas, panel, height)
            case spec.Bars():
                plots.bars(canvas, panel, height)
            case spec.Timeline():
                plots.timeline(canvas, panel, height)
            case spec.WinGraph():
                plots.win_probability(canvas, panel, height)
            case spec.MoversPanel():
                tables.movers(canvas, panel)
            case spec.Table():
                tables.table(canvas, panel)
        canvas.height += 14
    return canvas.finish()


def png(chart: spec.Chart, canvas: Canvas) -> bytes:
    file = BytesIO()
    drawn = FigureCanvasAgg(figure(chart, canvas))
    drawn.draw()  # type: ignore[no-untyped-call]
    image = Image.frombytes("RGB", drawn.get_width_height(), drawn.buffer_rgba(), "raw", "RGBX")  # type: ignore[no-untyped-call]
    # With a palette the file is a third of the size, and quicker to make. Some of the pixels are enough to choose it.
    sample = image.resize((image.width // 3, image.height // 2), Image.Resampling.NEAREST)
    palette = sample.quantize(method=Image.Quantize.FASTOCTREE)
    image.quantize(palette=palette, dither=Image.Dither.NONE).save(file, "png", compress_level=1)
    return file.getvalue()
