"""The panels that are rows of words, with a bar or an arrow among them."""

from collections.abc import Sequence
from functools import partial
from itertools import zip_longest
from typing import Any

import numpy as np
from matplotlib.lines import Line2D
from matplotlib.patches import FancyArrow, Rectangle

from bot.ui.charts import theme
from bot.ui.charts.canvas import LEFT, RIGHT, ROW, Canvas, width
from bot.ui.charts.spec import Arrow, Cell, MoversPanel, RangeBar, Table, TableRow, Words, written
from core.stats import Style

_GAP = 22
_NARROWEST_NAME, _NARROWEST_BAR = 190, 150
_NEWS = {None: theme.TEXT, True: theme.BETTER, False: theme.WORSE}


def movers(canvas: Canvas, panel: MoversPanel) -> None:
    # A game moves a projected total by a fraction.
    figure = "{:.1f}".format if panel.style in (Style.COUNT, Style.INDEX) else partial(written, style=panel.style)
    rows = []
    for move in panel.moves:
        arrow = Arrow(abs(move.after - move.before) * (1 if move.better else -1))
        rows.append(TableRow((move.label, arrow, Words(f"{figure(move.before)} → {figure(move.after)}", move.better))))
    table(canvas, Table(panel.title, (), tuple(rows)))


def table(canvas: Canvas, panel: Table) -> None:
    columns = list(zip_longest(panel.headings, *(row.cells for row in panel.rows), fillvalue=""))
    if not columns:
        return
    widths, size = _fit(columns, panel.left)
    starts = LEFT + np.cumsum([0, *widths[:-1]]) + _GAP * size / theme.TEXT_SIZE * np.arange(len(widths))
    for number, row in enumerate((TableRow(panel.headings), *panel.rows)):
        if not row.cells:
            continue
        y = canvas.row()
        if row.highlight or number % 2:
            color = theme.HIGHLIGHT if row.highlight else theme.STRIPE
            canvas.add(Rectangle((LEFT - 12, y - ROW / 2), RIGHT - LEFT + 24, ROW, facecolor=color, zorder=0))
        if row.rule:
            canvas.add(Line2D([LEFT - 12, RIGHT + 12], [y - ROW / 2] * 2, color=theme.MUTED, linewidth=2))
        for place, (cell, column, x, room) in enumerate(zip(row.cells, columns, starts, widths, strict=False)):
            match Words(cell) if isinstance(cell, str) else cell:
                case RangeBar() as bar:
                    _range_bar(canvas, bar, [other for other in column if isinstance(other, RangeBar)], x, y, room)
                case Arrow(length):
                    sizes = [0, *(other.size for other in column if isinstance(other, Arrow))]
                    start, tip = np.interp([0, length], [min(sizes), max(sizes)], [x, x + room])
                    _arrow(canvas, start, tip, y)
                case Words(text, better, shade, bold) if text:
                    if shade:
                        corner, fill = (x - 6, y - ROW / 2 + 2), (theme.BETTER, 0.6 * min(max(shade, 0), 1))
                        canvas.add(Rectangle(corner, room + 12, ROW - 4, facecolor=fill))
                    align = 0 if place < panel.left else 0.5 if _is_drawn(column) else 1
                    color = _NEWS[better] if number else theme.MUTED
                    canvas.write(text, x + align * room, y, color, align=align, size=size, bold=bold, room=room)


def _is_drawn(column: Sequence[Cell]) -> bool:
    return any(isinstance(cell, RangeBar | Arrow) for cell in column)


def _width(cell: Cell) -> float:
    match cell:
        case str():
            return width(cell)
        case Words():
            return width(cell.text, bold=cell.bold)
    return _NARROWEST_BAR


def _fit(columns: Sequence[Sequence[Cell]], left: int) -> tuple[list[float], float]:
    """Give the columns' widths and the size of text. Too wide a table cuts its longest names, and then shrinks."""
    widths = np.array([max(map(_width, column)) for column in columns], dtype=float)
    names = int(widths[: max(left, 1)].argmax())
    spare = RIGHT - LEFT - widths.sum() - _GAP * (len(widths) - 1)
    if spare >= 0:
        drawn = [place for place, column in enumerate(columns) if _is_drawn(column)]
        growing = drawn or list(range(left, len(columns))) or [names]
        widths[growing] += spare / len(growing)
        return widths.tolist(), theme.TEXT_SIZE
    widths[names] = max(widths[names] + spare, min(widths[names], _NARROWEST_NAME))
    scale = (RIGHT - LEFT) / (widths.sum() + _GAP * (len(widths) - 1))
    return (widths * scale).tolist(), theme.TEXT_SIZE * scale


def _range_bar(canvas: Canvas, bar: RangeBar, column: Sequence[RangeBar], x: float, y: float, room: float) -> None:
    shared = [end for one in column if not one.scale for end in (one.low, one.high)]
    before, after = (10 + max(width(one.ends[side], theme.SMALL_SIZE) for one in column) * 1.1 for side in (0, 1))
    least, most = bar.scale or (min(shared), max(shared))
    low, value, high = np.interp([bar.low, bar.value, bar.high], [least, most], [x + before, x + room - after])
    color = theme.COLORS[bar.ink]
    canvas.add(Line2D([low, high], [y, y], color=color, alpha=0.45, linewidth=14, solid_capstyle="round"))
    canvas.add(Line2D([value], [y], color=color, marker="o", markersize=18))
    if any(bar.ends):
        canvas.write(bar.ends[0], low - 13, y, align=1, size=theme.SMALL_SIZE)
        canvas.write(bar.ends[1], high + 13, y, size=theme.SMALL_SIZE)


def _arrow(canvas: Canvas, start: float, tip: float, y: float) -> None:
    canvas.add(Line2D([start] * 2, [y - ROW / 2, y + ROW / 2], color=theme.GRID, linewidth=3, zorder=0.5))
    head: dict[str, Any] = {"head_width": 26, "head_length": min(16, abs(tip - start)), "length_includes_head": True}
    canvas.add(FancyArrow(start, y, tip - start, 0, width=12, color=_NEWS[tip > start], linewidth=0, **head))
