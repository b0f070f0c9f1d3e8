"""Fit the default method's career model by maximum likelihood."""

from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import ndtr

from core.outcomes import Floats, Ints, Role
from core.prospects.calibrated import record_share
from core.prospects.parameters import MILESTONES, CareerModel
from core.prospects.record import Signs

_RIDGE = 10.0
_BEFORE_WEIGHT = 0.3  # Of the odds before the record, against those after it.
_FREE = (-3.0, 3.0)
# Given the rest, wOBA tells next to nothing, so unconstrained its sign is chance. The floor keeps a good day good.
_LEAST_WOBA_PULL = 0.05
_LEAST_YOUTH_EDGE = 0.02  # Likewise: being a year younger never counts against a prospect.


class Sample(NamedTuple):
    """Listed players, a row each."""

    rank: Floats  # The top-100 rank's sign, else zero.
    club: Floats  # Two columns that place those outside the top 100: a one, and their club rank's logarithm.
    older: Floats
    signs: Floats
    evidence: Floats
    reached: Ints  # How many milestones his career passed.
    weight: Floats


class _Guess(NamedTuple):
    centre: float
    per_rank: float
    per_year: float
    spread_per_year: float
    trust: float
    club: Floats
    pull: Floats  # The reading's weights times trust, which is what the data pins down.
    cuts: Floats

    @classmethod
    def of(cls, numbers: Floats) -> "_Guess":
        single, club, pull, gaps = np.split(numbers, np.cumsum([5, 2, len(Signs._fields)]))
        return cls._make([*single.tolist(), club, pull, np.cumsum([0.0, *gaps])])


def fit_careers(sample: Sample, role: Role) -> CareerModel:
    """Fit the odds before and after the record together, so that each is calibrated."""
    woba = (_LEAST_WOBA_PULL, 3.0) if role is Role.HITTER else (-3.0, -_LEAST_WOBA_PULL)
    bounds = [
        *(_FREE, _FREE, (-1.0, -_LEAST_YOUTH_EDGE), (-0.2, 0.0), (0.05, 0.9)),
        *(_FREE, _FREE),
        *({"woba": woba, "age": (-3.0, 0.0)}.get(name, _FREE) for name in Signs._fields),
        *[(0.05, 1.0)] * (len(MILESTONES) - 1),
    ]
    start = np.array([np.clip(0.4 if low > 0 else 0.0, low, high) for low, high in bounds])
    best = _Guess.of(minimize(_loss, start, args=(sample,), bounds=bounds, method="SLSQP", tol=1e-9).x.round(4))
    return CareerModel(
        cuts=tuple(best.cuts.round(4).tolist()),
        centre=best.centre,
        per_rank=best.per_rank,
        per_year=best.per_year,
        spread_per_year=best.spread_per_year,
        reading=Signs(*(best.pull / best.trust).round(4).tolist()),
        trust=best.trust,
    )


def _loss(numbers: Floats, sample: Sample) -> float:
    guess = _Guess.of(numbers)
    centre = guess.centre + guess.per_rank * sample.rank + sample.club @ guess.club + guess.per_year * sample.older
    spread = np.exp(guess.spread_per_year * sample.older)
    share = record_share(guess.trust, sample.evidence)
    # A normal prior and a normal reading: the closed form of the update that the bot does cell by cell.
    moved = centre + share * (sample.signs @ guess.pull / guess.trust - centre)
    edges = np.array([-np.inf, *guess.cuts, np.inf])
    low, high = edges[sample.reached], edges[sample.reached + 1]
    loss = _RIDGE * (guess.pull[1:] @ guess.pull[1:] + guess.per_rank**2 + guess.club[1] ** 2)
    for weight, mean, sd in ((_BEFORE_WEIGHT, centre, spread), (1.0, moved, spread * np.sqrt(1 - share))):
        loss -= weight * sample.weight @ np.log(ndtr((high - mean) / sd) - ndtr((low - mean) / sd) + 1e-12)
    return float(loss / sample.weight.sum())
