"""From a stat's true value to a whole mix of outcomes.

A belief speaks of one number, but a likelihood needs the chance of every outcome. Tilting multiplies each outcome's
share by exp(angle * its effect on the stat), which is the least change to the player's mix that reaches the value.
For a yes-or-no stat the likelihood that results is exactly binomial.
"""

import numpy as np
from scipy.special import logit

from core.outcomes import Floats
from core.stats import Stat

_SMALLEST_SHARE = 1e-7  # No outcome is impossible, so no result has zero likelihood.
_ANGLES = 0.5 * np.sinh(np.linspace(-4.6, 4.6, 257))  # Closest together near the player's own mix.


def tilt(stat: Stat, mix: Floats, values: Floats) -> Floats:
    """Return a mix for each of `values`, shaped (len(values), 12)."""
    mix = np.maximum(mix, _SMALLEST_SHARE)
    mix = mix / mix.sum()
    effect = stat.gradient(mix)
    effect /= np.ptp(effect)
    involved = mix * stat.involves
    untouched = mix - involved

    def turned(angles: Floats) -> Floats:
        shares = involved * np.exp(angles[:, None] * effect)
        return np.asarray(untouched + shares * (involved.sum() / shares.sum(axis=1, keepdims=True)))

    # A yes-or-no stat is a straight line in log odds, so interpolating there is exact.
    reached = stat.true_value(turned(_ANGLES)) / stat.ceiling
    usable = (reached > 0) & (reached < 1)
    return turned(np.interp(logit(values / stat.ceiling), logit(reached[usable]), _ANGLES[usable]))
