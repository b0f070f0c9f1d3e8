"""Where values fall on a chart, and which round values and days to label."""

import math
from datetime import date
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from bot.ui.charts.spec import Style

# The smallest difference that each style can write.
FINEST = {
    Style.COUNT: 1.0,
    Style.AVERAGE: 0.001,
    Style.PERCENT: 0.001,
    Style.DECIMAL: 0.01,
    Style.CHANCE: 0.01,
}


class Scale(NamedTuple):
    """Maps values from `low` to `high` onto pixels from `start` to `end`."""

    low: float
    high: float
    start: float
    end: float

    def at(self, value: float) -> float:
        """Place one value."""
        return float(self.all(value))

    def all(self, values: ArrayLike) -> NDArray[np.float64]:
        """Place many values; a scale with no extent puts them in the middle."""
        offsets = np.asarray(values, dtype=np.float64) - self.low
        share = offsets / (self.high - self.low) if self.high > self.low else offsets * 0 + 0.5
        return self.start + share * (self.end - self.start)


def written(value: float, style: Style) -> str:
    """Write a value as a fan would."""
    match style:
        case Style.COUNT:
            return f"{round(value):,}"
        case Style.AVERAGE:
            return f"{value:z.3f}".removeprefix("0")
        case Style.DECIMAL:
            return f"{value:z.2f}"
        case Style.PERCENT:
            return f"{value:z.1%}"
        case Style.CHANCE if 0 < value < 0.01:
            return "<1%"
        case Style.CHANCE if 0.99 < value < 1:
            return ">99%"
        case Style.CHANCE:
            return f"{value:z.0%}"


def padded(low: float, high: float, style: Style) -> tuple[float, float]:
    """Widen a range a little, and enough to hold two labels, without inventing negative values."""
    pad = max(0.05 * (high - low), (2 * FINEST[style] - (high - low)) / 2)
    return (max(low - pad, 0) if low >= 0 else low - pad), high + pad


def round_values(low: float, high: float, style: Style, most: int) -> dict[float, str]:
    """Label at most `most` evenly spaced round values in a range."""
    least = max((high - low) / (most - 0.5), FINEST[style])
    power = 10.0 ** math.floor(math.log10(least))
    step = next(power * n for n in (1, 2, 5, 10) if power * n >= least * (1 - 1e-9))
    steps = range(math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9) + 1)
    if style is Style.PERCENT and step >= 0.01:
        return {n * step: f"{n * step:.0%}" for n in steps}
    return {n * step: written(n * step, style) for n in steps}


def round_days(first: date, last: date) -> dict[float, str]:
    """Label a few days, by ordinal: firsts of the month if there are three, else even steps."""
    days = [date.fromordinal(n) for n in range(first.toordinal(), last.toordinal() + 1)]
    months = [day for day in days if day.day == 1]
    if len(months) >= 3:
        return {day.toordinal(): f"{day:%b}" for day in months[:: math.ceil(len(months) / 8)]}
    return {day.toordinal(): f"{day:%b} {day.day}" for day in days[:: math.ceil(len(days) / 5)]}
