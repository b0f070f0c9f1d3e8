"""The chance of reaching several marks in one season, such as 40 home runs and 40 steals.

P(all) = Σ P(time) P(all | time). Given the playing time, each mark keeps its own chance, and a Gaussian copula joins
them as closely as the stats share outcomes: a home run is also a hit, a run and an RBI.
"""

from collections.abc import Sequence

import numpy as np
from scipy.special import ndtr, ndtri

from core.odds import chance_of
from core.outcomes import Floats, Outcome
from core.outlook import Outlook
from core.projection import Forecast
from core.reading.marks import Mark
from core.stats import MixStat, Stat

_PASSES = (Outcome.WALK, Outcome.INTENTIONAL_WALK, Outcome.HIT_BY_PITCH)
_HITS = (Outcome.SINGLE, Outcome.DOUBLE, Outcome.TRIPLE, Outcome.HOME_RUN)
# What a free pass and each kind of hit add to a stat, and the stat's correlation with that sum. They come from
# regressing the difference between each player's odd and even games, in Retrosheet's 2016 to 2019.
_WORTH = {
    "r": ((0.25, 0.23, 0.35, 0.78, 1.06), 0.66),
    "rbi": ((0.0, 0.22, 0.40, 0.81, 1.55), 0.74),
    "sb": ((0.06, 0.05, 0.02, 0.0, 0.02), 0.21),
    "era": ((0.37, 0.56, 0.56, 0.56, 1.34), 0.79),
    "w": ((-0.06, -0.07, -0.07, -0.07, -0.15), 0.41),
}
_POINTS = 128
_EDGE = 1e-12


def joint_chance(marks: Sequence[Mark], outlook: Outlook) -> float:
    """Return the chance that the final line reaches every mark."""
    chances = np.array([_by_time(mark, outlook) for mark in marks]).T
    sides = np.array([1.0 if mark.at_least else -1.0 for mark in marks])
    correlation = correlations([mark.stat for mark in marks], outlook) * np.outer(sides, sides)
    return float(outlook.time.weights @ all_of(chances, correlation))


def correlations(stats: Sequence[Stat], outlook: Outlook) -> Floats:
    """Return how the stats go together in a given playing time, through both luck and talent."""
    mix = outlook.mix
    outcomes = np.diag(mix) - np.outer(mix, mix) + outlook.time.mean * outlook.covariance
    worths, shares = (np.array(part) for part in zip(*(_worth(stat, mix) for stat in stats), strict=True))
    covariance = worths @ outcomes @ worths.T
    scale = shares / np.sqrt(np.diag(covariance) + _EDGE)
    found = covariance * np.outer(scale, scale)
    np.fill_diagonal(found, 1.0)
    return np.asarray(found)


def all_of(chances: Floats, correlation: Floats) -> Floats:
    """Return the chance that correlated events all happen. `chances` is (cases, events).

    Genz's method: draw each normal given that the earlier events happened, at evenly spread points, not at random.
    """
    events = len(correlation)
    root = np.linalg.cholesky(correlation + 1e-9 * np.eye(events))
    limits = ndtri(np.clip(chances, _EDGE, 1 - _EDGE))[:, None, :]
    steps = np.array([1 / _POINTS, *np.sqrt([2, 3, 5, 7])])[:events]
    points = np.outer(np.arange(_POINTS) + 0.5, steps) % 1
    drawn, together = np.zeros((len(chances), _POINTS, events)), np.ones((len(chances), _POINTS))
    for event in range(events):
        given = ndtr((limits[..., event] - drawn @ root[event]) / root[event, event])
        together *= given
        drawn[..., event] = ndtri(np.clip(points[:, event] * given, _EDGE, 1 - _EDGE))
    return np.asarray(together.mean(axis=1))


def _by_time(mark: Mark, outlook: Outlook) -> list[float]:
    whole = outlook.project(mark.stat)
    finals = outlook.by_time(mark.stat)
    return [chance_of(mark, Forecast(mark.stat, whole.so_far, final, False, whole.most)) for final in finals]


def _worth(stat: Stat, mix: Floats) -> tuple[Floats, float]:
    """Return what each outcome adds to a stat, and how closely the stat follows the sum."""
    if isinstance(stat, MixStat):
        return stat.gradient(mix), 1.0
    (free_pass, *hits), share = _WORTH.get(stat.key, ((0.0,) * 5, 0.0))
    worth = np.zeros_like(mix)
    worth[list(_PASSES)], worth[list(_HITS)] = free_pass, hits
    return worth, share
