"""Fitting what results are measured against: parks, weather, minor-league levels and Savant's means."""

from collections.abc import Sequence
from datetime import date

import numpy as np
import pandas as pd
from scipy.special import expit, logit

from bot.backtest.archive import Archive
from bot.backtest.tables import LINE, OUTCOMES
from core.house import links, signs
from core.house.contact import ContactTable
from core.house.environment import FULL_SEASON_PA, YEARS_BACK, log_odds, season_days
from core.house.history import MINOR_LEVELS
from core.house.links import LINK_COUNT
from core.house.measures import Boards, measures
from core.house.parameters import (
    ContactParameters,
    HistoryParameters,
    LeagueParameters,
    MeasureParameters,
    ParkParameters,
)
from core.house.parks import homes, learnt, pitchers_batted
from core.outcomes import Floats, Role, as_rows

_STEPS = np.linspace(0, 1, 14)
_LEVEL_SEASONS = 15
_FEWEST_MEASURED = 30  # Players.


def fit_league(
    archive: Archive, seasons: Sequence[int], before: int, contact: ContactParameters | None
) -> LeagueParameters:
    lines = {year: archive.league_line(year) for year in range(min(seasons[0], before - YEARS_BACK), before)}
    lines = {year: line for year, line in lines.items() if line.pa}
    levels = log_odds(as_rows([line for line in lines.values() if line.ground_outs] or list(lines.values())))
    changes = np.diff(levels, axis=0)
    full = [year for year in seasons if archive.season(year).games > 150 and _is_whole(archive, year)] or seasons
    so_far, to_come = np.stack([_weather(archive, year) for year in full], axis=1)
    spells = (so_far - so_far.mean(axis=0) - to_come + to_come.mean(axis=0))[:, 2:-2] ** 2
    spells = (spells * (_STEPS * (1 - _STEPS))[2:-2, None]).mean(axis=(0, 1))
    rate, tries = expit(levels[-1]), links.trials(as_rows(list(lines.values())))[1].max(axis=0)
    return LeagueParameters(
        seasons={year: line for year, line in lines.items() if year >= max(lines) - YEARS_BACK},
        parks=fit_parks(archive, seasons),
        weather_so_far=so_far.mean(axis=0).tolist(),
        weather_to_come=to_come.mean(axis=0).tolist(),
        year_variance=(((changes**2).sum(axis=0) + 0.03**2) / (len(changes) + 1)).tolist(),
        spell_variance=np.maximum(spells - 1 / (tries * rate * (1 - rate) + 1), 0).tolist(),
        signs=_signs(archive, seasons, contact).tolist(),
    )


def _is_whole(archive: Archive, year: int) -> bool:
    return bool((archive.season(year).last_day - archive.games(Role.HITTER, year).day.max().date()).days < 10)


def fit_parks(archive: Archive, seasons: Sequence[int]) -> ParkParameters:
    """Compare each club's games at home with its games away, both sides' hitting counted."""
    records = learnt({}, [park for year in seasons for park in archive.parks(date(year, 12, 31))])
    latest = [records[venue] for venue in homes(seasons[-1]).values() if venue in records]
    variance = np.full(LINK_COUNT, 1e-5)
    if latest:
        gaps, weights = np.array([(record.gap, record.weight) for record in latest]).swapaxes(0, 1)
        # Fading memory counts each season for less than it is, so luck is only about 0.6 / weight.
        variance = np.maximum(gaps.var(axis=0) - 0.6 * (1 / (weights + 1)).mean(axis=0), variance)
    return ParkParameters(records, variance.tolist(), _pitchers_batting(archive, seasons).tolist())


def _signs(archive: Archive, seasons: Sequence[int], contact: ContactParameters | None) -> Floats:
    """Return each sign's log odds in the last season that tracked it."""
    levels = np.zeros(signs.SIGN_COUNT)
    for year in seasons:
        successes, tries = signs.pitch_trials(archive.games(Role.HITTER, year)[LINE].to_numpy(float).sum(axis=0))
        if successes.all():
            levels[signs.PITCHES] = logit(successes / tries)
        if contact and (balls := archive.balls(year)) is not None:
            shares = ContactTable(contact).shares(balls[["launch_speed", "launch_angle"]].to_numpy(float))
            levels[signs.CONTACT] = logit(shares.mean(axis=0))
    return levels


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
    hitters = as_rows([archive.league_line(year) for year in years]).sum(axis=0)
    # They batted in half of the parks, and against starters, who face two batters in three.
    return 3 * (log_odds(np.asarray(everyone)) - log_odds(hitters))


def fit_history(archive: Archive, role: Role, before: int) -> HistoryParameters:
    levels = {int(level): [0.0] * LINK_COUNT for level in MINOR_LEVELS}
    minors = archive.minor_seasons(role)
    if minors is not None:
        minors = minors[minors.season.between(before - _LEVEL_SEASONS, before - 1)]
        for level in levels:
            levels[level] = _level(archive, minors[minors.level == level]).tolist()
    return HistoryParameters(levels, _measures(archive, role, before))


def _level(archive: Archive, rows: pd.DataFrame) -> Floats:
    totals = rows.groupby("season")[LINE].sum()
    totals = totals[[archive.league_line(year).pa > 0 for year in totals.index]]
    if totals.empty:
        return np.zeros(LINK_COUNT)
    counts = totals.to_numpy(float)
    gaps = log_odds(counts) - log_odds(as_rows([archive.league_line(year) for year in totals.index]))
    weights = np.minimum(links.usage(counts)[:, links.PA], FULL_SEASON_PA)
    return np.asarray(np.average(gaps, axis=0, weights=weights))


def _measures(archive: Archive, role: Role, before: int) -> dict[str, MeasureParameters]:
    """Return the league's mean of each measure in each season, and how much players differ."""
    means: dict[str, dict[int, float]] = {}
    variances: dict[str, list[float]] = {}
    for year in range(before - _LEVEL_SEASONS, before):
        stints = archive.stints(role, year)
        stints = archive.without_pitchers(stints) if role is Role.HITTER else stints
        pa, rows = stints.groupby("player_id")[OUTCOMES].sum().sum(axis=1), archive.statcast(role, year)
        pa = pa[pa.index.isin(rows)]
        for name, (values, _) in measures(role, Boards([rows[player].measures for player in pa.index])).items():
            known = np.isfinite(values)
            if known.sum() >= _FEWEST_MEASURED:
                mean = np.average(values[known], weights=pa[known])
                means.setdefault(name, {})[year] = float(mean)
                variances.setdefault(name, []).append(np.average((values[known] - mean) ** 2, weights=pa[known]))
    return {name: MeasureParameters(means[name], float(np.sqrt(np.mean(variances[name]))) or 1.0) for name in means}
