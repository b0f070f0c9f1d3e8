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


class TierOdds(NamedTuple):
    bust: float
    contributor: float
    everyday: float
    star: float

    @property
    def regular(self) -> float:
        """The chance of an everyday player or better."""
        return self.everyday + self.star

    @classmethod
    def of_percentages(cls, percentages: Sequence[float]) -> "TierOdds":
        """Read four chances that add up to 100, give or take their rounding."""
        total = sum(percentages)
        if not (all(0 <= chance <= 100 for chance in percentages) and abs(total - 100) <= 2):
            raise Refusal(
                f"The four chances must each be 0 to 100 and add up to 100, but these add up to {total:g}. "
                "Try bust `20`, contributor `50`, everyday `20` and star `10`."
            )
        return cls(*(chance / total for chance in percentages))


TIERS = TierOdds._fields


class Estimate(NamedTuple):
    """An average, and the range that holds the middle 80% of outcomes."""

    mean: float
    low: float
    high: float

    @classmethod
    def of(cls, values: Floats, chances: Floats) -> "Estimate":
        """Summarize outcomes that are in rising order."""
        low, high = values[np.searchsorted(chances.cumsum(), LIKELY)].tolist()
        return cls(float(chances @ values), low, high)


@dataclass(frozen=True, eq=False)
class Careers:
    """Possible careers from worst to best, each with its six-year WAR, its tier and its chance."""

    war: Floats
    tiers: Ints
    chances: Floats

    @property
    def odds(self) -> TierOdds:
        return TierOdds(*np.bincount(self.tiers, self.chances, len(TIERS)).tolist())
