"""Where a season's figure may finish: a table of chances for a count, and a mixture of curves for a rate."""

from typing import NamedTuple

import numpy as np
from scipy.special import ndtr

from core.outcomes import Floats

LEVELS = (0.1, 0.5, 0.9)
_HALVINGS = 7
_REACH = 6  # Standard deviations.


class Spread(NamedTuple):
    """A mean, a median and an 80% range."""

    mean: float
    p10: float
    p50: float
    p90: float


class Totals(NamedTuple):
    """The distribution of a count: `banked` plus 0, 1, 2... more."""

    banked: float
    pmf: Floats
    spread: Spread

    @classmethod
    def of(cls, banked: float, pmf: Floats) -> "Totals":
        quantiles = (banked + more for more in pmf.cumsum().searchsorted(LEVELS).tolist())
        return cls(banked, pmf, Spread(banked + float(pmf @ np.arange(len(pmf))), *quantiles))

    @property
    def expected(self) -> float:
        return self.spread.mean

    @property
    def values(self) -> Floats:
        return self.banked + np.arange(len(self.pmf), dtype=np.float64)

    @property
    def sd(self) -> float:
        return float(np.sqrt(self.pmf @ (self.values - self.expected) ** 2))

    def at_most(self, values: Floats) -> Floats:
        below = np.concatenate([[0.0], self.pmf.cumsum()])
        return np.asarray(below[np.clip(np.floor(values - self.banked + 1e-12).astype(int) + 1, 0, len(self.pmf))])


def count_chances(means: Floats, variances: Floats, weights: Floats) -> Floats:
    """Return the chances of 0, 1, 2... for counts with these moments, mixed along the last axis by `weights`.

    Each is the binomial, Poisson or negative binomial that fits. All three obey one recursion (Katz's):
    p(k + 1) / p(k) = (a + b k) / (k + 1), with a = mean² / variance and b = 1 - mean / variance.
    """
    variances = np.maximum(variances, 1e-9)
    tails = np.minimum(variances / np.maximum(means, 1e-9), 10)  # A negative binomial's falls off at this scale.
    size = int((means + _REACH * (np.sqrt(variances) + tails)).max()) + 2
    precision, counts = (means / variances)[..., None], np.arange(size - 1.0)
    logs = np.zeros((*means.shape, size))
    ratios = (means[..., None] * precision + (1 - precision) * counts) / (counts + 1)
    np.log(np.maximum(ratios, 1e-100, out=ratios), out=ratios).cumsum(axis=-1, out=logs[..., 1:])
    logs -= logs.max(axis=-1, keepdims=True)
    chances = np.exp(np.maximum(logs, -200, out=logs), out=logs)  # Underflow is slow.
    return np.asarray(((weights / chances.sum(axis=-1))[..., None, :] @ chances)[..., 0, :])


class Normals(NamedTuple):
    """A mixture of curves, which lie along the last axis: normal or, if `skewed`, gamma."""

    means: Floats
    sds: Floats
    weights: Floats
    skewed: bool = False

    def at_most(self, values: Floats) -> Floats:
        values, means, sds = values[..., None], self.means[..., None, :], self.sds[..., None, :]
        if self.skewed:  # A gamma's cube root is nearly normal (Wilson and Hilferty).
            means = np.maximum(means, sds)
            width = sds / means / 3
            scores = (np.cbrt(values / means) - 1) / width + width
        else:
            scores = (values - means) / sds
        return np.asarray((ndtr(scores) @ self.weights[..., None])[..., 0])

    def rows(self, lowest: float) -> list["Rates"]:
        """Summarize each row. No quantile is below `lowest`."""
        mean = np.vecdot(self.weights, self.means)[:, None]
        sd = np.sqrt(np.vecdot(self.weights, (self.means - mean) ** 2 + self.sds**2))[:, None]
        # No distribution has a tenth of its weight more than three deviations out (Cantelli's inequality).
        low, width, wanted = (mean - 3.01 * sd).repeat(len(LEVELS), axis=1), 6.02 * sd, np.array(LEVELS)
        start, end = np.zeros_like(low), np.ones_like(low)
        for _ in range(_HALVINGS):
            width /= 2
            middle = self.at_most(low + width)
            short = middle < wanted
            low, start, end = low + width * short, np.where(short, middle, start), np.where(short, end, middle)
        spreads = np.hstack([mean, np.maximum(low + width * (wanted - start) / (end - start), lowest)]).tolist()
        rows = zip(self.means, self.sds, self.weights, spreads, strict=True)
        return [
            Rates(Normals(means, sds, weights, self.skewed), Spread(*spread)) for means, sds, weights, spread in rows
        ]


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
