"""Looking forward: what is banked, plus what remains, over talent, luck and playing time."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.special import ndtri

from core.batches import batched
from core.belief import Belief, Hump
from core.distributions import LEVELS, Normals, Rates, Spread, Totals
from core.kinds.base import Remainder
from core.outcomes import EMPTY, Floats, Ints, Line
from core.stats import STATS, Stat

__all__ = ["MAX_PA", "Basis", "Forecast", "PlayingTime", "Projection", "Rate", "Rates", "Spread", "Totals"]
__all__ += ["by_time", "project", "project_beliefs", "project_each"]

MAX_PA = 1000  # Still to come in one season.
_AT_A_TIME = 16  # Players. Keeps the arrays within the processor's cache.


class PlayingTime(NamedTuple):
    """The chance of each number of plate appearances (or batters faced) still to come, fewest first."""

    pa: Ints
    weights: Floats

    @classmethod
    def fixed(cls, season_pa: int, played: int) -> "PlayingTime":
        """A season of known length. A player who is past it has nothing left."""
        return cls(np.array([max(season_pa - played, 0)]), np.ones(1))

    @property
    def mean(self) -> float:
        return float(self.weights @ self.pa)

    @property
    def expects_to_play(self) -> bool:
        """Whether enough is left for a fan to make a call on."""
        return self.mean >= 1


class Rate(NamedTuple):
    """What is believed of a stat's true value, and how a count goes with it."""

    humps: tuple[Hump, ...] = ()
    dispersion: float | None = None  # The count's variance over its mean, where the stat's own figure will not do.
    form: float = 0.45  # The correlation with how much he plays: of a count's talent, or of a rate's final figure.


class Basis(NamedTuple):
    """All that one projection rests on."""

    stat: Stat  # With its season's constants.
    rate: Rate
    mix: Floats
    banked: Line
    time: PlayingTime


@dataclass(frozen=True, eq=False)
class Forecast:
    """Where one stat of a player or a club may finish. Priors on totals, odds and the contest need no more."""

    stat: Stat
    so_far: float | None  # None for a rate of nothing.
    final: Totals | Rates
    is_done: bool  # Whether nothing is left to play.
    most: float  # No final total could be larger.
    scenario_chances: tuple[float, ...] = field(default=(), kw_only=True)  # Under a prior, one for each of its guesses.

    @staticmethod
    def of_total(stat: Stat, banked: float, pmf: Sequence[float] | Floats, most: float) -> "Forecast":
        return Forecast(stat, banked, Totals.of(banked, np.asarray(pmf, dtype=np.float64)), most <= banked, most)

    @property
    def expected(self) -> float:
        """The final figure as one number."""
        return self.final.expected

    @property
    def totals(self) -> Totals:
        """The final figure of a count."""
        if not isinstance(self.final, Totals):
            raise TypeError(f"{self.stat.key} is not a count")
        return self.final


@dataclass(frozen=True, eq=False)
class Projection(Forecast):
    """One stat of a player's season."""

    basis: Basis
    posterior: Belief | None = None  # The belief in full, where `basis` only sums it up.

    @property
    def banked(self) -> Line:
        return self.basis.banked

    @property
    def time(self) -> PlayingTime:
        return self.basis.time

    @cached_property
    def belief(self) -> Belief:
        return self.posterior or Belief.of(self.basis.stat, self.basis.rate.humps, self.basis.mix)

    @cached_property
    def talent(self) -> Spread:
        """The true value. For a count it is a rate per plate appearance."""
        return Spread(self.belief.mean, *self.belief.quantiles(LEVELS).tolist())

    @cached_property
    def rest(self) -> Totals | Rates:
        """What he does from here on."""
        if isinstance(self.final, Totals):
            return Totals.of(0.0, self.final.pmf)
        return _finals([self.basis._replace(banked=EMPTY)])[0]


def project(belief: Belief, banked: Line, time: PlayingTime, like: Rate | None = None) -> Projection:
    """Project a belief that has seen whatever should update it. Its luck and form are `like` the house's."""
    return project_beliefs([(belief, banked, time, like)])[0]


def project_beliefs(cases: Sequence[tuple[Belief, Line, PlayingTime, Rate | None]]) -> list[Projection]:
    """Do `project` for several at once."""
    bases = []
    for belief, banked, time, like in cases:
        rate = (like or Rate())._replace(humps=tuple(map(Hump._make, belief.humps.tolist())))
        bases.append(Basis(belief.stat, rate, belief.mix, banked, time))
    return [
        replace(made, posterior=belief, scenario_chances=tuple(hump.weight for hump in made.basis.rate.humps))
        for (belief, *_), made in zip(cases, project_each(bases), strict=True)
    ]


def project_each(bases: Sequence[Basis]) -> list[Projection]:
    if len(bases) == 1:
        return [_projection(bases[0], _finals(bases)[0])]
    alike = defaultdict(list)
    for place, basis in enumerate(bases):
        alike[basis.stat, len(basis.rate.humps), len(basis.time.pa)].append(place)
    finals: dict[int, Totals | Rates] = {}
    for places in alike.values():
        for batch in batched(places, _AT_A_TIME):
            finals.update(zip(batch, _finals([bases[place] for place in batch]), strict=True))
    return [_projection(basis, finals[place]) for place, basis in enumerate(bases)]


def by_time(basis: Basis) -> Sequence[Totals | Rates]:
    """Return the final figure given each of his playing times. Given that, his stats go less closely together."""
    stat, (rest, times) = basis.stat, _remainder([basis])
    if stat.is_count:
        return [Totals.of(stat.of(basis.banked) or 0.0, pmf) for pmf in stat.chances(rest)[0]]
    [means], [sds] = _rate_curves([basis], rest, times)
    return Normals(means, sds, np.broadcast_to(rest.weights[0], means.shape), stat.skewed).rows(stat.lowest)


def _projection(basis: Basis, final: Totals | Rates) -> Projection:
    stat, time = basis.stat, basis.time
    so_far = final.banked if isinstance(final, Totals) else stat.of(basis.banked)
    most = stat.ceiling
    if isinstance(final, Totals):
        most = max(min(final.banked + int(stat.ceiling * time.pa[-1]), stat.most), final.banked)
    return Projection(STATS[stat.key], so_far, final, time.mean < 0.5, most, basis)


def _finals(bases: Sequence[Basis]) -> Sequence[Totals | Rates]:
    """Project one stat for players whose beliefs and playing times have the same shapes."""
    stat, banked, (rest, times) = bases[0].stat, [basis.banked for basis in bases], _remainder(bases)
    if stat.is_count:
        pmfs = (times[:, None] @ stat.chances(rest))[:, 0]
        return [Totals.of(stat.of(line) or 0.0, pmf) for line, pmf in zip(banked, pmfs, strict=True)]
    # With nothing banked and nothing played there is no rate, so ask what it is if he plays.
    blank = np.array([stat.of(line) is None for line in banked])[:, None]
    played = times * (rest.pa[..., 0] > 0)
    times = np.where(blank & played.any(axis=1, keepdims=True), played, times)
    weights = (times / times.sum(axis=1, keepdims=True))[..., None] * rest.weights
    means, sds, weights = (each.reshape(len(bases), -1) for each in (*_rate_curves(bases, rest, times), weights))
    return Normals(means, sds, weights, stat.skewed).rows(stat.lowest)


def _rate_curves(bases: Sequence[Basis], rest: Remainder, times: Floats) -> tuple[Floats, Floats]:
    """Return the mean and deviation of a final rate, given each playing time and hump.

    A season that is cut short was often a bad one, whether by talent or by luck.
    """
    stat, banked = bases[0].stat, [basis.banked for basis in bases]
    blank = np.array([stat.of(line) is None for line in banked])[:, None, None]
    means, variances = stat.finish(rest._replace(pa=np.maximum(rest.pa, blank)), banked)
    sds = np.sqrt(variances + 1e-18)
    if times.shape[1] == 1:
        return means, sds
    ranks, middle = _ranks(times, rest.pa[..., 0])
    form = np.array([basis.rate.form for basis in bases])[:, None, None] * (-1 if stat.lower_is_better else 1)
    return np.maximum(means + form * sds * (ranks - middle), stat.lowest), sds * np.sqrt(1 - form**2)


def _ranks(times: Floats, pa: Floats) -> tuple[Floats, Floats]:
    """Return how long each playing time is for him, in standard deviations, and the mean of that over his turns."""
    ranks = ndtri(np.minimum(np.maximum(times.cumsum(axis=1) - times / 2, 0.01), 0.99))
    turns = times * pa + 1e-12
    return ranks[..., None], (np.vecdot(turns, ranks) / turns.sum(axis=1))[:, None, None]


def _remainder(bases: Sequence[Basis]) -> tuple[Remainder, Floats]:
    """Stack the bases. Also return the chance of each playing time."""
    stat = bases[0].stat
    means, sds, weights = np.array([basis.rate.humps for basis in bases]).transpose(2, 0, 1)[:, :, None]
    pa = np.array([basis.time.pa for basis in bases], dtype=np.float64)
    times = np.array([basis.time.weights for basis in bases])
    luck_and_form = [(basis.rate.dispersion or stat.dispersion, basis.rate.form) for basis in bases]
    dispersion, form = np.array(luck_and_form).T[..., None, None]
    if stat.is_count and stat.has_talent and pa.shape[1] > 1:
        # Whoever does well plays more, so his long seasons are his good ones. The expected total does not change.
        ranks, middle = _ranks(times, pa)
        slopes = (-form if stat.lower_is_better else form) * np.minimum(sds / np.maximum(means, 1e-12), 0.5)
        means = means * np.maximum(1 + slopes * ranks, 0) / np.maximum(1 + slopes * middle, 0.1)
    mixes = np.array([basis.mix for basis in bases])
    return Remainder(pa[..., None], means, sds, weights, mixes, dispersion), times
