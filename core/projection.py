"""Looking forward: what is banked, plus what remains, over both talent and playing time."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from typing import NamedTuple

import numpy as np
from scipy.special import gammaln

from core.belief import NEGLIGIBLE, Belief
from core.outcomes import EMPTY, Floats, Ints, Line
from core.rates import Normals, final_rates

MAX_PA = 1000  # Still to come in one season. `count_pmf` stays inside a float's range up to here.
_MAX_RATE = 2 / 3  # Likewise.
_LEVELS = (0.1, 0.5, 0.9)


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

    @property
    def expects_a_turn(self) -> bool:
        """Whether enough is left for a fan to make a call on."""
        return self.mean >= 1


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


class Totals(NamedTuple):
    """The distribution of a count: `banked` plus 0, 1, 2... more."""

    banked: float
    pmf: Floats
    spread: Spread

    @property
    def expected(self) -> float:
        return self.spread.mean

    def at_most(self, values: Floats) -> Floats:
        below = np.concatenate([[0.0], self.pmf.cumsum()])
        return np.asarray(below[np.clip(np.floor(values - self.banked).astype(int) + 1, 0, len(self.pmf))])


class Rates(NamedTuple):
    """The distribution of a rate."""

    curves: Normals
    spread: Spread

    @property
    def expected(self) -> float:
        """The median, since short seasons skew the mean."""
        return self.spread.p50

    def at_most(self, values: Floats) -> Floats:
        return self.curves.at_most(values)


def finals(belief: Belief, banked: Sequence[Line], time: PlayingTime) -> Sequence[Totals | Rates]:
    """Return where each banked line may finish. The belief and the time have a row for each, or serve them all."""
    if not belief.stat.is_count:
        rows = final_rates(belief, banked, *time)
        summaries = rows.summary(_LEVELS).tolist()
        return [Rates(Normals(*row), Spread(*summary)) for summary, *row in zip(summaries, *rows, strict=True)]
    live = (np.atleast_2d(belief.weights) > NEGLIGIBLE).any(axis=0)
    pmf = count_pmf(belief.values[..., live], belief.weights[..., live], time)
    counts = [belief.stat.of(line) or 0.0 for line in banked]
    spreads = (count_spreads(pmf) + np.array(counts)[:, None]).tolist()
    pmfs = np.broadcast_to(pmf, (len(counts), pmf.shape[-1]))
    return [Totals(count, each, Spread(*spread)) for count, each, spread in zip(counts, pmfs, spreads, strict=True)]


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

    @property
    def rest(self) -> Totals | Rates:
        """What he does from here on."""
        return self._rest_and_final[0]

    @property
    def final(self) -> Totals | Rates:
        """His line at the end of the season."""
        return self._rest_and_final[1]

    @property
    def expected(self) -> float:
        """The final line as one number."""
        return self.final.expected

    @property
    def is_done(self) -> bool:
        """Whether he has nothing left to play."""
        return self.time.mean < 0.5

    @cached_property
    def _rest_and_final(self) -> Sequence[Totals | Rates]:
        return finals(self.belief, (EMPTY, self.banked), self.time)
