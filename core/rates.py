"""Where a rate such as AVG may finish: a normal curve for each pair of talent and playing time.

Arrays have a row for each season asked about, or one row that they all share.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import ndtr

from core.belief import NEGLIGIBLE, Belief
from core.outcomes import Floats, Ints, Line

_GROUPS_A_RADIAN = 4.4  # Seven groups, narrower in the tails.
_HALVINGS = 7


class Normals(NamedTuple):
    """A mixture of normal curves, which lie along the last axis."""

    means: Floats
    sds: Floats
    weights: Floats

    def at_most(self, values: Floats) -> Floats:
        chances = ndtr((values[..., None] - self.means[..., None, :]) / self.sds[..., None, :])
        return np.asarray((chances @ self.weights[..., None])[..., 0])

    def summary(self, levels: Sequence[float]) -> Floats:
        """Return each row's mean, and then its quantiles at `levels`, which lie from 0.1 to 0.9."""
        mean = np.vecdot(self.weights, self.means)[:, None]
        sd = np.sqrt(np.vecdot(self.weights, (self.means - mean) ** 2 + self.sds**2))[:, None]
        # No distribution has a tenth of its weight more than three deviations out (Cantelli's inequality).
        low, width, wanted = (mean - 3.01 * sd).repeat(len(levels), axis=1), 6.02 * sd, np.array(levels)
        start, end = np.zeros_like(low), np.ones_like(low)
        for _ in range(_HALVINGS):
            width /= 2
            middle = self.at_most(low + width)
            short = middle < wanted
            low, start, end = low + width * short, np.where(short, middle, start), np.where(short, end, middle)
        return np.hstack([mean, np.maximum(low + width * (wanted - start) / (end - start), 0)])


def final_rates(belief: Belief, banked: Sequence[Line], pa: Ints, pa_weights: Floats) -> Normals:
    """Return a row for each of the banked lines."""
    stat, (chances, mixes, doubts) = belief.stat, _groups(belief)
    totals = np.array([[ratio.totals(line) for line in banked] for ratio in stat.ratios])
    # With nothing banked and nothing played there is no rate, so ask what it is if he plays.
    blank = (totals[..., 1] == 0).any(axis=0)[:, None]
    played = pa_weights * (pa > 0)
    weights = np.where(blank & played.any(axis=-1, keepdims=True), played, pa_weights)
    weights = (weights / weights.sum(axis=-1, keepdims=True))[:, :, None] * chances[:, None, :]
    turns = np.maximum(pa, blank)[:, :, None]

    # From here the axes are season, playing time and group.
    means, unplayed, slopes = np.full(weights.shape, stat.offset), np.zeros(weights.shape), []
    for ratio, (above, below) in zip(stat.ratios, totals.mT[..., None, None], strict=True):
        final_below = below + turns * (mixes @ ratio.below)[:, None]
        value = (above + turns * (mixes @ ratio.above)[:, None]) / final_below
        means += value
        unplayed += (1 - below / final_below) / len(stat.ratios)
        slopes += [1 / final_below, -value / final_below]
    # Luck is the covariance of one turn's numerators and denominators, seen through the rate's slope in each.
    worths = np.array([side for ratio in stat.ratios for side in (ratio.above, ratio.below)])
    centred = worths - (mixes @ worths.T)[..., None]
    by_group = np.stack(slopes, axis=-1).swapaxes(1, 2)
    luck = turns * np.vecdot(by_group @ ((centred * mixes[:, :, None]) @ centred.mT), by_group).mT
    sds = np.sqrt(np.maximum(luck + unplayed**2 * doubts[:, None], 1e-18))
    return Normals(*(each.reshape(len(banked), -1) for each in (means, sds, weights)))


def _groups(belief: Belief) -> tuple[Floats, Floats, Floats]:
    """Merge neighbouring candidates, since luck blurs them anyway. Return each group's chance, mix and variance."""
    weights, values = np.atleast_2d(belief.weights), belief.values[..., None]
    group = belief.hump_of + np.floor(np.arcsin(np.sqrt(np.minimum(weights.cumsum(axis=1), 1))) * _GROUPS_A_RADIAN)
    members = group[:, None] == np.unique(group[weights > NEGLIGIBLE])[:, None]
    # The trace gives a mix to a group that is empty in some rows.
    shares = members * weights[:, None] + 1e-100
    chances = shares.sum(axis=-1)
    means = shares @ np.concatenate([values, values**2, belief.mixes], axis=-1) / chances[..., None]
    return chances, means[..., 2:], np.maximum(means[..., 1] - means[..., 0] ** 2, 0)
