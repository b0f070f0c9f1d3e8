"""A belief as a fan states it, and its conversion to true-value units."""

from collections.abc import Sequence
from enum import StrEnum
from math import sqrt
from typing import NamedTuple

import numpy as np
from scipy.special import betaincinv

from core.belief import Hump, beta_shape
from core.errors import Refusal
from core.stats import Stat, Style

_MOST_PER_PA = 2.0
SDS_IN_80_PERCENT = 2.563
_CLOSE_ENOUGH = 1e-4  # Of a range's length.


class GuessShape(StrEnum):
    EXACTLY = "exactly"  # One scenario of several. A lone number is ABOUT, because certainty cannot learn.
    ABOUT = "about"
    BETWEEN = "between"  # An 80% range from `value` to `high`.


class Guess(NamedTuple):
    """One part of a stated belief: a season total for a count, else a rate (0.25 for 25%). Weights sum to 1."""

    shape: GuessShape
    value: float
    weight: float = 1.0
    high: float | None = None


def to_humps(stat: Stat, guesses: Sequence[Guess], pa: float = 1, banked: float = 0) -> tuple[Hump, ...]:
    """Convert guesses about talent to true values. A count is reached from `banked` in a known number of `pa`."""

    def true_value(value: float) -> float:
        if stat.is_count and value - banked >= min(stat.ceiling, _MOST_PER_PA) * pa:
            raise Refusal(
                f"{value:g} {stat.noun} is out of reach in {pa:.0f} plate appearances. "
                f"Try `about {banked + pa * stat.typical:.0f}`."
            )
        return max(value - banked, 0) / pa if stat.is_count else value

    centers = [true_value(guess.value) for guess in guesses]
    humps = []
    for guess, center in zip(guesses, centers, strict=True):
        if guess.high is not None:
            humps.append(_between(stat, center, true_value(guess.high), guess.weight))
        elif guess.shape is GuessShape.ABOUT:
            # Neighbors narrow a hump, so that "about 8 or about 16" keeps a valley between the two.
            valleys = [abs(other - center) / 4 for other in centers if other != center]
            humps.append(Hump(center, min([about_sd(stat, center), *valleys]), guess.weight))
        else:
            humps.append(Hump(center, 0.0, guess.weight))
    return tuple(humps)


def about_sd(stat: Stat, value: float) -> float:
    """Return the spread that "about" means at a true value."""
    return stat.about_sd * (1 if stat.style is Style.INDEX else sqrt(max(value / stat.typical, 0.01)))


def _between(stat: Stat, low: float, high: float, weight: float) -> Hump:
    """Find the curve with 10% below `low` and 10% above `high`, or the nearest that a single hump can come."""
    mean, sd = (low + high) / 2, (high - low) / SDS_IN_80_PERCENT
    for _ in range(12):
        alpha, beta = beta_shape(stat, np.asarray(mean), np.asarray(sd))
        p10, p90 = stat.ceiling * betaincinv(alpha, beta, [0.1, 0.9])
        if abs(p10 - low) + abs(p90 - high) < _CLOSE_ENOUGH * (high - low):
            break
        mean += float(low + high - p10 - p90) / 2
        sd = min(sd * float((high - low) / (p90 - p10)), mean)
    return Hump(mean, sd, weight)
