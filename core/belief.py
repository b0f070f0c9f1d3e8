"""Beliefs about a stat's true value, and the one update that serves them all."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.special import expit, logit

from core.outcomes import Floats, Line
from core.stats import Stat

_NODES = 161
_REACH = 40.0  # Standard deviations. A season can drag a belief far into its tail.
_EDGE = 1e-6
_NOTHING = 1e-300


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


def _nodes(stat: Stat, mean: Floats, sd: Floats) -> tuple[Floats, Floats]:
    """Return the values and log weights, each shaped (..., nodes), that stand for humps.

    A curve's nodes crowd near its center. A scenario's all have its one value.
    """
    exact = np.clip(mean, _EDGE, stat.ceiling - _EDGE)[..., None]
    if not sd.any():
        return exact, np.zeros_like(exact)
    alpha, beta = (part[..., None] for part in beta_shape(stat, mean, np.where(sd > 0, sd, stat.about_sd)))
    steps = np.linspace(-1, 1, _NODES) * np.arcsinh(_REACH)
    width = np.minimum(np.sqrt(1 / alpha + 1 / beta), 16 / _REACH)
    share = np.clip(expit(logit(alpha / (alpha + beta)) + width * np.sinh(steps)), 1e-12, 1 - 1e-9)
    log_weights, _ = bayes(np.log(np.cosh(steps)), alpha * np.log(share) + beta * np.log1p(-share))
    return np.where(sd[..., None] > 0, share * stat.ceiling, exact), log_weights


@dataclass(frozen=True, eq=False)
class Belief:
    """Distributions over a stat's true value, held as weighted candidate values shaped (..., humps, nodes).

    Leading axes, if any, are several beliefs or several sets of results. What returns floats is for one belief.
    """

    stat: Stat
    values: Floats
    log_weights: Floats
    mix: Floats  # What the player's outcomes otherwise look like.
    log_evidence: Floats  # The log chance that it gave to the results so far, up to a term that no belief changes.

    @classmethod
    def of(cls, stat: Stat, humps: Sequence[Hump] | Floats, mix: Floats) -> "Belief":
        mean, sd, weight = np.moveaxis(np.array(humps, dtype=np.float64), -1, 0)
        values, log_weights = _nodes(stat, mean, sd)
        log_chances = np.log(np.maximum(weight / weight.sum(axis=-1, keepdims=True), _NOTHING))
        log_weights = np.where(weight[..., None] > 0, log_weights + log_chances[..., None], -np.inf)
        return cls(stat, values, log_weights, mix, np.zeros(mean.shape[:-1]))

    @classmethod
    def many(cls, stat: Stat, beliefs: Sequence[Sequence[Hump]], mixes: Floats) -> "Belief":
        """Stack beliefs, each with its own mix. Those with fewer humps are padded with humps of no weight."""
        most = max(map(len, beliefs))
        padded = [[*humps, *[Hump(stat.typical, 0.0, 0.0)] * (most - len(humps))] for humps in beliefs]
        return cls.of(stat, np.array(padded), mixes)

    def updated(self, lines: Line | Floats) -> "Belief":
        """Update on a line, or on an array of lines shaped (..., fields)."""
        flat = self.values.reshape(*self.values.shape[:-2], -1)
        log_likelihood = self.stat.log_likelihood(flat, self.mix, np.asarray(lines, dtype=np.float64))
        log_weights, log_evidence = bayes(self.log_weights.reshape(*self.log_weights.shape[:-2], -1), log_likelihood)
        log_weights = log_weights.reshape(*log_evidence.shape, *self.values.shape[-2:])
        return replace(self, log_weights=log_weights, log_evidence=self.log_evidence + log_evidence)

    def rows(self) -> list["Belief"]:
        """Split a belief that was updated on several lines at once."""
        return [
            replace(self, log_weights=weights, log_evidence=evidence)
            for weights, evidence in zip(self.log_weights, self.log_evidence, strict=True)
        ]

    @cached_property
    def weights(self) -> Floats:
        return np.exp(self.log_weights)

    @property
    def hump_chances(self) -> Floats:
        """The chance of each scenario or curve, in the order given."""
        return np.asarray(self.weights.sum(axis=-1))

    @cached_property
    def humps(self) -> Floats:
        """Each hump's mean, standard deviation and chance as they now stand, shaped (..., humps, 3)."""
        within = np.exp(bayes(np.maximum(self.log_weights, -1e300), 0.0)[0])
        within /= within.sum(axis=-1, keepdims=True)
        mean = np.vecdot(within, self.values)
        sd = np.sqrt(np.vecdot(within, (self.values - mean[..., None]) ** 2))
        return np.stack([mean, sd, self.hump_chances], axis=-1)

    @property
    def means(self) -> Floats:
        return np.asarray(np.vecdot(self.weights, self.values).sum(axis=-1))

    @property
    def mean(self) -> float:
        return float(self.means)

    @property
    def sd(self) -> float:
        return float(np.sqrt(np.sum(self.weights * (self.values - self.mean) ** 2)))

    @property
    def is_smooth(self) -> bool:
        return bool((self.values[:, 0] < self.values[:, -1]).all())

    def at_most(self, values: Floats) -> Floats:
        """Return the chance that the true value is no more than each of `values`."""
        chance = np.zeros_like(values)
        for nodes, weights in zip(self.values, self.weights, strict=True):
            if nodes[0] == nodes[-1]:
                chance += weights.sum() * (values >= nodes[0])
            else:  # A curve's node stands for the stretch around it, so half of its weight lies below it.
                chance += np.interp(values, nodes, weights.cumsum() - weights / 2, left=0, right=weights.sum())
        return chance

    def density(self, values: Floats) -> Floats:
        """Return the height of a smooth belief at each of `values`."""
        heights = self.weights / np.maximum(np.gradient(self.values, axis=-1), 1e-15)
        curves = zip(self.values, heights, strict=True)
        return np.asarray(sum(np.interp(values, nodes, height, left=0, right=0) for nodes, height in curves))

    def quantiles(self, levels: Sequence[float]) -> Floats:
        nodes = np.unique(self.values)
        nodes = nodes[:: len(nodes) // 1000 + 1]  # A crowd has hundreds of humps.
        below = self.at_most(nodes)
        if self.is_smooth:
            return np.asarray(np.interp(levels, below, nodes))
        return np.asarray(nodes[np.minimum(np.searchsorted(below, levels), len(nodes) - 1)])
