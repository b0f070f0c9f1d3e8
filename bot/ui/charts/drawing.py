"""Draw a chart with matplotlib."""

from io import BytesIO

from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image

from bot.ui.charts import plots, spec, tables, theme
from bot.ui.charts.page import LEFT, RIGHT, Page, width

_PLOT_ALONE, _PLOT_STACKED = 270, 190


def figure(chart: spec.Chart, page: Page) -> Figure:
    """Stack the chart's panels."""
    page.clear()
    height = _PLOT_ALONE if len(chart.panels) == 1 else _PLOT_STACKED
    for panel in chart.panels:
        if panel.title:
            fits = width(panel.title, theme.TITLE_SIZE, bold=True) <= RIGHT - LEFT
            size = theme.TITLE_SIZE if fits else theme.TEXT_SIZE
            page.write(panel.title, LEFT, page.row(), theme.TEXT, size=size, bold=True)
        match panel:
            case spec.Curves():
                plots.curves(page, panel, height)
            case spec.Bars():
                plots.bars(page, panel, height)
            case spec.Timeline():
                plots.timeline(page, panel, height)
            case spec.WinProbability():
                plots.win_probability(page, panel, height)
            case spec.Movers():
                tables.movers(page, panel)
            case spec.Table():
                tables.table(page, panel)
        page.height += 14
    return page.finish()


def png(chart: spec.Chart, page: Page) -> bytes:
    canvas, file = FigureCanvasAgg(figure(chart, page)), BytesIO()
    pixels, size = canvas.print_to_buffer()  # type: ignore[no-untyped-call]
    # With a palette the file is a third of the size, and quicker to make.
    image = Image.frombuffer("RGBA", size, pixels).convert("RGB").quantize(method=Image.Quantize.FASTOCTREE)
    image.save(file, "png", compress_level=1)
    return file.getvalue()
