"""The four tiers, and a distribution over what a prospect produces under club control."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from core.errors import Refusal
from core.outcomes import Floats, Ints

CONTROL_YEARS = 6
# Six-year WAR above which each tier but the first begins: more than nothing, 2 a year and 4 a year.
TIER_FLOORS = (0.0, 12.0, 24.0)
LIKELY = (0.1, 0.9)


class Odds(NamedTuple):
    bust: float
    contributor: float
    everyday: float
    star: float

    @classmethod
    def of_percentages(cls, percentages: Sequence[float]) -> "Odds":
        """Read four chances that add up to 100, give or take their rounding."""
        total = sum(percentages)
        if not (all(0 <= chance <= 100 for chance in percentages) and abs(total - 100) <= 2):
            raise Refusal(
                f"The four chances must each be 0 to 100 and add up to 100, but these add up to {total:g}. "
                "Try bust `20`, contributor `50`, everyday `20` and star `10`."
            )
        return cls(*(chance / total for chance in percentages))


TIERS = Odds._fields


class Estimate(NamedTuple):
    """An average, and the range that holds the middle 80% of outcomes."""

    mean: float
    low: float
    high: float


@dataclass(frozen=True, eq=False)
class Outlook:
    """Possible careers from worst to best, each with its six-year WAR, its tier and its chance."""

    war: Floats
    tiers: Ints
    chances: Floats

    @property
    def odds(self) -> Odds:
        return Odds(*np.bincount(self.tiers, self.chances, len(TIERS)).tolist())

    def estimate(self, values: Floats) -> Estimate:
        """Summarise a quantity that has one value a career and never falls as careers get better."""
        low, high = values[np.searchsorted(self.chances.cumsum(), LIKELY)].tolist()
        return Estimate(float(self.chances @ values), low, high)
