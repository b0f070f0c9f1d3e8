"""The panels that have axes."""

import math
from collections.abc import Sequence
from datetime import date
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.patches import Polygon
from matplotlib.ticker import MaxNLocator

from bot.ui.charts import theme
from bot.ui.charts.canvas import LEFT, RIGHT, Canvas, width
from bot.ui.charts.spec import Bars, BarSeries, Curve, Curves, Ink, Timeline, Track, WinGraph, written
from core.stats import Style

_STROKE = 4.5
_VISIBLE = 0.004  # Tails lower than this share of a curve's peak are cropped.
_FURTHEST_MARK = 3  # In widths of the curves. One beyond is only pointed to.
_LONGEST_SHOT = 1e-4
# The smallest difference that each style can write.
_FINEST = {Style.AVERAGE: 0.001, Style.PERCENT: 0.001, Style.DECIMAL: 0.01, Style.CHANCE: 0.01}  # Otherwise 1.


def curves(canvas: Canvas, panel: Curves, height: int) -> None:
    drawn = [curve for curve in panel.curves if max(curve.density, default=0) > 0]
    if not drawn:
        return
    _legend(canvas, drawn)
    axes, mark = canvas.plot(height), panel.mark
    shown = [x for one in drawn for x in np.compress(np.divide(one.density, max(one.density)) >= _VISIBLE, one.values)]
    low, high = _padded(shown, panel.style)
    if mark and max(low - mark.value, mark.value - high) < _FURTHEST_MARK * (high - low):
        low, high = _padded([*shown, mark.value], panel.style)
    peak = max(max(curve.density) for curve in drawn)
    axes.set(xlim=(low, high), ylim=(0, peak * (1.18 if mark else 1.02)))
    for curve in sorted(drawn, key=lambda curve: curve.ink is not Ink.BEFORE):
        color, before = theme.COLORS[curve.ink], curve.ink is Ink.BEFORE
        # A value known for certain is a spike.
        x, y = (curve.values, curve.density) if len(curve.values) > 1 else (curve.values * 2, (0, *curve.density))
        _shade(axes, x, [0] * len(x), y, color, 0.1 if before else 0.24)
        axes.plot(x, y, "--" if before else "-", color=color, linewidth=3 if before else _STROKE)
    if mark:
        label = f"← {mark.label}" if mark.value < low else f"{mark.label} →" if mark.value > high else mark.label
        axes.plot([mark.value] * 2, [0, peak], "--", color=theme.TEXT, linewidth=2.5)
        canvas.write(label, *canvas.place(axes, mark.value, peak * 1.14), theme.TEXT, align=0.5, bold=True)
    _label_bottom(canvas, axes, round_values(low, high, panel.style, 7))


def bars(canvas: Canvas, panel: Bars, height: int) -> None:
    if not (panel.groups and panel.series):
        return
    _legend(canvas, panel.series)
    axes, slot = canvas.plot(height), (RIGHT - LEFT) / len(panel.groups)
    tallest = max(max(series.heights) for series in panel.series) or 1
    axes.set(xlim=(-0.5, len(panel.groups) - 0.5), ylim=(0, tallest * height / (height - 30)))
    step = min(0.86 / len(panel.series), 120 / slot)
    size = int(min(theme.TEXT_SIZE, step * slot / 3))
    for place, series in enumerate(panel.series):
        middles = np.arange(len(panel.groups)) + step * (place - (len(panel.series) - 1) / 2)
        axes.bar(middles, series.heights, 0.92 * step, color=theme.COLORS[series.ink])
        now = series.ink is not Ink.BEFORE
        for middle, value in zip(middles, series.heights, strict=True) if size >= 12 else ():
            x, y = canvas.place(axes, middle, value)
            color = theme.TEXT if now else theme.MUTED
            canvas.write(written(value, panel.style), x, y - 18, color, align=0.5, size=size, bold=now)
    size = max(16, int(theme.TEXT_SIZE * (slot - 8) / max(slot - 8, *map(width, panel.groups))))
    _label_bottom(canvas, axes, dict(enumerate(panel.groups)), size, slot - 8)


def timeline(canvas: Canvas, panel: Timeline, height: int) -> None:
    tracks = [track for track in panel.tracks if track.days]
    if not tracks:
        return
    _legend(canvas, tracks)
    shown = [value for track in tracks for value in (*track.values, *track.low, *track.high)]
    if panel.log:
        least = math.floor(math.log10(np.clip(min(shown), _LONGEST_SHOT, 0.01)))
        low, high, levels = 10.0**least, 1.0, {10.0**n: f"{10.0 ** (n + 2):g}%" for n in range(least, 1)}
    elif panel.style is Style.CHANCE:
        low, high, levels = 0, 1, {level: f"{level:.0%}" for level in (0, 0.25, 0.5, 0.75, 1)}
    else:
        low, high = _padded([*shown, *([panel.mark.value] if panel.mark else [])], panel.style)
        levels = round_values(low, high, panel.style, height // 40)
    latest = [_long_shot(one.values[-1]) if panel.log else written(one.values[-1], panel.style) for one in tracks]
    left = LEFT + 12 + max(map(width, levels.values()), default=0)
    right = RIGHT - 16 - max(width(label, bold=True) for label in latest)
    axes = canvas.plot(height, left, right, "log" if panel.log else "linear")
    first, last = min(track.days[0] for track in tracks), max(track.days[-1] for track in tracks)
    spare = 1 if first == last else 0
    axes.set(xlim=(first.toordinal() - spare, last.toordinal() + spare), ylim=(low, high))
    _label_levels(canvas, axes, levels)
    free = canvas.height - 8  # The latest values are pushed up until none covers another.
    for track, label in sorted(zip(tracks, latest, strict=True), key=lambda pair: pair[0].values[-1]):
        color, days = theme.COLORS[track.ink], [day.toordinal() for day in track.days]
        if track.low:
            span = days if len(days) > 1 else [days[0] - 0.05, days[0] + 0.05]
            _shade(axes, span, track.low, track.high, color, 0.14 if tracks[1:] else 0.2)
        values, line = np.clip(track.values, low, high), "o--" if track.ink is Ink.BEFORE else "o-"
        axes.plot(days, values, line, color=color, linewidth=_STROKE, markersize=15, markevery=[-1], clip_on=False)
        y = min(canvas.place(axes, days[-1], values[-1])[1], free)
        canvas.write(label, right + 16, y, color, bold=True)
        free = y - theme.TEXT_SIZE - 2
    if panel.mark:
        axes.axhline(panel.mark.value, linestyle="--", color=theme.TEXT, linewidth=2.5)
        y = canvas.place(axes, 0, panel.mark.value)[1]
        y += 20 if y < canvas.height - height + 24 else -20
        canvas.write(panel.mark.label, left + 8, y, theme.TEXT, bold=True, room=right - left)
    _label_bottom(canvas, axes, round_days(first, last))


def win_probability(canvas: Canvas, panel: WinGraph, height: int) -> None:
    if not panel.chances:
        return
    levels = {0: panel.bottom[:4], 0.5: "50%", 1: panel.top[:4]}
    axes = canvas.plot(height, LEFT + 12 + max(map(width, levels.values())), RIGHT - 8)
    x, y = np.array(panel.innings), np.array(panel.chances)
    innings = max(panel.scheduled, math.ceil(x[-1]))
    axes.set(xlim=(0, innings), ylim=(-0.04, 1.04))
    _label_levels(canvas, axes, levels)
    axes.vlines(range(innings + 1), 0, 1, theme.GRID, linewidth=1, zorder=0)
    for ahead, color in ((y >= 0.5, theme.BETTER), (y <= 0.5, theme.WORSE)):
        axes.fill_between(x, y, 0.5, where=ahead, interpolate=True, color=color, alpha=0.45, linewidth=0)
    picked = sorted(panel.marks, key=lambda mark: mark.value)
    dots = [int(mark.value) for mark in picked]
    axes.plot(x, y, "o-", color=theme.TEXT, linewidth=3.5, markersize=15, markevery=dots, clip_on=False)
    ends = {True: 0.0, False: 0.0}
    across = np.interp(x, [0, innings], [canvas.place(axes, inning, 0)[0] for inning in (0, innings)])
    for dot, mark in zip(dots, picked, strict=True):
        # A label goes in the half that the line has left empty, unless it would cover the last one there.
        half = min(width(mark.label, bold=True), 330) / 2
        middle = min(max(across[dot], across[0] + half), RIGHT - 40 - half)
        below = bool(np.interp([middle - half, middle, middle + half], across, y).mean() >= 0.5)
        row = canvas.place(axes, 0, 0.12 if below else 0.88)[1]
        if middle - half > ends[below]:
            axes.plot([x[dot]] * 2, [y[dot], 0.22 if below else 0.78], ":", color=theme.MUTED, linewidth=2)
            canvas.write(mark.label, middle, row, theme.TEXT, align=0.5, bold=True, room=2 * half)
            ends[below] = middle + half + 12
    every = math.ceil(innings / 14)
    _label_bottom(canvas, axes, {inning + 0.5: str(inning + 1) for inning in range(0, innings, every)}, line=False)


def round_values(low: float, high: float, style: Style, most: int) -> dict[float, str]:
    """Label at most `most` evenly spaced round values in a range."""
    finest = _FINEST.get(style, 1)
    locator = MaxNLocator(most, steps=[1, 2, 5, 10], integer=True)
    values = [n * finest for n in locator.tick_values(low / finest, high / finest) if low <= n * finest <= high]
    if style is Style.PERCENT and all(round(value * 1000) % 10 == 0 for value in values):
        return {value: f"{value:.0%}" for value in values}
    return {value: written(value, style) for value in values}


def round_days(first: date, last: date) -> dict[float, str]:
    """Label a few days, by ordinal: firsts of the month if there are three, else even steps."""
    days = [date.fromordinal(n) for n in range(first.toordinal(), last.toordinal() + 1)]
    months = [day for day in days if day.day == 1]
    if len(months) >= 3:
        return {day.toordinal(): f"{day:%b}" for day in months[:: math.ceil(len(months) / 8)]}
    return {day.toordinal(): f"{day:%b} {day.day}" for day in days[:: math.ceil(len(days) / 5)]}


def _long_shot(chance: float) -> str:
    if not 0 < chance < 0.01:
        return written(chance, Style.CHANCE)
    return f"{100 * chance:.1g}%" if chance >= _LONGEST_SHOT else f"<{100 * _LONGEST_SHOT:g}%"


def _padded(values: Sequence[float], style: Style) -> tuple[float, float]:
    """Widen a range a little, and enough to hold two labels, without inventing negative values."""
    low, high = min(values), max(values)
    pad = max(0.05 * (high - low), (2 * _FINEST.get(style, 1) - (high - low)) / 2)
    return (max(low - pad, 0) if low >= 0 else low - pad), high + pad


def _shade(
    axes: Axes, x: Sequence[float], low: Sequence[float], high: Sequence[float], color: str, alpha: float
) -> None:
    """Fill between two curves. `fill_between` is slower, as it also masks and rescales."""
    edges = [np.column_stack(np.broadcast_arrays(x, edge)) for edge in (low, high)]
    axes.add_artist(Polygon(np.vstack([edges[0], edges[1][::-1]]), color=color, alpha=alpha, linewidth=0))


def _legend(canvas: Canvas, drawn: Sequence[Curve | BarSeries | Track]) -> None:
    named = [each for each in drawn if each.label]
    if not named:
        return
    x, y, key, gap = float(LEFT), canvas.row(), 28, 26
    widths = sorted(width(each.label) for each in named)
    spare = RIGHT - LEFT + gap - len(named) * (key + gap)
    # Only the longest labels are cut, all to the same width.
    room = max((spare - sum(widths[:n])) / (len(named) - n) for n in range(len(named)))
    for each in named:
        canvas.add(Line2D([x + 10], [y], marker="o", markersize=19, color=theme.COLORS[each.ink]))
        x += key + canvas.write(each.label, x + key, y, room=room) + gap


def _label_levels(canvas: Canvas, axes: Axes, levels: dict[float, str]) -> None:
    left, right = axes.get_xlim()
    lines = np.tile([left, right, np.nan], len(levels)), np.repeat(list(levels), 3)  # One artist, broken at each NaN.
    axes.add_artist(Line2D(*lines, color=theme.GRID, linewidth=2, solid_capstyle="butt", zorder=0, clip_on=False))
    for level, label in levels.items():
        x, y = canvas.place(axes, left, level)
        canvas.write(label, x - 12, y, align=1)


def _label_bottom(
    canvas: Canvas,
    axes: Axes,
    labels: dict[float, str],
    size: int = theme.TEXT_SIZE,
    room: float = 200,
    line: bool = True,
) -> None:
    floor, y = axes.get_ylim()[0], canvas.row() + 6
    if line:
        ticks = sorted([*axes.get_xlim(), *labels])
        style: dict[str, Any] = {
            "color": theme.MUTED,
            "linewidth": 2,
            "markeredgewidth": 2,
            "markersize": 7,
            "clip_on": False,
        }
        axes.plot(ticks, [floor] * len(ticks), marker=3, markevery=slice(1, -1), zorder=1.5, **style)
    for value, label in labels.items():
        canvas.write(label, canvas.place(axes, value, floor)[0], y, align=0.5, size=size, room=room)
