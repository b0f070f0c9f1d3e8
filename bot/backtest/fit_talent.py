"""Fitting the talent model, so that its beliefs on each day best predict the rest of that season."""

import numpy as np
from scipy.optimize import nnls
from scipy.special import expit

from bot.backtest.samples import Sample
from core.house import talent
from core.house.history import RECORD_VIEWS
from core.house.links import LINK_COUNT, Link
from core.house.parameters import TalentParameters
from core.house.reading import chosen
from core.house.statcast import MEASURE_COUNT
from core.house.talent import TAIL, Prior
from core.outcomes import Floats, Role

_FIRST_SCALE = 0.15
_FEATURE_WORTH = 0.05  # What a feature is expected to add, as a share of the prior's scale.
_OWN_VIEW_WORTH, _OTHER_VIEW_WORTH = 2.0, 0.3  # Times that, for further views of this link's record and of another's.
# The smaller this is, the sooner a feature that proves useful escapes the penalty. Pitchers have a few strong ones.
_FEATURE_TAIL = {Role.HITTER: 4.0, Role.PITCHER: 1.0}
_SIGN_WORTH = 0.06
_OVERLAP = 6.0  # A season's days share most of their future, so they are worth this many times less than they seem.
_SPREAD_PENALTY = 8.0


def fit_talent(sample: Sample, role: Role) -> TalentParameters:
    sample = chosen(sample, sample.pa > 0)
    opening, tail = chosen(sample, sample.tally.day <= 0), _FEATURE_TAIL[role]
    basis = _basis(opening)
    preseason = np.zeros((sample.history.talent.shape[1], LINK_COUNT))
    in_season = np.zeros((LINK_COUNT + sample.signs.shape[1], LINK_COUNT))
    spread = np.zeros((sample.history.spread.shape[1], LINK_COUNT))
    spread[0] = np.log(_FIRST_SCALE)
    fitted = [link for link in range(LINK_COUNT) if sample.tries[:, link].any()]
    spread[0, [link for link in range(LINK_COUNT) if link not in fitted]] = np.log(0.03)
    for _ in range(2):
        scale = _prior(opening, preseason, spread).scale
        for link in fitted:
            preseason[:, link] = basis @ _fit_preseason(opening, basis, link, scale[:, link], tail)
        prior = _prior(sample, preseason, spread)
        inputs = _inputs(sample, prior)
        for link in fitted:
            start = np.append(in_season[:, link], spread[:, link])
            found = _fit_in_season(sample, link, prior.centre[:, link], inputs, start, tail)
            in_season[:, link], spread[:, link] = np.split(found, [len(in_season)])
    prior = _prior(sample, preseason, spread)
    nudged = Prior(prior.centre + _inputs(sample, prior) @ in_season, prior.scale)
    doubt, correlation = _fit_doubt(sample, nudged)
    return TalentParameters(*(part.tolist() for part in (preseason, spread, in_season, doubt, correlation)))


def _prior(sample: Sample, preseason: Floats, spread: Floats) -> Prior:
    return Prior(sample.history.talent @ preseason, np.exp(np.einsum("pfl,fl->pl", sample.history.spread, spread)))


def _inputs(sample: Sample, prior: Prior) -> Floats:
    return talent.nudges(prior, sample.tally, sample.signs, sample.so_far)


def _working(successes: Floats, tries: Floats, log_odds: Floats, variance: Floats) -> tuple[Floats, Floats]:
    """Return each row's weight, and its miss in log odds, for a step of a logistic regression."""
    rate = expit(log_odds)
    information = tries * rate * (1 - rate)
    damping = 1 + np.average(information * variance, weights=tries)  # One player's trials are not independent.
    return information / damping, (successes - tries * rate) / (information + 1e-9)


def _sizes(inputs: Floats, tries: Floats) -> Floats:
    """Return each feature's typical size."""
    return np.asarray(np.sqrt(np.average(inputs**2, axis=0, weights=tries)) + 1e-3)


def _relevance(coefficients: Floats, penalty: Floats, covariance: Floats, expected: Floats, tail: float) -> Floats:
    """Return the next penalty for coefficients with a heavy-tailed prior of the `expected` size (MacKay's update)."""
    determined = 1 - penalty * np.diag(covariance)
    return np.asarray((determined + tail) / (coefficients**2 + tail * expected**2))


def _basis(sample: Sample) -> Floats:
    """Return the change of features that leaves of each Statcast measure only what his record does not already say.

    Otherwise the penalty would resist the large, opposed coefficients that trading one for the other takes.
    """
    features = sample.history.talent * np.sqrt(sample.pa)[:, None]
    measures, record = slice(-MEASURE_COUNT, None), slice(-MEASURE_COUNT - LINK_COUNT - 1, -MEASURE_COUNT)
    basis = np.eye(features.shape[1])
    basis[record, measures] = -np.linalg.lstsq(features[:, record], features[:, measures], rcond=1e-3)[0]
    return basis


def _fit_preseason(sample: Sample, basis: Floats, link: int, scale: Floats, tail: float) -> Floats:
    inputs, recency = sample.history.talent @ basis, sample.recency
    recency = recency * recency.sum() / (recency**2).sum()  # So that the weights add up to the sample's real worth.
    successes, tries = sample.successes[:, link] * recency, sample.tries[:, link] * recency
    variance = scale**2 * TAIL / (TAIL - 2)
    expected = _FEATURE_WORTH * np.average(scale, weights=tries) / _sizes(inputs, tries)
    views = expected[LINK_COUNT : RECORD_VIEWS * LINK_COUNT].reshape(-1, LINK_COUNT)
    views *= np.where(np.arange(LINK_COUNT) == link, _OWN_VIEW_WORTH, _OTHER_VIEW_WORTH)
    expected[-MEASURE_COUNT - LINK_COUNT - 1 : -MEASURE_COUNT - 1] *= _OTHER_VIEW_WORTH
    expected[link] = 1.0  # His own record.
    coefficients, penalty = np.zeros(inputs.shape[1]), 1 / expected**2
    for _ in range(10):
        centre = inputs @ coefficients
        log_odds = talent.expected_log_odds(centre, variance, sample.setting[:, link])
        weights, misses = _working(successes, tries, log_odds, variance)
        covariance = np.asarray(np.linalg.inv((inputs.T * weights) @ inputs + np.diag(penalty)), np.float64)
        step = covariance @ (inputs.T @ (weights * misses) - penalty * coefficients)
        coefficients += step / max(np.abs(inputs @ step).max() / 2, 1)
        penalty = _relevance(coefficients, penalty, covariance, expected, tail)
    return coefficients


def _fit_in_season(sample: Sample, link: int, centre: Floats, inputs: Floats, start: Floats, tail: float) -> Floats:
    """Fit the nudges and the prior's scale together, through the update itself, by Gauss-Newton steps."""
    # A link's own results enter through its likelihood alone. Strikeouts do hint at power, but too faintly to be
    # worth a projection that rises when he strikes out.
    barred = [link, Link.STRIKEOUT] if link == Link.HOME_RUN else [link]
    inputs = inputs * ~np.isin(np.arange(inputs.shape[1]), barred)
    spread, tally, count = sample.history.spread[:, :, link], sample.tally, inputs.shape[1]
    tries = sample.tries[:, link]
    expected = _SIGN_WORTH * np.exp(np.average(spread @ start[count:], weights=tries)) / _sizes(inputs, tries)
    penalty = np.concatenate([1 / expected**2, [0.5], np.full(spread.shape[1] - 1, _SPREAD_PENALTY)])
    neutral = np.log(_FIRST_SCALE) * (np.arange(len(start)) == count)
    found = start.copy()
    for _ in range(4):
        prior = Prior(centre + inputs @ found[:count], np.exp(spread @ found[count:]))
        setting = sample.so_far[:, link] + tally.park[:, link]
        posterior = talent.update(prior, tally.successes[:, link], tally.tries[:, link], setting)
        mean, variance = posterior.moments()
        # The slope of a posterior mean is its covariance with the slope of the log prior.
        offsets = (posterior.nodes - prior.centre[:, None]) / prior.scale[:, None]
        pulls = (TAIL + 1) * offsets / (TAIL + offsets**2) * posterior.weights * (posterior.nodes - mean[:, None])
        by_centre, by_scale = pulls.sum(axis=1) / prior.scale, (pulls * offsets).sum(axis=1)
        slopes = np.column_stack([inputs * by_centre[:, None], spread * by_scale[:, None]])
        log_odds = talent.expected_log_odds(mean, variance, sample.setting[:, link])
        weights, misses = _working(sample.successes[:, link], tries, log_odds, variance)
        covariance = np.linalg.inv((slopes.T * weights) @ slopes / _OVERLAP + np.diag(penalty))
        step = covariance @ (slopes.T @ (weights * misses) / _OVERLAP - penalty * (found - neutral))
        found += step / max(np.abs(spread @ step[count:]).max(), 1)
        penalty[:count] = _relevance(found[:count], penalty[:count], covariance[:count, :count], expected, tail)
    return found


def _fit_doubt(sample: Sample, prior: Prior) -> tuple[Floats, Floats]:
    """Fit how far true rates stray from the forecast, and how the links' misses go together."""
    tally = sample.tally
    mean, variance = talent.update(prior, tally.successes, tally.tries, sample.so_far + tally.park).moments()
    rate = expit(talent.expected_log_odds(mean, variance, sample.setting))
    information = sample.tries * rate * (1 - rate)
    misses = (sample.successes - sample.tries * rate) / (information + 1e-9)
    weights = information / (1 + information * variance)
    design = np.stack(np.broadcast_arrays(variance, 1.0, sample.history.newness[:, None]))
    doubt = np.zeros((len(design), LINK_COUNT))
    for link in np.flatnonzero(information.any(axis=0)):
        excess = misses[:, link] ** 2 - 1 / (information[:, link] + 1e-9)
        doubt[:, link] = nnls((design[:, :, link] * weights[:, link]).T, excess * weights[:, link])[0]
    doubt[0] = np.maximum(doubt[0], 0.25)
    sd = np.sqrt(np.einsum("fpl,fl->pl", design, doubt))
    seen, possible = weights * sd * misses, weights * sd**2
    correlation = seen.T @ seen / (possible.T @ possible + 100 * _OVERLAP)
    np.fill_diagonal(correlation, 1)
    values, vectors = np.linalg.eigh(correlation)
    return doubt, (vectors * np.maximum(values, 0.05)) @ vectors.T
