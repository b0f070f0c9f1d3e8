"""Many fans' beliefs as one."""

from collections.abc import Sequence

import numpy as np

from core.belief import Belief
from core.outcomes import Floats


def pooled(beliefs: Sequence[Belief], mix: Floats, blur: float) -> Belief:
    """Average beliefs about talent, each fan counting once. A scenario is spread by `blur`, so that it can be drawn."""
    humps = np.concatenate([belief.humps for belief in beliefs])
    humps[humps[:, 1] < blur / 100, 1] = blur
    return Belief.of(beliefs[0].stat, humps, mix)
