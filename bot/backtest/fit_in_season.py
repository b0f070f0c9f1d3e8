"""Fitting the update, so that its beliefs on each day best predict the rest of that season."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.optimize import nnls
from scipy.special import expit

from bot.backtest.regression import by_name, linearized, relevance, ridge, sizes
from bot.backtest.samples import DayRows, TalentSample
from core.house import talent
from core.house.features import stacked
from core.house.links import LINK_COUNT, Link
from core.house.parameters import InSeasonParameters
from core.house.preseason import Expected
from core.house.rows import chosen
from core.house.signs import Sign
from core.house.talent import TAIL, LinkPrior, Moves, Start
from core.outcomes import Floats, Role

_FIRST_SCALE = 0.15
# What a nudge is expected to add, as a share of the prior's scale.
_WORTH, _SIGN_WORTH, _OWN_SIGN_WORTH = 0.05, 0.08, 0.5
_FEATURE_TAIL = {Role.HITTER: 4.0, Role.PITCHER: 1.0}
_OWN_SIGNS = {
    Link.STRIKEOUT: (Sign.WHIFF, Sign.CALLED_STRIKE, Sign.FOUL, Sign.SPEED),
    Link.WALK: (Sign.SWING, Sign.CALLED_STRIKE, Sign.WHIFF),
    Link.HOME_RUN: (Sign.EXPECTED_HOME_RUN, Sign.HARD_HIT),
    Link.HIT: (Sign.EXPECTED_HIT,),
    Link.EXTRA_BASES: (Sign.EXPECTED_EXTRA_BASES,),
    Link.GROUNDER: (Sign.LIFT,),
}
_OVERLAP = 5.0  # A season's days share most of their future, so they are worth this many times less than they seem.
_SPREAD_PENALTY = 8.0
_ROUNDS, _STEPS = 3, 2


class _Rows(NamedTuple):
    """What one link's update is fitted on."""

    centre: Floats
    evidence: Sequence[Floats]  # Successes, trials and their setting, until that day.
    nudges: Floats  # Indexed [row, feature], as is `spread`.
    spread: Floats
    successes: Floats  # From that day on, as are `tries` and `setting`.
    tries: Floats
    setting: Floats
    recency: Floats


def fit_in_season(sample: TalentSample, expected: Expected, role: Role) -> InSeasonParameters:
    days, history = sample.days, sample.seasons.history
    features = talent.spread_features(history)
    spread_inputs = np.stack(list(features.values()), axis=1)[days.owner]  # Indexed [row, feature, link].
    expected, names = chosen(expected, days.owner), [*talent.nudges(), *days.use]

    fitted = [link for link in Link if days.tries[:, link].any()]
    nudges, spread = np.zeros((len(names), LINK_COUNT)), np.zeros((len(features), LINK_COUNT))
    spread[list(features).index("constant")] = [np.log(_FIRST_SCALE if link in fitted else 0.03) for link in Link]
    neutral = spread.copy()

    def started() -> Start:
        scale = np.exp(np.einsum("pfl,fl->pl", spread_inputs, spread))
        return talent.start_of(expected, scale, days.so_far, days.sign_levels)

    # The other links' moves depend on their scales, so the fit goes round a few times.
    for _ in range(_ROUNDS):
        start = started()
        moves, evidence = Moves.of(start, days.results), talent.evidence(start, days.results)
        usual = _usual_signs(moves, days.tries[:, Link.STRIKEOUT])
        inputs = np.column_stack([moves.inputs(usual), stacked(days.use)])
        for link in fitted:
            worth = np.array([_worth(name, link) for name in names])
            used = (worth > 0) & inputs.any(axis=0)
            rows = _Rows(
                start.prior.centre[:, link],
                [part[:, link] for part in evidence],
                inputs[:, used],
                spread_inputs[:, :, link],
                days.successes[:, link],
                days.tries[:, link],
                days.setting[:, link],
                sample.seasons.recency[days.owner],
            )
            nudges[used, link], spread[:, link] = _fit_link(
                rows, nudges[used, link], spread[:, link], worth[used], neutral[:, link], _FEATURE_TAIL[role]
            )
    prior = LinkPrior(expected.links + inputs @ nudges, started().prior.scale)
    mean, variance = talent.update(prior, *evidence).moments()
    doubt, correlation = _fit_doubt(days, mean, variance, history.features["newness"][days.owner])

    by_results, by_use = np.split(nudges, [len(talent.nudges())])
    waits = np.array([[_waits(name, link, role) for link in Link] for name in talent.nudges()])
    return InSeasonParameters(
        spread=by_name(features, spread),
        usual_signs=by_name(talent.link_moves(), usual),
        nudges=by_name(talent.nudges(), by_results * ~waits),
        overnight=by_name(talent.nudges(), by_results * waits),
        use=by_name(days.use, by_use),
        doubt=by_name(("posterior", "constant", "newness"), doubt),
        correlation=correlation.tolist(),
    )


def _usual_signs(moves: Moves, weights: Floats) -> Floats:
    """Fit how far each sign moves along with the results that it saw."""
    return np.column_stack(
        [ridge(moves.links * moves.tracked[:, [sign]], moves.signs[:, sign], weights, 30) for sign in Sign]
    )


def _worth(name: str, link: Link) -> float:
    kind, _, of = name.partition(":")
    if kind == "sign":
        return _OWN_SIGN_WORTH if Sign[of.upper()] in _OWN_SIGNS.get(link, ()) else _SIGN_WORTH
    # A link's own results enter through its likelihood alone.
    return 0.0 if of == link.name.lower() else _WORTH


def _waits(name: str, link: Link, role: Role) -> bool:
    """Return whether a nudge counts only from the next day.

    A hitter's strikeouts hint at power, and a weak ball at the lack of it. Told at once, a strikeout could be good
    news and a cheap home run bad.
    """
    return role is Role.HITTER and link is not Link.STRIKEOUT and name.startswith(("sign:", "result:strikeout"))


def _fit_link(
    rows: _Rows, nudges: Floats, spread: Floats, worth: Floats, neutral_spread: Floats, tail: float
) -> tuple[Floats, Floats]:
    """Improve the nudges and the prior's scale together, through the update itself, by Gauss-Newton steps."""
    count = len(nudges)
    expected = worth * np.exp(np.average(rows.spread @ spread, weights=rows.tries)) / sizes(rows.nudges, rows.tries)
    penalty = np.append(1 / (nudges**2 / (1 + tail) + expected**2), np.where(neutral_spread, 0.5, _SPREAD_PENALTY))
    for _ in range(_STEPS):
        prior = LinkPrior(rows.centre + rows.nudges @ nudges, np.exp(rows.spread @ spread))
        posterior = talent.update(prior, *rows.evidence)
        mean, variance = posterior.moments()
        # The slope of a posterior mean is its covariance with the slope of the log prior.
        offsets = (posterior.nodes - prior.centre[:, None]) / prior.scale[:, None]
        pulls = (TAIL + 1) * offsets / (TAIL + offsets**2) * posterior.weights * (posterior.nodes - mean[:, None])
        by_centre, by_scale = pulls.sum(axis=1) / prior.scale, (pulls * offsets).sum(axis=1)
        log_odds = talent.expected_log_odds(mean, variance, rows.setting)
        weights, misses = linearized(rows.successes, rows.tries, log_odds, variance)
        root = np.sqrt(weights * rows.recency / _OVERLAP)
        slopes = np.column_stack([rows.nudges * (by_centre * root)[:, None], rows.spread * (by_scale * root)[:, None]])
        covariance = np.linalg.inv(slopes.T @ slopes + np.diag(penalty))
        step = covariance @ (slopes.T @ (root * misses) - penalty * np.append(nudges, spread - neutral_spread))
        step /= max(np.abs(rows.spread @ step[count:]).max(), 1)
        nudges, spread = nudges + step[:count], spread + step[count:]
        penalty[:count] = relevance(nudges, penalty[:count], covariance[:count, :count], expected, tail)
    return nudges, spread


def _fit_doubt(days: DayRows, mean: Floats, variance: Floats, newness: Floats) -> tuple[Floats, Floats]:
    """Fit how far true rates stray from the forecast, and how the links' misses go together."""
    rate = expit(talent.expected_log_odds(mean, variance, days.setting))
    information = days.tries * rate * (1 - rate)
    misses = (days.successes - days.tries * rate) / (information + 1e-9)
    weights = information / (1 + information * variance)
    design = np.stack(np.broadcast_arrays(variance, 1.0, newness[:, None]))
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
