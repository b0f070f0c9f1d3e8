"""The same chart on a fresh matplotlib figure, with ordinary text and `savefig`: the yardstick for a chart's cost."""

from io import BytesIO

from bot.ui.charts.canvas import Canvas
from bot.ui.charts.drawing import figure
from bot.ui.charts.spec import Chart


class PlainCanvas(Canvas):
    def set_text(self, text, x, baseline, size, bold, color):
        style = {"size": size, "weight": "bold" if bold else "normal", "color": color, "parse_math": False}
        self.figure.text(x, baseline, text, transform=self.from_top, **style)


def fresh_figure_png(chart: Chart) -> bytes:
    file = BytesIO()
    figure(chart, PlainCanvas()).savefig(file, format="png")
    return file.getvalue()
