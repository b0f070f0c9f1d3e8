"""Fitting playing time, and the counts that go with it."""

import numpy as np
from scipy.optimize import minimize
from scipy.special import ndtri, xlogy

from bot.backtest.jobs import FitJob
from bot.backtest.networks import train
from bot.backtest.totals_samples import TotalsSample, season_sample, with_gaps
from core.errors import Refusal
from core.house.parameters import HouseParameters
from core.house.rows import chosen, joined
from core.house.talent_model import TalentModel
from core.house.totals.counts import SAVE_RATES, CountFeatures, weighed
from core.house.totals.network import Features, Network, table_of
from core.house.totals.parameters import CountParameters, NetworkParameters, RoleTotalsParameters, TotalsParameters
from core.house.totals.playing_time import (
    SHARES,
    Timekeeper,
    absence_features,
    cut_paces,
    features_of,
    is_out,
    paces,
    shared_out,
)
from core.house.totals.work import COUNTS, Work
from core.outcomes import Floats, Ints, Role

_SEASONS = 8
_MEMORY = 0.88  # What a season counts for, next to the one after it. Clubs keep changing how they use players.
_OPENING_COPIES = 3  # Opening Day is one day of a season's sample, and the one on which most is asked.
_MEAN_WEIGHT = 1.0  # Of the squared miss of the mean pace, beside the log loss.
_SAVES_MEAN_WEIGHT = 30.0
_PACE_DECAY, _ABSENCE_DECAY, _SAVES_DECAY = 6e-3, 3e-3, 3e-3
_PACE_UNITS = 12
_FASTEST = 7.0  # A pace above this comes of having few games left, and must not sway the mean.
_RIDGE = 30.0
_FEWEST_TURNS = 40  # For a season's spread to be learnt from.


def fit_totals(job: FitJob) -> TotalsParameters:
    archive, house = job.archive, job.parameters.get("house", HouseParameters)
    years = [year for year in archive.played_seasons if year < job.before]
    # A short season is played under other rules for rosters.
    years = ([year for year in years if archive.season(year).games > 140] or years)[-_SEASONS:]
    years = [year for year in years if len(archive.games(Role.HITTER, year))]
    if not years:
        raise Refusal(f"{archive.data} has no season before {job.before} in `plate_appearances` to fit totals on.")
    roles = []
    talent = TalentModel(house)
    for role in Role:
        days = [
            day
            for year in job.progress(years, f"Following {role}s")
            for day in season_sample(archive, role, year, talent)
        ]
        roles += [fit_role(days, role) for _ in job.progress([0], f"Fitting {role}s' totals")]
    return TotalsParameters(years, *roles)


def fit_role(days: list[TotalsSample], role: Role) -> RoleTotalsParameters:
    sample = joined([day for day in days for _ in range(1 if day.load.day.any() else _OPENING_COPIES)])
    sample = chosen(sample, sample.load.horizon > 0)
    load = with_gaps(sample.load, np.random.default_rng(0))
    # With Steamer at hand a long shot is plain to see, and needs less weight to be told from the rest.
    weight = np.where(load.publishers[:, 0] > 0, np.sqrt(sample.weight), sample.weight) * _MEMORY ** (
        sample.year.max() - sample.year
    )
    sample = sample._replace(load=load, weight=weight)
    out = is_out(load)
    pace = _fit_pace(chosen(sample, ~out), role)
    absence = _fit_absence(chosen(sample, out), Network(pace), role) if out.any() else None

    followed = Work.of(sample.followed)
    with_box_scores = np.isin(sample.year, sample.year[followed.counts.any(axis=1)])
    if not with_box_scores.any():
        return RoleTotalsParameters(pace, absence)
    sample = chosen(sample, with_box_scores & (followed.turns > 0))
    features = features_of(sample.load, sample.mixes, role)
    chances, _ = Timekeeper(role, pace, absence).chances(features, sample.load)
    ranks = _ranks(chances, shared_out(_pace(sample), paces(role)))
    counts = {
        count.key: _fit_count(count.key, sample, features, ranks, role) for count in COUNTS[role] if count.key != "sv"
    }
    return RoleTotalsParameters(pace, absence, counts, _fit_saves(sample, features) if role is Role.PITCHER else None)


def _pace(sample: TotalsSample) -> Floats:
    return Work.of(sample.followed).turns / sample.load.horizon


def _ranks(chances: Floats, happened: Floats) -> Floats:
    """Return how long each season turned out for its forecast, in standard deviations of a normal curve."""
    return np.asarray(ndtri(np.clip(np.vecdot(chances.cumsum(axis=1) - chances / 2, happened), 0.01, 0.99)))


def _toward_mean(chances: Floats, values: Floats, happened: Floats) -> Floats:
    """Return the slope, in the scores behind `chances`, of half the squared miss of the mean of `values`."""
    mean = np.vecdot(chances, values)[..., None]
    return np.asarray((mean - happened[:, None]) * chances * (values - mean))


def _toward_likely(chances: Floats, likelihoods: Floats) -> Floats:
    """Return the slope of the log loss, where what happened only makes some answers likelier than others."""
    joint = chances * likelihoods + 1e-30
    return np.asarray(chances - joint / joint.sum(axis=-1, keepdims=True))


def _fit_pace(sample: TotalsSample, role: Role) -> NetworkParameters:
    targets, nodes = shared_out(_pace(sample), paces(role)), np.minimum(paces(role), _FASTEST)

    def misses(rows: Ints, chances: Floats) -> Floats:
        return chances - targets[rows] + _MEAN_WEIGHT * _toward_mean(chances, nodes, targets[rows] @ nodes)

    return train(features_of(sample.load, sample.mixes, role), sample.weight, misses, len(nodes), _PACE_UNITS, _PACE_DECAY)


def _fit_absence(sample: TotalsSample, pace: Network, role: Role) -> NetworkParameters:
    """Learn what share of the pace that he would have kept each absent player went on to keep."""
    features, nodes = features_of(sample.load, sample.mixes, role), np.minimum(paces(role), _FASTEST)
    by_share = (pace.chances(features) @ cut_paces(role)).transpose(1, 0, 2)
    targets = shared_out(_pace(sample), paces(role))
    likelihoods, means = np.vecdot(by_share, targets[:, None]), by_share @ nodes

    def misses(rows: Ints, chances: Floats) -> Floats:
        by_mean = _toward_mean(chances, means[rows], targets[rows] @ nodes)
        return _toward_likely(chances, likelihoods[rows]) + _MEAN_WEIGHT * by_mean

    # Most who are out are minor leaguers of whom little is asked.
    weights = sample.weight * np.where(sample.load.hurt > 0, 3, 1)
    return train(absence_features(features, sample.load, role), weights, misses, len(SHARES), 5, _ABSENCE_DECAY)


def _fit_saves(sample: TotalsSample, features: Features) -> NetworkParameters:
    followed = Work.of(sample.followed)
    saves, expected = followed.counts[:, 2:], followed.turns[:, None] * SAVE_RATES
    rates = saves[:, 0] / followed.turns
    logs = xlogy(saves, expected) - expected
    likelihoods = np.exp(logs - logs.max(axis=1, keepdims=True))

    def misses(rows: Ints, chances: Floats) -> Floats:
        by_mean = _toward_mean(chances, SAVE_RATES, rates[rows]) / (chances @ SAVE_RATES + 0.005)[..., None]
        return np.asarray(_toward_likely(chances, likelihoods[rows]) + _SAVES_MEAN_WEIGHT * by_mean)

    # A rate counts for as many batters as he faces at it, so that the mean rate times the mean time is the mean total.
    weights = sample.weight * _pace(sample) / (1 + features["steamer pace"] + features["pace this season"]) ** 2
    return train(features, weights, misses, len(SAVE_RATES), 6, _SAVES_DECAY)


def _fit_count(key: str, sample: TotalsSample, shared: Features, ranks: Floats, role: Role) -> CountParameters:
    features, followed = CountFeatures(key, sample.load, sample.mixes, shared, role), Work.of(sample.followed)
    counts = followed.counts[:, [count.key for count in COUNTS[role]].index(key)]
    due = features.due * followed.turns
    # A season's own surprise, such as a new rule, is not the players'.
    _, day = np.unique(sample.year * 1000 + sample.load.day, return_inverse=True)
    surprise = np.log((np.bincount(day, counts) + 1) / (np.bincount(day, due) + 1))[day]
    due = due * np.exp(surprise - np.average(surprise, weights=sample.weight))

    before = features.preseason()
    preseason = _poisson(before, counts, due, sample.weight * np.exp(-sample.load.day / 30))
    during = features.in_season(weighed(before, preseason))
    in_season = _poisson(during, counts, due, sample.weight)
    beyond = np.exp(weighed(during, in_season))

    enough = followed.turns >= _FEWEST_TURNS
    doubts = {name: column[enough] for name, column in features.doubt(features.due * beyond).items()}
    mean = (features.due * beyond * followed.turns)[enough]
    return CountParameters(preseason, in_season, *_spread(doubts, counts[enough], mean, ranks[enough]))


def _poisson(features: Features, counts: Floats, due: Floats, weights: Floats) -> dict[str, float]:
    """Fit counts ~ Poisson(due * exp(features . slopes)) by Newton's method, with a ridge."""
    table, slopes = table_of(features, features), np.zeros(len(features))
    for _ in range(10):
        mean = due * np.exp(table @ slopes)
        curvature = table.T * (weights * mean) @ table + _RIDGE * np.eye(len(slopes))
        step = np.linalg.solve(curvature, table.T @ (weights * (counts - mean)) - _RIDGE * slopes)
        slopes += step / max(np.abs(step).max(), 1)
    return dict(zip(features, slopes.tolist(), strict=True))


def _spread(features: Features, counts: Floats, mean: Floats, ranks: Floats) -> tuple[dict[str, float], float, float]:
    """Fit a normal curve of mean m (1 + form s rank) and variance dispersion m + (s m)^2, where s^2 is the doubt."""
    table, ranks = table_of(features, features), ranks - np.average(ranks, weights=mean)

    def loss(numbers: Floats) -> float:
        dispersion, form, doubt = np.exp(numbers[0]), numbers[1], np.exp(table @ numbers[2:])
        centre = mean * np.maximum(1 + form * np.minimum(np.sqrt(doubt), 0.5) * ranks, 0.2)
        variance = dispersion * centre + doubt * centre**2
        return float(np.mean(np.log(variance) + (counts - centre) ** 2 / variance) + 1e-3 * numbers[3:] @ numbers[3:])

    start = np.array([0.0, 0.0, *(-4.0 * (name == "one") for name in features)])
    best = minimize(loss, start, method="L-BFGS-B", bounds=[(-2, 2), (-1.5, 1.5), *[(-8, 3)] * len(features)]).x
    return dict(zip(features, best[2:].tolist(), strict=True)), float(np.exp(best[0])), float(best[1])
