"""Bayes' theorem a step at a time, as the article lays it out."""

from dataclasses import dataclass

import numpy as np
from scipy.special import gammaln

from core.belief import Belief, Hump
from core.outcomes import Line
from core.projection import PlayingTime, Projection, project, project_each
from core.stats import MixStat


@dataclass(frozen=True)
class ScenarioStep:
    """One scenario or curve of the prior."""

    prior: float
    likelihood: float
    posterior: float
    final: float  # His expected final line if this case is the true one.


@dataclass(frozen=True)
class BayesSteps:
    results: Line
    cases: tuple[ScenarioStep, ...]
    evidence: float
    # For a yes-or-no stat the likelihoods are binomial chances of (successes, tries). Otherwise they are relative to
    # the likeliest case, since the chance of one exact line is too small to mean anything.
    binomial: tuple[int, int] | None
    start: Belief
    projection: Projection


def bayes_steps(start: Belief, results: Line, banked: Line, time: PlayingTime) -> BayesSteps:
    """Lay out the update of a belief about talent."""
    stat, updated = start.stat, start.updated(results)
    # Each case's likelihood is the evidence times its posterior over its prior.
    logs = updated.log_evidence + np.logaddexp.reduce(updated.log_weights, axis=-1) - np.log(start.hump_chances)
    binomial, log_scale = None, -logs.max()
    if isinstance(stat, MixStat) and stat.is_yes_or_no:
        successes, tries = map(round, stat.ratios[0].totals(results))
        binomial = successes, tries
        log_scale = gammaln(tries + 1) - gammaln(successes + 1) - gammaln(tries - successes + 1)
    likelihoods, projection = np.exp(logs + log_scale), project(updated, banked, time)
    basis = projection.basis
    alone = [basis._replace(rate=basis.rate._replace(humps=(Hump(mean, sd),))) for mean, sd, _ in basis.rate.humps]
    finals = [each.expected for each in project_each(alone)]
    cases = map(ScenarioStep, start.hump_chances.tolist(), likelihoods.tolist(), projection.scenario_chances, finals)
    return BayesSteps(results, tuple(cases), float(start.hump_chances @ likelihoods), binomial, start, projection)
