"""Beliefs about a stat's true value, and the one update that serves them all."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property, partial
from typing import NamedTuple

import numpy as np
from scipy.special import expit, logit

from core.outcomes import Floats, Ints, Line
from core.stats import Stat
from core.tilt import tilt

CURVE_NODES = 161
NEGLIGIBLE = 1e-12  # A candidate's weight.
_CURVE_REACH = 40.0  # Standard deviations. A season can drag a belief far into its tail.
_EDGE = 1e-6


def bayes(log_prior: Floats, log_likelihood: Floats | float) -> tuple[Floats, Floats]:
    """Apply Bayes' theorem along the last axis. Return the log posterior and the log evidence."""
    joint = log_prior + log_likelihood
    peak = joint.max(axis=-1, keepdims=True)
    evidence = peak + np.log(np.exp(joint - peak).sum(axis=-1, keepdims=True))
    return joint - evidence, evidence[..., 0]


class Hump(NamedTuple):
    """One part of a belief, in true-value units: a beta curve, or a scenario when `sd` is zero."""

    mean: float
    sd: float = 0.0
    weight: float = 1.0


def beta_shape(stat: Stat, mean: Floats, sd: Floats) -> tuple[Floats, Floats]:
    """Return the parameters of the beta curve from zero to the stat's ceiling with this mean and spread."""
    share = np.clip(mean / stat.ceiling, _EDGE, 1 - _EDGE)
    size = share * (1 - share) / (sd / stat.ceiling) ** 2 - 1
    size = np.maximum(size, 1 / np.minimum(share, 1 - share))  # Any wider and the curve would be U-shaped.
    return share * size, (1 - share) * size


def curve(
    stat: Stat, mean: Floats, sd: Floats, nodes: int = CURVE_NODES, reach: float = _CURVE_REACH
) -> tuple[Floats, Floats]:
    """Return the values and log weights, each shaped (..., nodes), that stand for smooth curves.

    Nodes crowd near the centre and thin out to `reach` standard deviations. A curve that will not be updated again
    needs only about 21 nodes and a reach of 6.
    """
    alpha, beta = (part[..., None] for part in beta_shape(stat, mean, sd))
    steps = np.linspace(-1, 1, nodes) * np.arcsinh(reach)
    width = np.minimum(np.sqrt(1 / alpha + 1 / beta), 16 / reach)
    share = np.clip(expit(logit(alpha / (alpha + beta)) + width * np.sinh(steps)), 1e-12, 1 - 1e-9)
    log_weights, _ = bayes(np.log(np.cosh(steps)), alpha * np.log(share) + beta * np.log1p(-share))
    return share * stat.ceiling, log_weights


def scenarios(stat: Stat, values: Floats) -> tuple[Floats, Floats]:
    """Return exact values as curves of one node."""
    return np.clip(values, _EDGE, stat.ceiling - _EDGE)[..., None], np.zeros((*values.shape, 1))


@dataclass(frozen=True, eq=False)
class Belief:
    """A distribution over a stat's true value, held as weighted candidate values.

    For `projection.finals` alone, the arrays may have a row for each of several beliefs.
    """

    stat: Stat
    values: Floats
    log_weights: Floats
    find_mixes: Callable[[], Floats]  # Put off, because a count that is never updated needs none.
    hump_of: Ints  # Which of the humps each value came from.

    @classmethod
    def of(cls, stat: Stat, humps: Sequence[Hump], mix: Floats) -> "Belief":
        """Build a belief about a player whose outcomes otherwise look like `mix`."""
        parts = [curve(stat, mean, sd) if sd else scenarios(stat, mean) for mean, sd, _ in np.array(humps)]
        values = np.concatenate([values for values, _ in parts])
        hump_of = np.repeat(np.arange(len(humps)), [len(values) for values, _ in parts])
        log_weights, _ = bayes(
            np.concatenate([log_weights for _, log_weights in parts]),
            np.log([hump.weight for hump in humps])[hump_of],
        )
        return cls(stat, values, log_weights, cache(partial(tilt, stat, mix, values)), hump_of)

    @cached_property
    def mixes(self) -> Floats:
        """The mix of outcomes that each value implies."""
        return self.find_mixes()

    def log_likelihood(self, counts: Floats) -> Floats:
        """Return the log chance of results in the order they came, under each value. `counts` is (..., 12)."""
        return np.asarray(counts @ np.log(self.mixes).T)

    def log_evidence(self, counts: Floats) -> Floats:
        """Return the log chance that this belief gave to the results."""
        return bayes(self.log_weights, self.log_likelihood(counts))[1]

    def updated(self, line: Line) -> "Belief":
        return replace(self, log_weights=bayes(self.log_weights, self.log_likelihood(line.counts))[0])

    def given(self, hump: int) -> "Belief":
        """Return the belief if one scenario or curve were known to be the true one."""
        chosen = self.hump_of == hump
        log_weights, _ = bayes(self.log_weights[chosen], 0.0)
        return Belief(self.stat, self.values[chosen], log_weights, lambda: self.mixes[chosen], self.hump_of[chosen] * 0)

    @cached_property
    def weights(self) -> Floats:
        return np.exp(self.log_weights)

    @property
    def mean(self) -> float:
        return float(self.weights @ self.values)

    @property
    def sd(self) -> float:
        return float(np.sqrt(self.weights @ (self.values - self.mean) ** 2))

    @property
    def hump_chances(self) -> Floats:
        """The chance of each scenario or curve, in the order given."""
        return np.asarray(np.bincount(self.hump_of, self.weights), dtype=np.float64)

    @property
    def is_smooth(self) -> bool:
        return bool(np.bincount(self.hump_of).min() > 1)

    def at_most(self, values: Floats) -> Floats:
        """Return the chance that the true value is no more than each of `values`."""
        chance = np.zeros_like(values)
        for hump in range(self.hump_of[-1] + 1):
            nodes, weights = self.values[self.hump_of == hump], self.weights[self.hump_of == hump]
            # A curve's node stands for the stretch around it, so half of its weight lies below it.
            below = weights.cumsum() - (weights / 2 if len(nodes) > 1 else 0)
            chance += np.interp(values, nodes, below, left=0, right=weights.sum())
        return chance

    def density(self, values: Floats) -> Floats:
        """Return the height of a smooth belief at each of `values`."""
        height = np.zeros_like(values)
        for hump in range(self.hump_of[-1] + 1):
            nodes, weights = self.values[self.hump_of == hump], self.weights[self.hump_of == hump]
            height += np.interp(values, nodes, weights / np.maximum(np.gradient(nodes), 1e-15), left=0, right=0)
        return height

    def quantiles(self, levels: Sequence[float]) -> Floats:
        nodes = np.sort(self.values)
        below = self.at_most(nodes)
        if self.is_smooth:
            return np.asarray(np.interp(levels, below, nodes))
        return np.asarray(nodes[np.minimum(np.searchsorted(below, levels), len(nodes) - 1)])
