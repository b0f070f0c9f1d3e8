"""Forecast files of games and of clubs' seasons."""

from collections.abc import Iterator
from datetime import date
from itertools import groupby

import pandas as pd

from bot.backtest.club_history import ClubSeason, house_of
from bot.backtest.jobs import ForecastJob
from core.clubs.formats import CLUBS
from core.clubs.race import Morning
from core.clubs.schedule import LeagueSchedule
from core.clubs.strength import ClubModel, ClubParameters

_SPELL_DAYS = 3  # The bot rates its players every morning. Doing so here would take three times as long.


def game_forecasts(job: ForecastJob) -> pd.DataFrame:
    parameters, house = _parameters(job), house_of(job.parameters)
    seasons = (ClubSeason(job.archive, house, year) for year in job.seasons)
    rows = [row for season in seasons for row in game_chances(season, parameters)]
    return pd.DataFrame(rows, columns=["game_id", "home_win_prob"])


def game_chances(season: ClubSeason, parameters: ClubParameters) -> Iterator[tuple[str, float]]:
    for first_day, games in season.spells(_SPELL_DAYS):
        ratings = season.ratings(first_day)
        for day, today in groupby(games, lambda game: game.day):
            model = ClubModel(parameters, LeagueSchedule.on(day, season.games), ratings)
            yield from ((season.game_codes[game.id], model.opening_chance(game)) for game in today)


def team_forecasts(job: ForecastJob) -> pd.DataFrame:
    parameters, house, parts = _parameters(job), house_of(job.parameters), []
    for year, days in groupby(job.days, lambda day: day.year):
        season = ClubSeason(job.archive, house, year)
        parts += [club_odds(season, parameters, day) for day in days]
    return pd.concat(parts, ignore_index=True)


def club_odds(season: ClubSeason, parameters: ClubParameters, day: date) -> pd.DataFrame:
    race = Morning(parameters, season.year, day, season.known_on(day), season.ratings(day)).race()
    rows = []
    for club in map(race.outlook, CLUBS):
        odds = club.playoffs, club.division, club.title
        rows.append((day.isoformat(), season.codes.get(club.team_id), club.expected_wins, *club.likely_wins(), *odds))
    columns = "as_of team wins wins_p10 wins_p90 make_playoffs win_division win_world_series"
    return pd.DataFrame(rows, columns=columns.split())


def _parameters(job: ForecastJob) -> ClubParameters:
    parameters = job.parameters.get("clubs", ClubParameters)
    job.warn_if_seen(parameters.fitted_on[-1])
    return parameters
