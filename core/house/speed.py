"""Whether a pitcher's fastball has really changed, or only had the ups and downs of any outing."""

from collections.abc import Sequence
from math import sqrt
from typing import NamedTuple

from core.house.facts import Appearance

NOTABLE_MPH = 1.5
_OUTING_SD, _PITCH_SD = 0.6, 1.0  # In mph: between one pitcher's outings, and between the fastballs of one outing.
SURE = 2.5  # Standard errors, which chance gives about one outing in eighty.
_FEWEST_FASTBALLS = 8
_RECENT_OUTINGS = 8

Outing = tuple[int, float]  # Fastballs thrown, and their mean speed.


class SpeedChange(NamedTuple):
    usual: float
    now: float


def fastball_change(earlier: Sequence[Outing], latest: Outing) -> SpeedChange | None:
    """Compare an outing with the last few. A change must be both large and well beyond chance."""
    earlier = [outing for outing in earlier if outing[0]][-_RECENT_OUTINGS:]
    if not earlier or latest[0] < _FEWEST_FASTBALLS:
        return None
    usual, variance = pooled(earlier)
    now, noise = pooled([latest])
    return SpeedChange(usual, now) if abs(now - usual) >= max(NOTABLE_MPH, SURE * sqrt(variance + noise)) else None


def outings(games: Sequence[Appearance]) -> list[Outing]:
    return [(game.fastballs, game.fastball_speed) for game in games if game.fastball_speed is not None]


def pooled(outings: Sequence[Outing]) -> tuple[float, float]:
    """Return the mean speed, with each outing weighted by its precision, and that mean's variance."""
    weights = [1 / (_OUTING_SD**2 + _PITCH_SD**2 / max(count, 1)) for count, _ in outings]
    return sum(w * speed for w, (_, speed) in zip(weights, outings, strict=True)) / sum(weights), 1 / sum(weights)
