"""Lay each kind of panel out by arithmetic, which costs far less than axes and tick machinery."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from bot.ui.charts import theme
from bot.ui.charts.lettering import Lettering
from bot.ui.charts.scales import Scale, padded, round_days, round_values, written
from bot.ui.charts.scene import Align, Scene
from bot.ui.charts.spec import (
    Bars,
    BarSeries,
    Chart,
    Curve,
    Curves,
    Ink,
    Movers,
    Style,
    Timeline,
    Track,
)

LEFT, RIGHT = theme.MARGIN, theme.WIDTH - theme.MARGIN
ROW = 44
PLOT_ALONE, PLOT_STACKED = 270, 190
STROKE = 4.5
VISIBLE = 0.004  # Tails lower than this share of a curve's peak are cropped.
FURTHEST_MARK = 3  # In widths of the curves. One beyond is only pointed to.


def lay_out(chart: Chart, lettering: Lettering) -> Scene:
    """Stack the chart's panels."""
    scene = Scene(lettering, height=16)
    plot = PLOT_ALONE if len(chart.panels) == 1 else PLOT_STACKED
    for panel in chart.panels:
        at = (LEFT, _row(scene))
        fits = scene.measure(panel.title, theme.TITLE_SIZE, bold=True) <= RIGHT - LEFT
        size = theme.TITLE_SIZE if fits else theme.TEXT_SIZE
        scene.write(panel.title, at, theme.TEXT, size=size, bold=True)
        match panel:
            case Curves():
                _curves(scene, panel, plot)
            case Bars():
                _bars(scene, panel, plot)
            case Timeline():
                _timeline(scene, panel, plot)
            case Movers():
                _movers(scene, panel)
        scene.height += 14
    return scene


def _row(scene: Scene) -> float:
    """Take the next row, and give its middle."""
    scene.height += ROW
    return scene.height - ROW / 2


def _plot(scene: Scene, height: int) -> tuple[int, int]:
    """Take room for a plot, and give its bottom and top."""
    top = scene.height + 14
    scene.height = top + height
    return scene.height, top


def _legend(scene: Scene, entries: Sequence[Curve | BarSeries | Track]) -> None:
    named = [entry for entry in entries if entry.label]
    if not named:
        return
    y, x = _row(scene), float(LEFT)
    key, gap = 28, 26
    widths = [scene.measure(entry.label) for entry in named]
    spare = RIGHT - LEFT + gap - len(named) * (key + gap)
    # Only the longest labels are cut, all to the same width.
    room = max((spare - sum(sorted(widths)[:n])) / (len(named) - n) for n in range(len(named)))
    for entry in named:
        scene.dot(x + 10, y, theme.COLOURS[entry.ink], 10)
        x += key + scene.write(entry.label, (x + key, y), room=room) + gap


def _label_bottom(scene: Scene, across: Scale, labels: dict[float, str]) -> None:
    bottom = scene.height
    scene.line((across.start, across.end), (bottom, bottom), theme.MUTED, 2)
    y = _row(scene) + 6
    for value, label in labels.items():
        x = across.at(value)
        scene.line((x, x), (bottom, bottom + 7), theme.MUTED, 2)
        scene.write(label, (x, y), align=Align.CENTRE)


def _curves(scene: Scene, panel: Curves, height: int) -> None:
    curves = [curve for curve in panel.curves if max(curve.density, default=0) > 0]
    if not curves:
        return
    _legend(scene, curves)
    bottom, top = _plot(scene, height)
    shown = []
    for curve in curves:
        visible = np.flatnonzero(np.array(curve.density) >= VISIBLE * max(curve.density))
        shown += [curve.values[visible[0]], curve.values[visible[-1]]]
    low, high = padded(min(shown), max(shown), panel.style)
    if panel.mark and max(low - panel.mark.value, panel.mark.value - high) < FURTHEST_MARK * (high - low):
        shown.append(panel.mark.value)
    across = Scale(*padded(min(shown), max(shown), panel.style), LEFT, RIGHT)
    peak = max(max(curve.density) for curve in curves)
    up = Scale(0, peak, bottom, top + (30 if panel.mark else 0))
    for curve in sorted(curves, key=lambda curve: curve.ink is not Ink.BEFORE):
        x, y = across.all(curve.values), up.all(curve.density)
        inside = (x >= LEFT - 1) & (x <= RIGHT + 1)
        x, y = x[inside], y[inside]
        colour, before = theme.COLOURS[curve.ink], curve.ink is Ink.BEFORE
        if len(x) == 1:  # A value known for certain is a spike.
            x, y = np.repeat(x, 2), np.append(y, bottom)
        scene.area([x[0], *x, x[-1]], [bottom, *y, bottom], colour, 0.1 if before else 0.24)
        scene.line(x, y, colour, 3 if before else STROKE, dashed=before)
    if panel.mark:
        at, label = across.at(panel.mark.value), panel.mark.label
        if panel.mark.value in shown:
            scene.line((at, at), (bottom, top + 24), theme.TEXT, 2.5, dashed=True)
        else:
            label = f"← {label}" if at < LEFT else f"{label} →"
        scene.write(label, (at, top + 4), theme.TEXT, Align.CENTRE, bold=True)
    _label_bottom(scene, across, round_values(across.low, across.high, panel.style, 8))


def _bars(scene: Scene, panel: Bars, height: int) -> None:
    if not (panel.groups and panel.series):
        return
    _legend(scene, panel.series)
    bottom, top = _plot(scene, height)
    up = Scale(0, max(max(series.heights) for series in panel.series) or 1, bottom, top + 30)
    slot = (RIGHT - LEFT) / len(panel.groups)
    width = min(0.86 * slot / len(panel.series), 120)
    size = int(min(theme.TEXT_SIZE, width / 3))
    for place, series in enumerate(panel.series):
        colour = theme.COLOURS[series.ink]
        for group, value in enumerate(series.heights):
            x = LEFT + slot * (group + 0.5) + width * (place - (len(panel.series) - 1) / 2)
            y, half = up.at(value), 0.46 * width
            sides = (x - half, x - half, x + half, x + half)
            scene.area(sides, (bottom, y, y, bottom), colour)
            if size >= 12:
                before = series.ink is Ink.BEFORE
                ink = theme.MUTED if before else theme.TEXT
                label = written(value, panel.style)
                scene.write(label, (x, y - 18), ink, Align.CENTRE, size=size, bold=not before)
    scene.line((LEFT, RIGHT), (bottom, bottom), theme.MUTED, 2)
    y, room = _row(scene) + 4, slot - 8
    widest = max(room, *(scene.measure(label) for label in panel.groups))
    size = max(16, int(theme.TEXT_SIZE * room / widest))
    for group, label in enumerate(panel.groups):
        at = (LEFT + slot * (group + 0.5), y)
        scene.write(label, at, theme.TEXT, Align.CENTRE, size=size, room=room)


def _timeline(scene: Scene, panel: Timeline, height: int) -> None:
    tracks = [track for track in panel.tracks if track.days]
    if not tracks:
        return
    _legend(scene, tracks)
    bottom, top = _plot(scene, height)
    if panel.style is Style.CHANCE:
        up = Scale(0, 1, bottom, top)
        levels = {level: f"{level:.0%}" for level in (0, 0.25, 0.5, 0.75, 1)}
    else:
        shown = [value for track in tracks for value in (*track.values, *track.low, *track.high)]
        shown += [panel.mark.value] if panel.mark else []
        up = Scale(*padded(min(shown), max(shown), panel.style), bottom, top)
        levels = round_values(up.low, up.high, panel.style, height // 40)
    latest = [written(track.values[-1], panel.style) for track in tracks]
    left = LEFT + 12 + max((scene.measure(label) for label in levels.values()), default=0)
    right = RIGHT - 16 - max(scene.measure(label, bold=True) for label in latest)
    first, last = min(track.days[0] for track in tracks), max(track.days[-1] for track in tracks)
    across = Scale(first.toordinal(), last.toordinal(), left, right)
    for level, label in levels.items():
        scene.line((left, right), (up.at(level),) * 2, theme.GRID, 2)
        scene.write(label, (left - 12, up.at(level)), align=Align.RIGHT)
    _tracks(scene, tracks, across, up)
    ends = _spread([up.at(track.values[-1]) for track in tracks], bottom - 8)
    for track, label, y in zip(tracks, latest, ends, strict=True):
        scene.write(label, (right + 16, y), theme.COLOURS[track.ink], bold=True)
    if panel.mark:
        y = up.at(panel.mark.value)
        scene.line((left, right), (y, y), theme.TEXT, 2.5, dashed=True)
        at = (left + 8, y - 20 if y > top + 24 else y + 20)
        scene.write(panel.mark.label, at, theme.TEXT, bold=True, room=right - left)
    _label_bottom(scene, across, round_days(first, last))


def _tracks(scene: Scene, tracks: Sequence[Track], across: Scale, up: Scale) -> None:
    places = [across.all([day.toordinal() for day in track.days]) for track in tracks]
    for track, x in zip(tracks, places, strict=True):
        if track.low:
            low, high = up.all(track.low), up.all(track.high)
            # A single day's band needs some width.
            span, low, high = (x, low, high) if len(x) > 1 else (x + np.array([-14, 14]), low.repeat(2), high.repeat(2))
            opacity = 0.2 if len(tracks) == 1 else 0.14
            scene.area(np.append(span, span[::-1]), np.append(low, high[::-1]), theme.COLOURS[track.ink], opacity)
    for track, x in zip(tracks, places, strict=True):
        colour, y = theme.COLOURS[track.ink], up.all(track.values)
        scene.line(x, y, colour, STROKE, dashed=track.ink is Ink.BEFORE)
        scene.dot(x[-1], y[-1], colour, 8)


def _spread(heights: Sequence[float], lowest: float) -> list[float]:
    """Push labels upward until none overlaps the one below."""
    spread = list(heights)
    for index in sorted(range(len(heights)), key=lambda index: -heights[index]):
        spread[index] = min(heights[index], lowest)
        lowest = spread[index] - theme.TEXT_SIZE - 2
    return spread


def _movers(scene: Scene, panel: Movers) -> None:
    if not panel.moves:
        return
    # A game moves a projected total by a fraction.
    figure = "{:.1f}".format if panel.style is Style.COUNT else partial(written, style=panel.style)
    changes = [f"{figure(move.before)} → {figure(move.after)}" for move in panel.moves]
    names = min(290, max(scene.measure(move.label) for move in panel.moves))
    left, right = LEFT + names + 28, RIGHT - 28 - max(scene.measure(text) for text in changes)
    # Arrows start from one line: on a scale of levels, a week's changes would be specks.
    shifts = [move.after - move.before for move in panel.moves]
    across = Scale(min(0, *shifts), max(0, *shifts), left, right)
    start, top = across.at(0), scene.height + 6
    scene.height = top
    scene.line((start, start), (top, top + ROW * len(shifts)), theme.GRID, 3)
    for move, shift, change in zip(panel.moves, shifts, changes, strict=True):
        y, tip = _row(scene), across.at(shift)
        colour = theme.BETTER if move.better else theme.WORSE
        neck = tip - float(np.clip(tip - start, -16, 16))
        scene.area(
            (start, neck, neck, tip, neck, neck, start),
            y + np.array((-6, -6, -13, 0, 13, 6, 6)),
            colour,
        )
        scene.write(move.label, (LEFT, y), theme.TEXT, room=names)
        scene.write(change, (RIGHT, y), colour, Align.RIGHT)
