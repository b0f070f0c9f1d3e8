"""Many beliefs about one stat, updated together.

The numbers are those of `Belief.updated`, without building a `Belief` for each of the thousands that one game can move.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from core.batches import batched
from core.belief import Hump, bayes, curve, scenarios
from core.outcomes import Floats
from core.stats import Stat
from core.tilt import tilt

_HUMPS_AT_A_TIME = 32  # Keeps the arrays within the processor's cache.


class Posteriors(NamedTuple):
    """The first axis is the set of results, and the second the belief."""

    means: Floats
    hump_chances: Floats  # Along a third axis, padded with zeros.
    log_evidence: Floats  # Up to a term that depends only on the results and the mix.


def update_many(stat: Stat, beliefs: Sequence[Sequence[Hump]], mixes: Floats, counts: Floats) -> Posteriors:
    """Update each belief, with its own mix, on each of its sets of results. `counts` is (sets, beliefs, 12)."""
    shape = (len(counts), len(beliefs), max(map(len, beliefs)))
    log_weights, means = np.full(shape, -np.inf), np.zeros(shape)
    humps = [(row, place, *hump) for row, belief in enumerate(beliefs) for place, hump in enumerate(belief)]
    for smooth in (False, True):
        for batch in batched([hump for hump in humps if bool(hump[3]) is smooth], _HUMPS_AT_A_TIME):
            rows, places, mean, sd, weight = map(np.array, zip(*batch, strict=True))
            values, log_prior = curve(stat, mean, sd) if smooth else scenarios(stat, mean)
            log_posterior, log_evidence = bayes(log_prior, _log_likelihood(stat, mixes[rows], values, counts[:, rows]))
            log_weights[:, rows, places] = np.log(weight) + log_evidence
            means[:, rows, places] = np.vecdot(np.exp(log_posterior), values)
    log_chances, log_evidence = bayes(log_weights, 0.0)
    return Posteriors(np.vecdot(np.exp(log_chances), means), np.exp(log_chances), log_evidence)


def _log_likelihood(stat: Stat, mixes: Floats, values: Floats, counts: Floats) -> Floats:
    if stat.is_yes_or_no:
        successes, tries = counts @ stat.ratios[0].above, counts @ stat.ratios[0].below
        return np.asarray(successes[..., None] * np.log(values) + (tries - successes)[..., None] * np.log1p(-values))
    return np.asarray((np.log(tilt(stat, mixes, values)) @ counts[..., None])[..., 0])
