"""A belief as a fan states it, and its conversion to true-value units."""

from collections.abc import Sequence
from enum import StrEnum
from math import sqrt
from typing import NamedTuple

import numpy as np
from scipy.special import betaincinv

from core.belief import Hump, beta_shape
from core.errors import Refusal
from core.stats import Stat

MAX_COUNT_RATE = 0.6  # No hitter or pitcher does one thing in more of his turns than this.
SDS_IN_80_PERCENT = 2.563
_CLOSE_ENOUGH = 1e-4  # Of a range's length.


class Shape(StrEnum):
    EXACTLY = "exactly"  # One scenario of several. A lone number is ABOUT, because certainty cannot learn.
    ABOUT = "about"
    BETWEEN = "between"  # An 80% range from `value` to `high`.


class Guess(NamedTuple):
    """One part of a stated belief: a season total for a count, else a rate (0.25 for 25%). Weights sum to 1."""

    shape: Shape
    value: float
    weight: float = 1.0
    high: float | None = None


def to_humps(stat: Stat, guesses: Sequence[Guess], *, banked: float, expected_pa: float) -> tuple[Hump, ...]:
    """Convert guesses to true values. A count is reached from `banked` in `expected_pa` more turns."""

    def true_value(value: float) -> float:
        return _count_rate(stat, value, banked, expected_pa) if stat.is_count else value

    centres = [true_value(guess.value) for guess in guesses]
    humps = []
    for guess, centre in zip(guesses, centres, strict=True):
        if guess.high is not None:
            humps.append(_between(stat, centre, true_value(guess.high), guess.weight))
        elif guess.shape is Shape.ABOUT:
            # Neighbours narrow a hump, so that "about 8 or about 16" keeps a valley between the two.
            valleys = [abs(other - centre) / 4 for other in centres if other != centre]
            humps.append(Hump(centre, min([about_sd(stat, centre), *valleys]), guess.weight))
        else:
            humps.append(Hump(centre, 0.0, guess.weight))
    return tuple(humps)


def about_sd(stat: Stat, value: float) -> float:
    """Return the spread that "about" means at a true value."""
    return stat.about_sd * sqrt(max(value / stat.typical, 0.01))


def _count_rate(stat: Stat, total: float, banked: float, expected_pa: float) -> float:
    if expected_pa < 1:
        raise Refusal(
            "He has nothing left to play this season. To score what you believed before it, add `preseason:True`. "
            "Priors for MLB's next season open after the postseason."
        )
    if total < banked:
        raise Refusal(
            f"He already has {banked:.0f} {stat.noun}, so he cannot finish with {total:g}. "
            f"Give a final total, such as `about {banked + expected_pa * stat.typical:.0f}`."
        )
    if total - banked > MAX_COUNT_RATE * expected_pa:
        raise Refusal(
            f"He has {banked:.0f} {stat.noun} and about {expected_pa:.0f} plate appearances to come, so {total:g} is "
            f"out of reach. Try `about {banked + expected_pa * stat.typical:.0f}`, or set `season_pa`."
            + (" A softball hitter that good can have a prior on `AVG`." if stat.key == "hits" else "")
        )
    return (total - banked) / expected_pa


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
