"""Paint charts off the event loop, once each."""

import asyncio
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TYPE_CHECKING

from cachetools import LRUCache

from bot.ui.charts.spec import Bars, BarSeries, Chart, Ink
from core.stats import Style

if TYPE_CHECKING:
    from bot.ui.charts.canvas import Canvas

REMEMBERED = 64  # Charts, of some 30 kB each: a full night's recaps, and as many more.


class Painter:
    """Draws on one thread of its own, which is also where matplotlib is first imported."""

    def __init__(self) -> None:
        self._thread = ThreadPoolExecutor(max_workers=1, thread_name_prefix="painter")
        self._drawings = LRUCache[Chart, Future[bytes]](REMEMBERED)
        self._canvas: Canvas | None = None

    async def warm(self) -> None:
        """Load matplotlib and the fonts now, so that the first chart is as quick as the rest."""
        await self.png(Chart("", (Bars("A", Style.COUNT, ("a",), (BarSeries("", Ink.HOUSE, (1,)),)),)))

    async def png(self, chart: Chart) -> bytes:
        """Give the chart as a PNG. Callers who want the same chart share one drawing."""
        drawing = self._drawings.get(chart)
        if drawing is None or (drawing.done() and drawing.exception()):
            drawing = self._drawings[chart] = self._thread.submit(self._draw, chart)
        if drawing.done():
            return drawing.result()
        # One caller's cancellation must not take the drawing from the others.
        return await asyncio.shield(asyncio.wrap_future(drawing))

    def _draw(self, chart: Chart) -> bytes:
        from bot.ui.charts import canvas, drawing

        self._canvas = self._canvas or canvas.Canvas()
        return drawing.png(chart, self._canvas)
