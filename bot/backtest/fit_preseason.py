"""Fitting the prior, so that it best predicts each player's whole season."""

import numpy as np
from scipy.optimize import nnls
from scipy.special import expit

from bot.backtest.regression import by_name, linearized, relevance, ridge, sizes
from bot.backtest.samples import SeasonRows
from core.house import preseason
from core.house.features import Features, stacked
from core.house.links import LINK_COUNT, Link
from core.house.parameters import FeatureWeights, PreseasonParameters
from core.house.signs import SIGN_COUNT, SPEEDS
from core.house.talent import expected_log_odds
from core.house.tally import SIGNS
from core.outcomes import Floats, Role

# What a feature is expected to add, as a share of how far players stray from the forecast.
_WORTH = {Role.HITTER: 0.075, Role.PITCHER: 0.05}
_MEASURE_WORTH = {Role.HITTER: 0.1, Role.PITCHER: 0.05}
_OWN_WORTH, _OTHER_WORTH = 0.12, 0.018  # For a further view of this link, and for one of another link.
_PUBLISHED_SHARE = 0.4  # The likeliest share of the way from the house's own view to the publishers'.
_TAIL = {Role.HITTER: 4.0, Role.PITCHER: 1.0}  # Pitchers have a few strong features.
_FEWEST_PA = {Role.HITTER: 50, Role.PITCHER: 0}  # A hitter's shortest seasons were cut short for their results.
_FEWEST_TRACKED = 30  # Players.
_VIEWS = ("lately", "long_ago", "record_if_new", "record_if_old", "gap", "gap_if_new", "steamer_over_zips")
_STEPS = 7


def fit_preseason(seasons: SeasonRows, role: Role) -> tuple[PreseasonParameters, Floats]:
    """Return the parameters, and each row's centre as a fit that had not seen that row would give it."""
    history, pa = seasons.history, seasons.results[:, 1, Link.STRIKEOUT]
    context = preseason.context(history)
    known = stacked(context)
    usual = np.zeros((len(context), len(history.tracking.values)))
    for place, (name, values) in enumerate(history.tracking.values.items()):
        usual[:, place] = ridge(known * history.tracking.trust[name][:, None], values, pa)
    surprises = preseason.surprises(history, known @ usual)

    own, centre = _fit_links(seasons, history.features | surprises, np.zeros((len(pa), LINK_COUNT)), role)
    opinions = history.opinions.features(centre, history.features["newness"])
    published, centre = _fit_links(seasons, opinions, centre, role)
    signs, ballast = _fit_signs(seasons, preseason.sign_features(history, surprises, centre))
    return PreseasonParameters(by_name(context, usual), own, published, signs, ballast), centre


def _beliefs(name: str, link: Link, role: Role) -> tuple[float, float]:
    """Return a feature's likeliest weight, and what it is expected to add beyond that."""
    kind, _, of = name.partition(":")
    own = of == link.name.lower()
    if kind == "record" and own:
        return 0.0, 5.0
    if kind in _VIEWS:
        return _PUBLISHED_SHARE * (own and kind == "gap"), _OWN_WORTH if own else _OTHER_WORTH
    if kind in ("constant", "given"):
        return 0.0, 1.0
    return 0.0, (_MEASURE_WORTH if kind == "measure" else _WORTH)[role]


def _fit_links(seasons: SeasonRows, features: Features, start: Floats, role: Role) -> tuple[FeatureWeights, Floats]:
    """Fit what the features add to `start`. Return their weights, and the centres with each row left out."""
    inputs, pa = stacked(features), seasons.results[:, 1, Link.STRIKEOUT]
    counted = seasons.recency * (pa >= min(_FEWEST_PA[role], np.median(pa)))
    matrix, left_out = np.zeros((len(features), LINK_COUNT)), start.copy()
    for link in Link:
        successes, tries = seasons.results[:, 0, link], seasons.results[:, 1, link]
        if not tries.any():
            continue
        likeliest, worth = np.array([_beliefs(name, link, role) for name in features]).T
        likeliest *= inputs.any(axis=0)  # What the history never had cannot be trusted.
        coefficients, variance, size = likeliest.copy(), np.array(0.2**2), sizes(inputs, tries)
        penalty = (size / worth) ** 2 / variance
        for _ in range(_STEPS):
            log_odds = expected_log_odds(start[:, link] + inputs @ coefficients, variance, seasons.setting[:, link])
            weights, misses = linearized(successes, tries, log_odds, variance)
            weights *= counted
            covariance = np.linalg.inv((inputs.T * weights) @ inputs + np.diag(penalty))
            step = covariance @ (inputs.T @ (weights * misses) - penalty * (coefficients - likeliest))
            coefficients += step / max(np.abs(inputs @ step).max() / 2, 1)
            variance = _true_variance(misses - inputs @ step, tries, log_odds)
            expected = worth * np.sqrt(variance) / size
            penalty = relevance(coefficients - likeliest, penalty, covariance, expected, _TAIL[role])
        leverage = np.minimum(((inputs @ covariance) * inputs).sum(axis=1) * weights, 0.5)
        matrix[:, link] = coefficients
        left_out[:, link] += inputs @ coefficients - misses * leverage / (1 - leverage)
    return by_name(features, matrix), left_out


def _true_variance(misses: Floats, tries: Floats, log_odds: Floats) -> Floats:
    """Return the variance of the misses beyond luck."""
    information = tries * expit(log_odds) * expit(-log_odds)
    excess = np.average(misses**2 - 1 / (information + 1e-9), weights=information**2 / (1 + 0.03 * information) ** 2)
    return np.asarray(np.clip(excess, 0.04**2, 0.5**2))


def _fit_signs(seasons: SeasonRows, features: Features) -> tuple[FeatureWeights, FeatureWeights]:
    """Fit each sign's expected level, and how far a player's true level strays from it."""
    inputs, doubts = stacked(features), preseason.sign_doubts(seasons.history)
    baseline = seasons.sign_levels + preseason.sign_baseline(seasons.history)
    matrix, ballast = np.zeros((len(features), SIGN_COUNT)), np.zeros((len(doubts), SIGN_COUNT))
    ballast[list(doubts).index("constant")] = 1e-9  # A sign that the fit never saw does not move.
    for sign in range(SIGN_COUNT):
        successes, tries = seasons.results[:, :2, SIGNS][:, :, sign].T
        if np.count_nonzero(tries) < _FEWEST_TRACKED:
            continue
        usual_tries = np.average(tries, weights=tries)
        weights = tries / (tries + usual_tries / 3)
        # A stranger's speed is so uncertain that it would drown the small changes in everyone else's.
        fitting = weights * seasons.recency / (1 + 10 * doubts["no_speed"] * (sign in range(SIGN_COUNT)[SPEEDS]))
        for _ in range(3):
            rate = expit(baseline[:, sign] + inputs @ matrix[:, sign])
            misses = (successes / (tries + 1e-9) - rate) / (rate * (1 - rate))
            matrix[:, sign] = ridge(inputs, inputs @ matrix[:, sign] + misses.clip(-3, 3), fitting, 20)
        # A miss's square is the true variance, which goes by `doubts`, plus one trial's variance over the trials.
        design = np.column_stack([stacked(doubts), 1 / (tries + usual_tries / 200)])
        spread = np.ones(len(tries))
        for _ in range(3):
            scale = np.sqrt(weights) / spread
            found = nnls(design * scale[:, None], misses**2 * scale)[0]
            spread = design @ found + 1e-9
        ballast[:, sign] += found[:-1] / max(found[-1], 1e-6)
    return by_name(features, matrix), by_name(doubts, ballast)
