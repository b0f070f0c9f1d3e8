"""Two sides of a trade, weighed against each other."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce
from typing import NamedTuple

import numpy as np

from core.outcomes import Floats
from core.prospects.tiers import Estimate

_STEPS = 4_000  # From the worst that a trade could go to the best.


@dataclass(frozen=True, eq=False)
class Worth:
    """What a player may bring while his club controls him, from worst to best."""

    wins: Floats
    dollars: Floats  # Of surplus value, today.
    chances: Floats

    @property
    def war(self) -> Estimate:
        return Estimate.of(self.wins, self.chances)

    @property
    def surplus(self) -> Estimate:
        return Estimate.of(self.dollars, self.chances)


class Margin(NamedTuple):
    """What you get less what you give, and the chances that it is above, at and below zero."""

    size: Estimate
    ahead: float
    level: float  # Mostly when all of them bust.
    behind: float


def weigh(get: Sequence[Worth], give: Sequence[Worth]) -> tuple[Margin, Margin]:
    """Return the margins in surplus value and in WAR, taking careers to be independent."""
    signed = [(1, one) for one in get] + [(-1, one) for one in give]
    return (
        _margin([(sign * one.dollars, one.chances) for sign, one in signed]),
        _margin([(sign * one.wins, one.chances) for sign, one in signed]),
    )


def _margin(parts: Sequence[tuple[Floats, Floats]]) -> Margin:
    step = sum(float(np.ptp(values)) for values, _ in parts) / _STEPS or 1.0
    steps = [(np.rint(values / step).astype(int), chances) for values, chances in parts]
    counted = (np.bincount(each - each.min(), chances) for each, chances in steps)
    chances = np.asarray(reduce(np.convolve, counted), dtype=np.float64)
    lowest = sum(int(each.min()) for each, _ in steps)
    totals = np.arange(lowest, lowest + len(chances), dtype=np.float64) * step
    size = Estimate.of(totals, chances)._replace(mean=float(sum(values @ chances for values, chances in parts)))
    return Margin(size, *(float(chances[side].sum()) for side in (totals > 0, totals == 0, totals < 0)))
