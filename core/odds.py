"""The chance of reaching a mark, and of finishing ahead of another player."""

from typing import NamedTuple

import numpy as np

from core.outcomes import Floats
from core.projection import Forecast, Projection, Rates, Totals
from core.reading.marks import Mark

THRESHOLDS = (0.1, 0.25, 0.5, 0.75, 0.9)
_SMALLEST_NEWS = 0.05


class Race(NamedTuple):
    """The chances that the first player finishes with the better figure, the same, or the worse."""

    ahead: float
    level: float
    behind: float


def chance_of(mark: Mark, forecast: Forecast) -> float:
    """Return the chance that the final line reaches the mark."""
    if (reached := settled(mark, forecast.so_far, season_over=False)) is not None:
        return float(reached)
    below = float(np.clip(forecast.final.at_most(np.array([_edge(mark)]))[0], 0, 1))
    return 1 - below if mark.at_least else below


def settled(mark: Mark, value: float | None, *, season_over: bool) -> bool | None:
    """Return whether the figure so far has reached the mark for good or missed it for good, or None while open."""
    if value is None:
        return False if season_over else None
    above = value >= _edge(mark)
    return above == mark.at_least if season_over or (above and mark.stat.is_count) else None


def needed(mark: Mark, projection: Projection) -> float | None:
    """Return the further count, or roughly the rate from here on, that would land him on the mark."""
    so_far, played, left = projection.so_far, projection.banked.pa, projection.time.mean
    if so_far is None or left < 1:
        return None
    gap = mark.threshold - so_far
    return gap if mark.stat.is_count else mark.threshold + gap * played / left


def crossed(told: float, chance: float) -> float | None:
    """Return the furthest threshold that the odds have passed since a channel was `told` them, if that is news.

    Whoever announces a threshold keeps it as `told`, so odds that hover around it are not announced again.
    """
    passed = [level for level in THRESHOLDS if told < level <= chance or chance <= level < told]
    if not passed or abs(chance - told) < _SMALLEST_NEWS:
        return None
    return max(passed) if chance > told else min(passed)


def race(first: Forecast, second: Forecast) -> Race:
    """Compare two final lines in one stat, taking the seasons to be independent."""
    one, other = first.final, second.final
    points = np.union1d(_points(one), _points(other))
    steps = np.diff(one.at_most(points), prepend=0.0)
    other_steps = np.diff(other_below := other.at_most(points), prepend=0.0)
    higher, level = float(steps @ (other_below - other_steps)), float(steps @ other_steps)
    if isinstance(one, Rates):  # Two rates between the same pair of points are not tied.
        higher, level = higher + level / 2, 0.0
    lower = max(1 - higher - level, 0.0)
    return Race(lower, level, higher) if first.stat.lower_is_better else Race(higher, level, lower)


def _edge(mark: Mark) -> float:
    """A figure counts as it is printed: .2996 is .300."""
    half = mark.stat.step / 2
    return mark.threshold - half if mark.at_least else mark.threshold + half


def _points(final: Totals | Rates) -> Floats:
    """Return values that cover a distribution, closest together where its weight is."""
    if isinstance(final, Totals):
        return final.values
    spread = final.spread
    return np.asarray(spread.p50 + max(spread.p90 - spread.p10, 1e-7) / 3 * np.sinh(np.linspace(-5, 5, 41)))
