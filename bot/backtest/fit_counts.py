"""Fitting runs, RBI, steals, earned runs and wins, and how every stat goes with playing time."""

import numpy as np
from scipy.optimize import minimize

from bot.backtest.totals_samples import TotalsSample
from core.house.features import Features, stacked
from core.house.totals.counts import CountFeatures, weighed
from core.house.totals.parameters import CountParameters
from core.house.totals.work import COUNTS, Work, work_of_one_pa
from core.outcomes import Floats, Role
from core.stats import MIX_STATS

_RIDGE = 30.0
_FEWEST_PA = 40  # For a season's spread to be learned from.
_STRONGEST_FORM = 1.5  # A count's can pass 1, because luck earns playing time as well as talent does.
_STRONGEST_CORRELATION = 0.7


def fit_count(key: str, sample: TotalsSample, shared: Features, ranks: Floats, role: Role) -> CountParameters:
    """`ranks` says how long each season turned out, in standard deviations of its forecast."""
    features, followed = CountFeatures(key, sample.load, sample.talent, shared, role), Work.of(sample.followed)
    counts = followed.counts[:, [count.key for count in COUNTS[role]].index(key)]
    due = features.due * followed.pa
    # A season's own surprise, such as a new rule, is not the players'.
    _, day = np.unique(sample.year * 1000 + sample.load.day, return_inverse=True)
    surprise = np.log((np.bincount(day, counts) + 1) / (np.bincount(day, due) + 1))[day]
    due = due * np.exp(surprise - np.average(surprise, weights=sample.weight))

    before = features.preseason()
    preseason = _poisson(before, counts, due, sample.weight * np.exp(-sample.load.day / 30))
    during = features.in_season(weighed(before, preseason))
    in_season = _poisson(during, counts, due, sample.weight)
    rate = features.due * np.exp(weighed(during, in_season))

    pa = followed.pa
    if key == "era":  # It is per out, and bad luck brings fewer outs as well as more runs.
        pa = followed.outs / work_of_one_pa(sample.talent.mixes, role).outs
    keep = pa >= _FEWEST_PA
    doubts = {name: column[keep] for name, column in features.doubt(rate).items()}
    spread = _spread(doubts, features.outcomes_doubt[keep], counts[keep], (rate * pa)[keep], ranks[keep], key != "era")
    return CountParameters(preseason, in_season, *spread)


def fit_forms(sample: TotalsSample, ranks: Floats, role: Role) -> dict[str, float]:
    """Return how far each stat of the mix goes with playing time, in the sense of `Rate.form`."""
    keep = sample.outcomes.sum(axis=1) >= _FEWEST_PA / 2
    outcomes, mixes, covariances = sample.outcomes[keep], sample.talent.mixes[keep], sample.talent.covariances[keep]
    pa, forms = outcomes.sum(axis=1), {}
    for key, stat in MIX_STATS.items():
        if stat.role is role and len(pa):
            (means, sds), slopes = stat.moments(mixes, covariances), stat.gradient(mixes)
            luck = (np.vecdot(slopes**2, mixes) - np.vecdot(slopes, mixes) ** 2) / pa
            spread = np.sqrt(luck + sds**2)
            misses = (stat.true_value(outcomes / pa[:, None]) - means) / spread * (-1 if stat.lower_is_better else 1)
            most = _STRONGEST_FORM if stat.is_count else _STRONGEST_CORRELATION
            forms[key] = _slope(misses, ranks[keep] * (sds / spread if stat.is_count else 1), most)
    return forms


def _slope(values: Floats, along: Floats, most: float) -> float:
    along = along - along.mean()
    return float(np.clip(values @ along / (along @ along + 1), -most, most))


def _poisson(features: Features, counts: Floats, due: Floats, weights: Floats) -> dict[str, float]:
    """Fit counts ~ Poisson(due * exp(features . slopes)) by Newton's method, with a ridge."""
    table, slopes = stacked(features), np.zeros(len(features))
    for _ in range(8):
        mean = due * np.exp(table @ slopes)
        curvature = table.T * (weights * mean) @ table + _RIDGE * np.eye(len(slopes))
        step = np.linalg.solve(curvature, table.T @ (weights * (counts - mean)) - _RIDGE * slopes)
        slopes += step / max(np.abs(step).max(), 1)
    return dict(zip(features, slopes.tolist(), strict=True))


def _spread(
    features: Features, known_doubt: Floats, counts: Floats, mean: Floats, ranks: Floats, is_count: bool
) -> tuple[dict[str, float], float, float]:
    """Fit a normal curve of mean m (1 + form s rank) and variance dispersion m + (s m)², where s² is the doubt."""
    table, ranks = stacked(features), ranks - np.average(ranks, weights=mean)

    def curve(numbers: Floats) -> tuple[Floats, Floats]:
        dispersion, form, doubt = np.exp(numbers[0]), numbers[1], known_doubt + np.exp(table @ numbers[2:])
        center = mean * np.maximum(1 + is_count * form * np.minimum(np.sqrt(doubt), 0.5) * ranks, 0.2)
        return center, dispersion * center + doubt * center**2

    def loss(numbers: Floats) -> float:
        center, variance = curve(numbers)
        return float(np.mean(np.log(variance) + (counts - center) ** 2 / variance) + 1e-3 * numbers[3:] @ numbers[3:])

    start = np.array([0.0, 0.0, *(-5.0 * (name == "one") for name in features)])
    bounds = [(-2, 2), (-_STRONGEST_FORM, _STRONGEST_FORM), *[(-8, 3)] * len(features)]
    best = minimize(loss, start, method="L-BFGS-B", bounds=bounds, options={"ftol": 1e-6}).x
    center, variance = curve(best)
    form = best[1] if is_count else _slope((center - counts) / np.sqrt(variance), ranks, _STRONGEST_CORRELATION)
    return dict(zip(features, best[2:].tolist(), strict=True)), float(np.exp(best[0])), float(form)
