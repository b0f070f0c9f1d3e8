"""Fitting what results are measured against: parks, weather, minor-league levels and Statcast's means."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy.special import expit

from bot.backtest.archive import Archive
from bot.backtest.tables import CLUBS, LINE
from core.house import links, statcast
from core.house.environment import FULL_SEASON_PA, YEARS_BACK, log_odds, pitchers_batted, season_days
from core.house.history import MINOR_LEVELS
from core.house.links import LINK_COUNT
from core.house.parameters import HistoryParameters, LeagueParameters, Vector
from core.outcomes import Floats, Role

_PARK_MEMORY = 0.75
_PARK_SEASONS = 7
_PARK_CARRY = 0.72  # The part of a measured effect that shows in the next season: parks and weather change.
_STEPS = np.linspace(0, 1, 14)
_LEVEL_SEASONS = 15


def fit_league(archive: Archive, seasons: Sequence[int], before: int) -> LeagueParameters:
    lines = {year: archive.league_line(year) for year in range(min(seasons[0], before - YEARS_BACK), before)}
    lines = {year: line for year, line in lines.items() if line.pa}
    levels = log_odds(links.table([line for line in lines.values() if line.ground_outs] or list(lines.values())))
    changes = np.diff(levels, axis=0)
    full = [year for year in seasons if archive.season(year).games > 150] or seasons
    so_far, to_come = np.stack([_weather(archive, year) for year in full], axis=1)
    spells = (so_far - so_far.mean(axis=0) - to_come + to_come.mean(axis=0))[:, 2:-2] ** 2
    spells = (spells * (_STEPS * (1 - _STEPS))[2:-2, None]).mean(axis=(0, 1))
    rate, tries = expit(levels[-1]), links.trials(links.table(list(lines.values())))[1].max(axis=0)
    return LeagueParameters(
        seasons={year: line for year, line in lines.items() if year >= max(lines) - YEARS_BACK},
        parks=fit_parks(archive, seasons),
        pitchers_batting=_pitchers_batting(archive, seasons).tolist(),
        weather_so_far=so_far.mean(axis=0).tolist(),
        weather_to_come=to_come.mean(axis=0).tolist(),
        year_variance=(((changes**2).sum(axis=0) + 0.03**2) / (len(changes) + 1)).tolist(),
        spell_variance=np.maximum(spells - 1 / (tries * rate * (1 - rate) + 1), 0).tolist(),
    )


def fit_parks(archive: Archive, seasons: Sequence[int]) -> dict[int, Vector]:
    """Compare each club's games at home with its games away, both sides' hitting counted, and shrink."""
    successes, tries = links.trials(
        np.stack([archive.home_and_away(year) for year in seasons[-_PARK_SEASONS:]], axis=1)
    )
    rate = (successes.sum(axis=0) + 0.5) / (tries.sum(axis=0) + 1)
    at_home, away = links.shrunken(successes, tries, rate, np.ones(1))
    memory = _PARK_MEMORY ** (seasons[-1] - np.array(seasons[-_PARK_SEASONS:]))
    weights = rate * (1 - rate) / (1 / (tries + 1)).sum(axis=0) * memory[:, None, None]
    gap, weight = np.average(at_home - away, axis=0, weights=weights), weights.sum(axis=0)
    spread = np.maximum(gap.var(axis=0) - 0.6 * (1 / weight).mean(axis=0), 1e-5)
    effects = (gap - gap.mean(axis=0)) * _PARK_CARRY * spread / (spread + 1 / weight)
    return dict(zip(CLUBS, effects.tolist(), strict=True))


def _weather(archive: Archive, year: int) -> Floats:
    """Return the year to date, and the rest of the year, less the whole year, at each step."""
    daily = archive.without_pitchers(archive.games(Role.HITTER, year)).groupby("day")[LINE].sum()
    opening, days = season_days(archive.season(year))
    elapsed = np.array([day.toordinal() - opening for day in daily.index]) / days
    counts = daily.to_numpy(float)
    so_far = (elapsed < np.maximum(_STEPS, _STEPS[1])[:, None]) @ counts
    to_come = (elapsed >= np.minimum(_STEPS, _STEPS[-3])[:, None]) @ counts
    return log_odds(np.stack([so_far, to_come])) - log_odds(counts.sum(axis=0))


def _pitchers_batting(archive: Archive, seasons: Sequence[int]) -> Floats:
    years = [year for year in seasons if pitchers_batted(year)]
    if not years:
        return np.zeros(LINK_COUNT)
    everyone = sum(archive.games(Role.HITTER, year)[LINE].to_numpy(float).sum(axis=0) for year in years)
    hitters = links.table([archive.league_line(year) for year in years]).sum(axis=0)
    # They batted in half of the parks, and against starters, who face two batters in three.
    return 3 * (log_odds(np.asarray(everyone)) - log_odds(hitters))


def fit_history(archive: Archive, role: Role, before: int) -> HistoryParameters:
    levels = {int(level): [0.0] * LINK_COUNT for level in MINOR_LEVELS}
    minors = archive.minor_seasons(role)
    if minors is not None:
        minors = minors[minors.season.between(before - _LEVEL_SEASONS, before - 1)]
        for level in levels:
            levels[level] = _level(archive, minors[minors.level == level]).tolist()
    return HistoryParameters(levels, _statcast_means(archive, before) if role is Role.HITTER else {})


def _level(archive: Archive, rows: pd.DataFrame) -> Floats:
    totals = rows.groupby("season")[LINE].sum()
    totals = totals[[archive.league_line(year).pa > 0 for year in totals.index]]
    if totals.empty:
        return np.zeros(LINK_COUNT)
    counts = totals.to_numpy(float)
    gaps = log_odds(counts) - log_odds(links.table([archive.league_line(year) for year in totals.index]))
    weights = np.minimum(links.usage(counts)[:, links.PA], FULL_SEASON_PA)
    return np.asarray(np.average(gaps, axis=0, weights=weights))


def _statcast_means(archive: Archive, before: int) -> dict[int, Vector]:
    by_season, pitchers = defaultdict(list), set(archive.pitchers)
    for player_id, rows in archive.statcast.items():
        for row in rows:
            if row.season < before and player_id not in pitchers:
                by_season[row.season].append(statcast.measures(row))
    means = {}
    for season, found in sorted(by_season.items()):
        values = np.array([values for _, values in found])
        weights = np.array([balls for balls, _ in found])[:, None] * np.isfinite(values)
        means[season] = ((np.nan_to_num(values) * weights).sum(axis=0) / (weights.sum(axis=0) + 1e-9)).tolist()
    return means
