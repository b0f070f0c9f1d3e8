"""Fitting the clubs' model: one game's chance, the rest of a season's strength, and how sure that is."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.optimize import minimize, nnls

from bot.backtest.club_history import ClubSeason, house_of
from bot.backtest.jobs import FitJob
from bot.backtest.tables import seasons_in
from core.clubs.ratings import Ratings
from core.clubs.schedule import LeagueSchedule
from core.clubs.strength import SLOPE, ClubParameters, ClubSigns, form_of, game_features, leveled, signs_of
from core.errors import Refusal
from core.games import Game, GameState
from core.outcomes import Floats, Role

_FEWEST_SEASONS = 3
_SPELL_DAYS = 14  # Players are rated afresh this often.
_FEWEST_GAMES = 1500
_FEWEST_LEFT = 0.15  # Of a season.


class Spell(NamedTuple):
    """A morning on which players were rated."""

    schedule: LeagueSchedule
    ratings: Ratings
    margins_to_come: Floats


class ClubSample(NamedTuple):
    edges: pd.DataFrame  # A row a game.
    margins: Floats
    spells: list[Spell]


def fit_clubs(job: FitJob) -> ClubParameters:
    house, archive = house_of(job.parameters), job.archive
    years = [
        year for year in seasons_in(archive.data / "games") if year < job.before and year in archive.played_seasons
    ]
    years = [year for year in years if archive.season(year).games >= 100]
    # Players are projected differently without preseason lines, so seasons that lack them only make up the numbers.
    years = [year for year in years if year in years[-_FEWEST_SEASONS:] or archive.published(Role.HITTER, year)]
    samples = [season_sample(ClubSeason(archive, house, year)) for year in job.progress(years, "Rating clubs")]
    if sum(len(sample.margins) for sample in samples) < _FEWEST_GAMES:
        raise Refusal(f"{archive.data} has no whole season before {job.before} in `games`, so clubs cannot be fitted.")
    return fit_samples(years, samples)


def season_sample(season: ClubSeason) -> ClubSample:
    decided = {g.id: g.home_score - g.away_score for g in season.games if g.state is GameState.FINAL}
    rows, margins, spells = [], [], []
    for first_day, games in season.spells(_SPELL_DAYS):
        ratings = season.ratings(first_day)
        for day in sorted({game.day for game in games}):
            form, _ = form_of(LeagueSchedule.on(day, season.games), ratings)
            today: list[Game] = [game for game in games if game.day == day and decided.get(game.id)]
            rows += [game_features(game, ratings, form) for game in today]
            margins += [decided[game.id] for game in today]
        schedule = LeagueSchedule.on(first_day, season.games)
        # Until a week in, the history does not say who changed clubs over the winter.
        if 0.03 < schedule.share_played < 1 - _FEWEST_LEFT:
            spells.append(Spell(schedule, ratings, np.array([decided.get(id_, 0.0) for id_ in schedule.left.ids])))
    return ClubSample(pd.DataFrame(rows), np.array(margins, dtype=np.float64), spells)


def fit_samples(years: list[int], samples: Sequence[ClubSample]) -> ClubParameters:
    edges = pd.concat([sample.edges for sample in samples])
    home_field, slopes = _log_odds(edges.to_numpy(), np.concatenate([sample.margins for sample in samples]))
    weights = dict(zip(edges.columns, slopes.tolist(), strict=True))

    spells = [spell for sample in samples for spell in sample.spells]
    signs = [
        np.column_stack(signs_of(schedule, ratings, form_of(schedule, ratings)[0], weights))
        for schedule, ratings, _ in spells
    ]
    gaps = np.vstack([spell.schedule.left.sides @ sign for spell, sign in zip(spells, signs, strict=True)])
    _, lasting = _log_odds(gaps, np.concatenate([spell.margins_to_come for spell in spells]))
    doubt = _doubt(spells, [sign @ lasting for sign in signs], home_field)
    return ClubParameters(
        years, home_field, weights, dict(zip(ClubSigns._fields, lasting.tolist(), strict=True)), doubt
    )


def _log_odds(edges: Floats, margins: Floats) -> tuple[float, Floats]:
    """Return home field and each edge's weight.

    Margins say more than wins do, so they set the weights' proportions, and wins only the scale. No edge may count
    against a club: a fan would rightly laugh if a better starter lowered its chance.
    """
    results = leveled(margins) + 1.5 * np.sign(margins)
    direction = nnls(edges - edges.mean(axis=0), results - results.mean())[0]
    lead, won = edges @ direction, np.sign(margins)

    def log_loss(line: Floats) -> float:
        return float(np.logaddexp(0, -won * (line[0] + line[1] * lead)).mean())

    best = minimize(log_loss, [0.1, 0.4], tol=1e-8)
    return float(best.x[0]), direction * best.x[1]


def _doubt(spells: Sequence[Spell], strengths: Sequence[Floats], home_field: float) -> tuple[float, float]:
    """Return the spread of strength, early and late, that best explains how far clubs' wins missed."""
    rows = []
    for (schedule, _, margins), strength in zip(spells, strengths, strict=True):
        sides = schedule.left.sides
        chances = 1 / (1 + np.exp(-home_field - sides @ strength))
        misses = ((np.sign(margins) + 1) / 2 - chances) @ sides
        luck, games = (chances * (1 - chances)) @ np.abs(sides), np.abs(sides).sum(axis=0)
        rows.append([misses, luck, games, np.full(len(games), schedule.share_played)])
    misses, luck, games, share = np.hstack(rows)

    def surprise(ends: Floats) -> float:
        variance = luck + (SLOPE * (ends[0] + (ends[1] - ends[0]) * share)) ** 2 * games * (games - 1)
        return float((np.log(variance) + misses**2 / variance).mean())

    early, late = minimize(surprise, [0.17, 0.17], bounds=[(0.1, 0.3)] * 2).x.tolist()
    return early, late
