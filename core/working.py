"""Bayes' theorem a step at a time, as the article lays it out."""

from dataclasses import dataclass

import numpy as np
from scipy.special import gammaln

from core.belief import Belief
from core.outcomes import Line
from core.projection import PlayingTime, Projection


@dataclass(frozen=True)
class Case:
    """One scenario or curve of the prior."""

    prior: float
    likelihood: float
    posterior: float
    final: float  # His expected final line if this case is the true one.


@dataclass(frozen=True)
class Working:
    results: Line
    cases: tuple[Case, ...]
    evidence: float
    # For a yes-or-no stat the likelihoods are binomial chances of (successes, tries). Otherwise they are relative to
    # the likeliest case, since the chance of one exact line is too small to mean anything.
    binomial: tuple[int, int] | None
    start: Belief
    projection: Projection


def show_working(start: Belief, results: Line, banked: Line, time: PlayingTime) -> Working:
    stat, updated = start.stat, start.updated(results)
    alone = [start.given(hump) for hump in range(len(start.hump_chances))]
    binomial = None
    if stat.is_yes_or_no:
        successes, tries = map(round, stat.ratios[0].totals(results))
        binomial = successes, tries
        log_ways = gammaln(tries + 1) - gammaln(successes + 1) - gammaln(tries - successes + 1)
        likelihoods = np.array(
            [
                case.weights
                @ np.exp(log_ways + successes * np.log(case.values) + (tries - successes) * np.log1p(-case.values))
                for case in alone
            ]
        )
    else:
        logs = np.array([case.log_evidence(results.counts) for case in alone])
        likelihoods = np.exp(logs - logs.max())
    cases = tuple(
        Case(
            float(prior), float(likelihood), float(posterior), Projection(case.updated(results), banked, time).expected
        )
        for case, prior, likelihood, posterior in zip(
            alone, start.hump_chances, likelihoods, updated.hump_chances, strict=True
        )
    )
    return Working(
        results, cases, float(start.hump_chances @ likelihoods), binomial, start, Projection(updated, banked, time)
    )
