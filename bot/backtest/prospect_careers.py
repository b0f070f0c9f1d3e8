"""Fit the default method's career model by maximum likelihood, with the updates that the bot runs."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from scipy.optimize import LinearConstraint, minimize
from scipy.special import ndtr

from core.outcomes import Floats, Ints, Role
from core.prospects.default import CareerCurve
from core.prospects.parameters import MILESTONES, CareerModel, Fade, RecordWeights
from core.prospects.record import Signs

_RIDGE = 10.0
_PARTIAL_WEIGHT = 0.3  # Of the odds that lack the record before the rank, against those that have it.
# By cross-validation. A club's list ranks loosely, so a season tells more about its players than about a top 100's.
_CLUB_LISTS_SINCE = 0.1
_FREE = (-3.0, 3.0)
# Before a rank, wOBA tells next to nothing, so unconstrained its sign is chance. The floor keeps a good day good.
_LEAST_WOBA_PULL = 0.05
_LEAST_YOUTH_EDGE = 0.02  # Likewise: being a year younger never counts against a prospect.
# The most that the strikeout sign may weigh against wOBA's, so that 100 points of wOBA (2.5 units) outweigh
# 24 points of a hitter's strikeout rate, or 20 of a pitcher's, at any level.
_MOST_STRIKEOUT_PULL = {Role.HITTER: 0.55, Role.PITCHER: 0.65}
_WEIGHTS = ("trust", *Signs._fields)


class Records(NamedTuple):
    signs: Floats
    evidence: Floats


class Listings(NamedTuple):
    """Listed players on one day, a row each."""

    rank: Floats  # The top-100 rank's sign, else zero.
    club: Floats  # Two columns that place those outside the top 100: a one, and their club rank's logarithm.
    older: Floats
    earlier: Records
    since: Records
    called_up: Floats  # One if he has first reached the majors since the list.
    years: Floats  # Since the list.
    reached: Ints  # How many milestones his career passed.
    weight: Floats


class CareerFit(NamedTuple):
    model: CareerModel
    club: Floats  # What the columns of `Listings.club` add to the center.

    def prior(self, listings: Listings) -> CareerCurve:
        model = self.model
        placed = model.per_rank * listings.rank + listings.club @ self.club + model.per_year * listings.older
        return CareerCurve(model.center + placed, np.exp(model.spread_per_year * listings.older))

    def when_ranked(self, listings: Listings) -> CareerCurve:
        return self.prior(listings).after_record(self.model.record, *listings.earlier)

    def misfit(self, curve: CareerCurve, listings: Listings) -> float:
        """Return the weighted negative log likelihood of the careers that they had."""
        edges = np.array([-np.inf, *self.model.cuts, np.inf])
        low, high = ((edges[listings.reached + side] - curve.center) / curve.spread for side in (0, 1))
        return float(-listings.weight @ np.log(ndtr(high) - ndtr(low) + 1e-12))


def fit_careers(listings: Listings, role: Role, *, ranked: bool) -> CareerFit:
    """Fit the odds before and after the record together, so that each is calibrated."""

    def fit_of(numbers: Floats) -> CareerFit:
        weights, prior, club, gaps = np.split(numbers, np.cumsum([len(_WEIGHTS), 4, 2]))
        cuts = tuple(np.cumsum([0.0, *gaps]).tolist())
        center, per_rank, per_year, spread_per_year = prior.tolist()
        return CareerFit(CareerModel(cuts, center, per_rank, per_year, spread_per_year, _weights(weights)), club)

    def loss(numbers: Floats) -> float:
        fit = fit_of(numbers)
        penalty = _penalty(fit.model.record) + _RIDGE * (fit.model.per_rank**2 + fit.club[1] ** 2)
        alone, informed = (fit.misfit(curve, listings) for curve in (fit.prior(listings), fit.when_ranked(listings)))
        return float(penalty + _PARTIAL_WEIGHT * alone + informed)

    prior_bounds = [_FREE, _FREE, (-1.0, -_LEAST_YOUTH_EDGE), (-0.2, 0.0)]
    bounds = [*_weight_bounds(role), *prior_bounds, _FREE, _FREE, *[(0.05, 1.0)] * (len(MILESTONES) - 1)]
    return fit_of(_best(loss, listings, bounds, [] if ranked else [_woba_first(role, len(bounds))]))


class SinceRank(NamedTuple):
    weights: RecordWeights
    call_up: float

    def after(self, curve: CareerCurve, listings: Listings) -> CareerCurve:
        return curve.after_record(self.weights, *listings.since).moved(self.call_up * listings.called_up)


def fit_since_rank(fit: CareerFit, october: Listings, role: Role) -> SinceRank:
    """Fit the season after a list, both on top of the earlier record and, as when a fan types one line, without it."""
    october = october._replace(weight=october.weight * np.where(october.club[:, 0], _CLUB_LISTS_SINCE, 1.0))
    starts = ((1.0, fit.when_ranked(october)), (_PARTIAL_WEIGHT, fit.prior(october)))

    def fit_of(numbers: Floats) -> SinceRank:
        return SinceRank(_weights(numbers[:-1]), float(numbers[-1]))

    def loss(numbers: Floats) -> float:
        since = fit_of(numbers)
        penalty = _penalty(since.weights) + _RIDGE * since.call_up**2
        return penalty + sum(part * fit.misfit(since.after(start, october), october) for part, start in starts)

    bounds = [*_weight_bounds(role), (0.0, 3.0)]
    return fit_of(_best(loss, october, bounds, [_woba_first(role, len(bounds))]))


def fit_fade(fit: CareerFit, since: SinceRank, later: Listings) -> Fade:
    start = fit.when_ranked(later)

    def loss(numbers: Floats) -> float:
        return fit.misfit(since.after(start.after_years(Fade(*numbers), later.years), later), later)

    return Fade(*_best(loss, later, [(-1.5, 1.0), (0.25, 10.0)], []).tolist())


def _weights(numbers: Floats) -> RecordWeights:
    """Read trust, then each sign's weight times trust, which is what the data pins down."""
    return RecordWeights(Signs(*(numbers[1:] / numbers[0]).tolist()), float(numbers[0]))


def _penalty(weights: RecordWeights) -> float:
    return _RIDGE * weights.trust**2 * sum(weight**2 for weight in weights.signs[1:])


def _weight_bounds(role: Role) -> list[tuple[float, float]]:
    more, less = (0.0, 3.0), (-3.0, 0.0)
    if role is Role.HITTER:
        results = {"woba": (_LEAST_WOBA_PULL, 3.0), "strikeouts": less, "walks": more}
    else:
        results = {"woba": (-3.0, -_LEAST_WOBA_PULL), "strikeouts": more, "walks": less}
    bounds = {"trust": (0.05, 0.9), "level": more, "age": less, **results}
    return [bounds.get(name, _FREE) for name in _WEIGHTS]


def _woba_first(role: Role, size: int) -> LinearConstraint:
    row, good = np.zeros(size), 1 if role is Role.HITTER else -1
    row[[_WEIGHTS.index("woba"), _WEIGHTS.index("strikeouts")]] = good * _MOST_STRIKEOUT_PULL[role], good
    return LinearConstraint(row, lb=0)


def _best(
    loss: Callable[[Floats], float],
    listings: Listings,
    bounds: Sequence[tuple[float, float]],
    constraints: Sequence[LinearConstraint],
) -> Floats:
    def mean_loss(numbers: Floats) -> float:
        return loss(numbers) / float(listings.weight.sum())

    start = [min(max(0.4 if low > 0 else 0.0, low), high) for low, high in bounds]
    best = minimize(mean_loss, start, bounds=bounds, constraints=constraints, method="SLSQP", tol=1e-9)
    return np.asarray(best.x.round(4))
