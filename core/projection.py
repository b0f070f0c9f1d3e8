"""Looking forward: what is banked, plus what remains, over both talent and playing time."""

from dataclasses import dataclass
from functools import cache, cached_property
from typing import NamedTuple

import numpy as np
from scipy.special import gammaln, ndtr

from core.belief import Belief
from core.outcomes import EMPTY, Floats, Ints, Line

MAX_PA = 1000  # Still to come in one season. `count_pmf` stays inside a float's range up to here.
_MAX_RATE = 2 / 3  # Likewise.
_NEGLIGIBLE = 1e-12
_LEVELS = (0.1, 0.5, 0.9)
_GROUPS_A_RADIAN = 4.4  # Seven groups, narrower in the tails.
_HALVINGS = 7


class PlayingTime(NamedTuple):
    """The chance of each number of plate appearances (or batters faced) still to come, along the last axis."""

    pa: Ints
    weights: Floats

    @classmethod
    def fixed(cls, season_pa: int, played: int) -> "PlayingTime":
        """A season of known length. A player who is past it has nothing left."""
        return cls(np.array([max(season_pa - played, 0)]), np.ones(1))

    @property
    def mean(self) -> float:
        return float(self.weights @ self.pa)


class Spread(NamedTuple):
    """A mean, a median and an 80% range."""

    mean: float
    p10: float
    p50: float
    p90: float


@cache
def _fair_coin_table() -> Floats:
    """Return C(n, k) / 2**n, indexed [n, k]."""
    log_factorial = gammaln(np.arange(MAX_PA + 1) + 1.0)
    table = np.zeros((MAX_PA + 1, MAX_PA + 1))
    for n in range(MAX_PA + 1):
        table[n, : n + 1] = np.exp(log_factorial[n] - log_factorial[: n + 1] - log_factorial[n::-1] - n * np.log(2))
    return table


def count_pmf(rates: Floats, weights: Floats, time: PlayingTime) -> Floats:
    """Return the chances of 0, 1, 2... more, shaped (..., counts). Leading axes are players.

    A binomial is C(n, k) / 2**n * (2 - 2p)**n * (p / (1 - p))**k. No factor involves all of n, k and p, so the sum
    over talent is one matrix product.
    """
    rates = np.clip(rates, 1e-12, _MAX_RATE)
    pa = np.minimum(time.pa, MAX_PA)
    most = (np.where(weights > 1e-7, rates, 0).max(axis=-1) * pa.max(axis=-1)).max()
    size = min(int(most + 4 * np.sqrt(most)) + 8, int(pa.max()) + 1)
    misses = np.exp(pa[..., :, None] * np.log(2 - 2 * rates)[..., None, :]) * weights[..., None, :]
    odds = np.exp(np.maximum(np.log(rates / (1 - rates))[..., :, None] * np.arange(size), -700))
    pmf = (time.weights[..., None, :] @ ((misses @ odds) * _fair_coin_table()[pa, :size]))[..., 0, :]
    return np.asarray(pmf / pmf.sum(axis=-1, keepdims=True))


def count_spreads(pmf: Floats) -> Floats:
    """Return the mean, p10, p50 and p90 of each distribution, shaped (..., 4)."""
    below = pmf.cumsum(axis=-1)
    return np.stack([pmf @ np.arange(pmf.shape[-1]), *((below < level).sum(axis=-1) for level in _LEVELS)], axis=-1)


@dataclass(frozen=True, eq=False)
class Totals:
    """The distribution of a count: `banked` plus 0, 1, 2... more."""

    banked: float
    pmf: Floats

    @cached_property
    def spread(self) -> Spread:
        return Spread(*(self.banked + count_spreads(self.pmf)).tolist())

    def at_most(self, values: Floats) -> Floats:
        below = np.concatenate([[0.0], self.pmf.cumsum()])
        return np.asarray(below[np.clip(np.floor(values - self.banked).astype(int) + 1, 0, len(self.pmf))])


@dataclass(frozen=True, eq=False)
class Rates:
    """The distribution of a rate: a normal curve for each pair of talent and playing time."""

    means: Floats
    sds: Floats
    weights: Floats

    def at_most(self, values: Floats) -> Floats:
        return np.asarray(ndtr((np.asarray(values)[..., None] - self.means) / self.sds) @ self.weights)

    @cached_property
    def spread(self) -> Spread:
        mean = float(self.weights @ self.means)
        sd = np.sqrt(self.weights @ ((self.means - mean) ** 2 + self.sds**2))
        # No distribution has a tenth of its weight more than three deviations out (Cantelli's inequality).
        low, width, levels = np.full(3, mean - 3.01 * sd), 6.02 * sd, np.array(_LEVELS)
        for _ in range(_HALVINGS):
            width /= 2
            low += width * (self.at_most(low + width) < levels)
        start, end = self.at_most(np.stack([low, low + width]))
        points = low + width * np.clip((levels - start) / np.maximum(end - start, 1e-12), 0, 1)
        return Spread(mean, *np.maximum(points, 0).tolist())


@dataclass(frozen=True, eq=False)
class Projection:
    """One stat's season. `belief` has already seen whatever should update it."""

    belief: Belief
    banked: Line
    time: PlayingTime

    @cached_property
    def talent(self) -> Spread:
        """The true value. For a count it is a rate per plate appearance."""
        return Spread(self.belief.mean, *self.belief.quantiles(_LEVELS).tolist())

    @cached_property
    def rest(self) -> Totals | Rates:
        """What he does from here on."""
        if self.belief.stat.is_count:
            return Totals(0.0, count_pmf(self.belief.values[self._live], self.belief.weights[self._live], self.time))
        return self._rates(EMPTY)

    @cached_property
    def final(self) -> Totals | Rates:
        """His line at the end of the season."""
        if self.belief.stat.is_count and isinstance(self.rest, Totals):
            return Totals(self.belief.stat.of(self.banked) or 0.0, self.rest.pmf)
        return self._rates(self.banked)

    @property
    def expected(self) -> float:
        """The final line as one number: a count's mean, or a rate's median, since short seasons skew its mean."""
        return self.final.spread.mean if self.belief.stat.is_count else self.final.spread.p50

    @cached_property
    def _live(self) -> Ints:
        return np.flatnonzero(self.belief.weights > _NEGLIGIBLE)

    @cached_property
    def _groups(self) -> tuple[Floats, Floats, Floats]:
        """Neighbouring candidates merged, since luck blurs them anyway: each group's chance, mix and variance."""
        belief, live = self.belief, self._live
        weights, values = belief.weights[live], belief.values[live]
        group = belief.hump_of[live] + np.floor(np.arcsin(np.sqrt(np.minimum(weights.cumsum(), 1))) * _GROUPS_A_RADIAN)
        starts = np.flatnonzero(np.diff(group, prepend=-1))
        chances = np.add.reduceat(weights, starts)
        columns = np.column_stack([values, values**2, belief.mixes[live]])
        means = np.add.reduceat(columns * weights[:, None], starts) / chances[:, None]
        return chances / chances.sum(), means[:, 2:], np.maximum(means[:, 1] - means[:, 0] ** 2, 0)

    def _rates(self, banked: Line) -> Rates:
        stat = self.belief.stat
        chances, mixes, doubts = self._groups
        pa, weights = self.time.pa.astype(np.float64), self.time.weights
        if stat.of(banked) is None:
            # With nothing banked and nothing played there is no rate, so ask what it is if he plays.
            played = weights * (pa > 0)
            pa, weights = np.maximum(pa, 1), played / played.sum() if played.any() else weights
        means = np.full((len(pa), len(mixes)), stat.offset)
        slopes, unplayed = np.zeros((len(pa), *mixes.shape)), np.zeros_like(means)
        for ratio in stat.ratios:
            above, below = ratio.totals(banked)
            final_below = below + pa[:, None] * (mixes @ ratio.below)
            value = (above + pa[:, None] * (mixes @ ratio.above)) / final_below
            means += value
            slopes += (ratio.above - value[..., None] * ratio.below) / final_below[..., None]
            unplayed += (1 - below / final_below) / len(stat.ratios)
        luck = pa[:, None] * (np.einsum("tgo,go->tg", slopes**2, mixes) - np.einsum("tgo,go->tg", slopes, mixes) ** 2)
        sds = np.sqrt(np.maximum(luck + unplayed**2 * doubts, 1e-18))
        return Rates(means.ravel(), sds.ravel(), (weights[:, None] * chances).ravel())
