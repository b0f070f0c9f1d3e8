"""Fitting the update, so that its beliefs on each day best predict the rest of that season."""

import numpy as np
from scipy.optimize import nnls
from scipy.special import expit

from bot.backtest.regression import by_name, relevance, ridge, sizes, working
from bot.backtest.samples import Days, Sample
from core.house import talent
from core.house.features import stacked
from core.house.links import LINK_COUNT, Link
from core.house.parameters import InSeasonParameters
from core.house.preseason import Expected
from core.house.rows import chosen
from core.house.signs import SIGN_COUNT, Sign
from core.house.talent import TAIL, Moves, Prior, Start
from core.outcomes import Floats, Role

_FIRST_SCALE = 0.15
# What a nudge is expected to add, as a share of the prior's scale.
WORTH = {"result": 0.06, "settled_result": 0.03, "sign": 0.08, "settled_sign": 0.04, "use": 0.05, "own_sign": 0.5}
FEATURE_TAIL = {Role.HITTER: 4.0, Role.PITCHER: 1.0}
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
# A hitter's strikeouts and whiffs hint at power. They count from the next day, so that a strikeout is never good news.
_OVERNIGHT = ("strikeout", "swing", "whiff", "called_strike", "foul")
_OVERNIGHT_LINKS = {Role.HITTER: (Link.HOME_RUN, Link.HIT, Link.EXTRA_BASES, Link.TRIPLE), Role.PITCHER: ()}


def fit_in_season(sample: Sample, expected: Expected, role: Role) -> InSeasonParameters:
    days, history = sample.days, sample.seasons.history
    by_name_ = talent.spread_features(history)
    spread_inputs = np.stack(list(by_name_.values()), axis=1)[days.owner]  # Indexed [row, feature, link].
    expected, names = chosen(expected, days.owner), [*talent.nudges(), *days.use]
    recency = sample.seasons.recency[days.owner]
    recency = recency * recency.sum() / (recency**2).sum()

    fitted = [link for link in Link if days.tries[:, link].any()]
    nudges, spread = np.zeros((len(names), LINK_COUNT)), np.zeros((len(by_name_), LINK_COUNT))
    spread[list(by_name_).index("constant")] = [np.log(_FIRST_SCALE if link in fitted else 0.03) for link in Link]
    neutral = spread.copy()

    def started() -> Start:
        scale = np.exp(np.einsum("pfl,fl->pl", spread_inputs, spread))
        return talent.start_of(expected, scale, days.so_far, days.sign_levels)

    for steps in (2, 2, 3):
        start = started()
        moves = Moves.of(start, days.results)
        usual, pa = np.zeros((moves.links.shape[1], SIGN_COUNT)), days.tries[:, Link.STRIKEOUT]
        for sign in Sign:
            usual[:, sign] = ridge(moves.links * moves.tracked[:, [sign]], moves.signs[:, sign], pa, 30)
        inputs = np.column_stack([moves.inputs(usual), stacked(days.use)])
        for link in fitted:
            worth = np.array([_worth(name, link) for name in names])
            used = (worth > 0) & inputs.any(axis=0)
            found = np.append(nudges[used, link], spread[:, link])
            found = _fit_link(
                days,
                start,
                link,
                inputs[:, used],
                spread_inputs[:, :, link],
                found,
                neutral[:, link],
                worth[used],
                recency,
                role,
                steps,
            )
            nudges[used, link], spread[:, link] = np.split(found, [used.sum()])
    start = started()
    prior = Prior(start.prior.centre + inputs @ nudges, start.prior.scale)
    mean, variance = talent.update(prior, *talent.evidence(start, days.results)).moments()
    doubt, correlation = _fit_doubt(days, mean, variance, history.features["newness"][days.owner])
    moved, used_by = np.split(nudges, [len(talent.nudges())])
    waits = np.outer(
        [name.partition(":")[2] in _OVERNIGHT for name in talent.nudges()], np.isin(list(Link), _OVERNIGHT_LINKS[role])
    )
    return InSeasonParameters(
        by_name(by_name_, spread),
        by_name(talent.link_moves(), usual),
        by_name(talent.nudges(), moved * ~waits),
        by_name(talent.nudges(), moved * waits),
        by_name(days.use, used_by),
        by_name(("posterior", "constant", "newness"), doubt),
        correlation.tolist(),
    )


def _worth(name: str, link: Link) -> float:
    kind, _, of = name.partition(":")
    if kind.endswith("result") and Link[of.upper()] is link:  # These enter through its likelihood alone.
        return 0.0
    if kind == "sign" and Sign[of.upper()] in _OWN_SIGNS.get(link, ()):
        return WORTH["own_sign"]
    return WORTH[kind if of else "use"]


def _fit_link(
    days: Days,
    start: Start,
    link: Link,
    inputs: Floats,
    spread: Floats,
    found: Floats,
    neutral: Floats,
    worth: Floats,
    recency: Floats,
    role: Role,
    steps: int,
) -> Floats:
    """Fit the nudges and the prior's scale together, through the update itself, by Gauss-Newton steps."""
    count, tries, centre = inputs.shape[1], days.tries[:, link], start.prior.centre[:, link]
    evidence = [part[:, link] for part in talent.evidence(start, days.results)]
    expected = worth * np.exp(np.average(spread @ found[count:], weights=tries)) / sizes(inputs, tries)
    tail = FEATURE_TAIL[role]
    penalty = np.append(
        (1 + tail) / (found[:count] ** 2 + (1 + tail) * expected**2), np.where(neutral, 0.5, _SPREAD_PENALTY)
    )
    neutral = np.append(np.zeros(count), neutral)
    for _ in range(steps):
        prior = Prior(centre + inputs @ found[:count], np.exp(spread @ found[count:]))
        posterior = talent.update(prior, *evidence)
        mean, variance = posterior.moments()
        # The slope of a posterior mean is its covariance with the slope of the log prior.
        offsets = (posterior.nodes - prior.centre[:, None]) / prior.scale[:, None]
        pulls = (TAIL + 1) * offsets / (TAIL + offsets**2) * posterior.weights * (posterior.nodes - mean[:, None])
        by_centre, by_scale = pulls.sum(axis=1) / prior.scale, (pulls * offsets).sum(axis=1)
        log_odds = talent.expected_log_odds(mean, variance, days.setting[:, link])
        weights, misses = working(days.successes[:, link], tries, log_odds, variance)
        root = np.sqrt(weights * recency / _OVERLAP)
        slopes = np.column_stack([inputs * (by_centre * root)[:, None], spread * (by_scale * root)[:, None]])
        covariance = np.linalg.inv(slopes.T @ slopes + np.diag(penalty))
        step = covariance @ (slopes.T @ (root * misses) - penalty * (found - neutral))
        found = found + step / max(np.abs(spread @ step[count:]).max(), 1)
        penalty[:count] = relevance(found[:count], penalty[:count], covariance[:count, :count], expected, tail)
    return found


def _fit_doubt(days: Days, mean: Floats, variance: Floats, newness: Floats) -> tuple[Floats, Floats]:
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
