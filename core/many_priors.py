"""Many priors on one player, updated together.

The numbers are those of `Prior.project`, without building a `Belief` for each of the thousands that one game can move.
"""

from collections.abc import Sequence
from datetime import date
from typing import NamedTuple

import numpy as np

from core.belief import bayes, curve
from core.ledger import Ledger
from core.outcomes import OUTCOME_COUNT, Floats, Ints
from core.priors import Prior
from core.stats import Stat
from core.tilt import tilt

_EDGE = 1e-6
_DAY = 86_400
_EPOCH = date(1970, 1, 1).toordinal()
_PRIORS_AT_A_TIME = 128  # Keeps the arrays within the processor's cache.


class Posteriors(NamedTuple):
    """The first axis is the ledger, and the second the prior."""

    means: Floats
    hump_chances: Floats  # Along a third axis, padded with zeros.


def posteriors(priors: Sequence[Prior], ledgers: Sequence[Ledger]) -> Posteriors:
    """Update priors on one stat by each of the ledgers."""
    counts = np.stack([evidence(priors, ledger) for ledger in ledgers])
    shape = (len(ledgers), len(priors), max(len(prior.terms.humps) for prior in priors))
    log_weights, means = np.full(shape, -np.inf), np.zeros(shape)
    for start in range(0, len(priors), _PRIORS_AT_A_TIME):
        for smooth in (False, True):
            humps = [
                (row, place, *hump)
                for row, prior in enumerate(priors[start : start + _PRIORS_AT_A_TIME], start)
                for place, hump in enumerate(prior.terms.humps)
                if bool(hump.sd) is smooth
            ]
            if humps:
                rows, places, mean, sd, weight = map(np.array, zip(*humps, strict=True))
                stat = priors[0].stat
                values, log_prior = curve(stat, mean, sd) if smooth else _scenarios(stat, mean)
                log_posterior, log_evidence = bayes(log_prior, _log_likelihood(priors, rows, values, counts[:, rows]))
                log_weights[:, rows, places] = np.log(weight) + log_evidence
                means[:, rows, places] = (np.exp(log_posterior) * values).sum(axis=-1)
    chances = np.exp(bayes(log_weights, 0.0)[0])
    return Posteriors((chances * means).sum(axis=-1), chances)


def evidence(priors: Sequence[Prior], ledger: Ledger) -> Floats:
    """Return the counts of `Prior.evidence` for each prior. Only games near its saving need a close look."""
    if not ledger:
        return np.zeros((len(priors), OUTCOME_COUNT))
    saved = np.array([[-np.inf if prior.terms.preseason else prior.saved_day.toordinal()] for prior in priors])
    first = np.array([piece.day.toordinal() if piece.after_day is None else 0 for piece in ledger])
    # A suspended game's turns can be months later than its day.
    last = np.array([max(p.day.toordinal(), _EPOCH + p.turns[-1].ended_at // _DAY if p.turns else 0) for p in ledger])
    later = first > saved + 1
    counts = later @ np.array([piece.line[:OUTCOME_COUNT] for piece in ledger], dtype=np.float64)
    for row, column in np.argwhere(~later & (last >= saved - 1)).tolist():
        counts[row] += priors[row].sees(ledger[column])[:OUTCOME_COUNT]
    return np.asarray(counts)


def _scenarios(stat: Stat, values: Floats) -> tuple[Floats, Floats]:
    return np.clip(values, _EDGE, stat.ceiling - _EDGE)[:, None], np.zeros((len(values), 1))


def _log_likelihood(priors: Sequence[Prior], rows: Ints, values: Floats, counts: Floats) -> Floats:
    """Return the log chance of each hump's counts at each of its values, up to a constant for each prior."""
    stat = priors[0].stat
    if stat.is_yes_or_no:
        successes, tries = counts @ stat.ratios[0].above, counts @ stat.ratios[0].below
        return np.asarray(successes[..., None] * np.log(values) + (tries - successes)[..., None] * np.log1p(-values))
    mixes = tilt(stat, np.array([priors[row].terms.mix for row in rows.tolist()]), values)
    return np.asarray((np.log(mixes) @ counts[..., None])[..., 0])
