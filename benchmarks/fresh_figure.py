"""The same chart on a fresh matplotlib figure, saved in the usual way: the yardstick for a reply with a chart."""

from io import BytesIO

from bot.ui.charts.drawing import figure
from bot.ui.charts.page import Page
from bot.ui.charts.spec import Chart


def fresh_figure_png(chart: Chart) -> bytes:
    file = BytesIO()
    figure(chart, Page()).savefig(file, format="png")
    return file.getvalue()
