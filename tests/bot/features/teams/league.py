"""Thirty clubs and a made-up 60-game season, stored as the daily work would store them."""

from datetime import UTC, datetime, time

from msgspec import structs

from core.clubs.formats import CLUBS
from core.games import GameState
from core.reading.clubs import club_id
from storage.official import StoredGame, save_games
from tests.core.clubs.leagues import day, season

GAMES = season(60)
_NAMES = (
    "Angels,Diamondbacks,Orioles,Red Sox,Cubs,Reds,Guardians,Rockies,Tigers,Astros,Royals,Dodgers,Nationals,Mets,"
    "Athletics,Pirates,Padres,Mariners,Giants,Cardinals,Rays,Rangers,Blue Jays,Twins,Phillies,Braves,White Sox,"
    "Marlins,Yankees,Brewers"
)
NAMES = {club_id(name): name for name in _NAMES.split(",")}


def noon(number):
    return datetime.combine(day(number), time(16), UTC)


def unplayed(game):
    return structs.replace(game, state=GameState.SCHEDULED, home_score=0, away_score=0)


def games_on(number, games=GAMES):
    return [game for game in games if game.day == day(number)]


def game_of(club, number):
    return next(game for game in games_on(number) if club in game.team_ids)


async def store_games(server, games):
    async with server.app.db.write() as connection:
        await save_games(connection, map(StoredGame, games))


async def go_to(server, number, games=GAMES):
    """Make it noon on a day of the season, counted from 0, with every earlier game played."""
    server.clock.set(noon(number))
    await server.store(
        teams=[
            {"id": club, "name": NAMES[club], "club": NAMES[club], "abbreviation": "", "level": 1} for club in CLUBS
        ],
        seasons=[{"year": 2023, "first_day": day(0), "last_day": day(59), "games": 60}],
    )
    await store_games(server, [game if game.day < day(number) else unplayed(game) for game in games])


async def finish(server, games):
    await store_games(server, games)
    await server.app.races.watch()
