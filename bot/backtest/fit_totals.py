"""Fitting playing time, and who will get the saves."""

import numpy as np
from scipy.special import ndtri, xlogy

from bot.backtest.fit_counts import fit_count, fit_forms
from bot.backtest.jobs import FitJob
from bot.backtest.networks import train
from bot.backtest.totals_samples import TotalsSample, season_sample, with_gaps
from core.errors import Refusal
from core.house.features import Features
from core.house.parameters import HouseParameters
from core.house.rows import chosen, joined
from core.house.talent_model import TalentModel
from core.house.totals.counts import SAVE_RATES
from core.house.totals.network import Network
from core.house.totals.parameters import NetworkParameters, RoleTotalsParameters, TotalsParameters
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
_SAVES_MEAN_WEIGHT = 150.0
_PACE_DECAY, _ABSENCE_DECAY, _SAVES_DECAY = 5e-3, 3e-3, 3e-3
_PACE_UNITS = 12
_FASTEST = 7.0  # A pace above this comes of having few games left, and must not sway the mean.
_REGULAR_PACE, _LONG_ENOUGH = 1.1, 40  # PA a game, and games left.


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
    weight = np.where(load.publishers[:, 0] > 0, np.sqrt(sample.weight), sample.weight)
    sample = sample._replace(load=load, weight=weight * _MEMORY ** (sample.year.max() - sample.year))
    out = is_out(load)
    pace = _fit_pace(chosen(sample, ~out), role)
    absence = _fit_absence(chosen(sample, out), Network(pace), role) if out.any() else None

    sample = chosen(sample, Work.of(sample.followed).pa > 0)
    chances, _ = Timekeeper(role, pace, absence).chances(_features(sample, role), sample.load)
    ranks = _ranks(chances, shared_out(_pace(sample), paces(role)))
    regular = (chances @ paces(role) > _REGULAR_PACE) & (sample.load.horizon > _LONG_ENOUGH)
    forms = fit_forms(chosen(sample, regular), ranks[regular], role)

    boxed = np.isin(sample.year, sample.year[Work.of(sample.followed).counts.any(axis=1)])  # Seasons with box scores.
    if not boxed.any():
        return RoleTotalsParameters(pace, forms, absence)
    sample = chosen(sample, boxed)
    features, keys = _features(sample, role), [count.key for count in COUNTS[role]]
    counts = {key: fit_count(key, sample, features, ranks[boxed], role) for key in keys if key != "sv"}
    return RoleTotalsParameters(pace, forms, absence, counts, _fit_saves(sample, features) if "sv" in keys else None)


def _features(sample: TotalsSample, role: Role) -> Features:
    return features_of(sample.load, sample.talent.mixes, role)


def _pace(sample: TotalsSample) -> Floats:
    return Work.of(sample.followed).pa / sample.load.horizon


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

    return train(_features(sample, role), sample.weight, misses, len(nodes), _PACE_UNITS, _PACE_DECAY)


def _fit_absence(sample: TotalsSample, pace: Network, role: Role) -> NetworkParameters:
    """Learn what share of the pace that he would have kept each absent player went on to keep."""
    features, nodes = _features(sample, role), np.minimum(paces(role), _FASTEST)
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
    saves, expected = followed.counts[:, 2:], followed.pa[:, None] * SAVE_RATES
    rates = saves[:, 0] / followed.pa
    logs = xlogy(saves, expected) - expected
    likelihoods = np.exp(logs - logs.max(axis=1, keepdims=True))

    def misses(rows: Ints, chances: Floats) -> Floats:
        by_mean = _toward_mean(chances, SAVE_RATES, rates[rows]) / (chances @ SAVE_RATES + 0.005)[..., None]
        return np.asarray(_toward_likely(chances, likelihoods[rows]) + _SAVES_MEAN_WEIGHT * by_mean)

    # A rate counts for as many batters as he faces at it, so that the mean rate times the mean time is the mean total.
    weights = sample.weight * _pace(sample) / (1 + features["steamer pace"] + features["pace this season"]) ** 2
    return train(features, weights, misses, len(SAVE_RATES), 6, _SAVES_DECAY)
