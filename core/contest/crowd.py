"""Many fans' beliefs as one."""

from collections.abc import Sequence
from functools import partial

import numpy as np
from scipy.special import ndtr

from core.belief import Belief
from core.outcomes import Floats
from core.tilt import tilt

_CELLS = 200
_TAILS = (0.0005, 0.9995)


def pooled(beliefs: Sequence[Belief], mix: Floats, blur: float) -> Belief:
    """Average the beliefs, each fan counting once. An exact scenario is spread by `blur`, so that it can be drawn."""
    stat = beliefs[0].stat
    ends = np.array([belief.quantiles(_TAILS) for belief in beliefs])
    edges = np.linspace(max(ends.min() - 4 * blur, 0), min(ends.max() + 4 * blur, stat.ceiling), _CELLS + 1)
    below = np.mean([_at_most(belief, edges, blur) for belief in beliefs], axis=0)
    below[[0, -1]] = 0, 1
    values = (edges[:-1] + edges[1:]) / 2
    log_weights = np.log(np.maximum(np.diff(below), 1e-300))
    return Belief(stat, values, log_weights, partial(tilt, stat, mix, values), np.zeros(_CELLS, dtype=np.int64))


def _at_most(belief: Belief, edges: Floats, blur: float) -> Floats:
    if belief.is_smooth:
        return belief.at_most(edges)
    return np.asarray(ndtr((edges[:, None] - belief.values) / blur) @ belief.weights)
