"""Two packages of prospects, weighed against each other."""

from collections.abc import Sequence
from functools import reduce
from typing import NamedTuple

import numpy as np

from core.outcomes import Floats
from core.prospects.tiers import Outlook

_WAR_STEP = 0.1


class Verdict(NamedTuple):
    """The chances that the first package produces more WAR, the same (mostly when all bust), or less."""

    first: float
    level: float
    second: float


def weigh(first: Sequence[Outlook], second: Sequence[Outlook]) -> Verdict:
    """Compare the packages' total WAR, taking careers to be independent."""
    ours, theirs = _total_war(first), _total_war(second)
    margin, even = np.convolve(ours, theirs[::-1]), len(theirs) - 1
    return Verdict(float(margin[even + 1 :].sum()), float(margin[even]), float(margin[:even].sum()))


def _total_war(package: Sequence[Outlook]) -> Floats:
    """Return the chance of each total, in steps of `_WAR_STEP` from zero."""
    each = (np.bincount(np.rint(one.war / _WAR_STEP).astype(int), one.chances) for one in package)
    return np.asarray(reduce(np.convolve, each), dtype=np.float64)
