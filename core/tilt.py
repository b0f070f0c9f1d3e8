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
    """Return a mix for each of `values`, shaped (..., values, 12). A first axis, if any, is players."""
    mix = np.maximum(mix, _SMALLEST_SHARE)
    mix /= mix.sum(axis=-1, keepdims=True)
    effect = stat.gradient(mix)
    effect /= effect.max(axis=-1, keepdims=True) - effect.min(axis=-1, keepdims=True)
    involved = mix * stat.involves
    weights = (involved / involved.sum(axis=-1, keepdims=True))[..., None, :]

    def turned(angles: Floats) -> Floats:
        # NumPy is twice as quick with the long axis last.
        shares = np.exp(effect[..., None] * angles[..., None, :])
        shares /= weights @ shares
        shares *= involved[..., None]
        shares += (mix - involved)[..., None]
        return shares.mT

    def angles_for(wanted: Floats, reached: Floats) -> Floats:
        usable = np.isfinite(reached)
        return np.asarray(np.interp(wanted, reached[usable], tried[usable]))

    # A yes-or-no stat is a straight line in log odds, so interpolating there is exact.
    tried = _ANGLES[::16] if stat.is_yes_or_no else _ANGLES
    wanted, reached = (np.atleast_2d(logit(each / stat.ceiling)) for each in (values, stat.true_value(turned(tried))))
    return turned(np.reshape(list(map(angles_for, wanted, reached)), values.shape))
