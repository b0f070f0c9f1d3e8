"""Made-up seasons of thirty clubs."""

from datetime import UTC, date, datetime, time, timedelta
from itertools import count

import numpy as np
from msgspec import structs

from core.clubs.formats import CLUBS
from core.clubs.race import Morning
from core.clubs.ratings import ClubRating, Rating, add_up
from core.clubs.strength import ClubParameters
from core.games import Game, GameKind, GameState
from core.outcomes import Role

OPENING = date(2023, 4, 1)
BAL, BOS, TB, TOR, NYY, CLE, MIN, HOU, SEA, TEX, ATL, LAD = 110, 111, 139, 141, 147, 114, 142, 117, 136, 140, 144, 119
PARAMETERS = ClubParameters(
    [2022],
    0.13,
    {**dict.fromkeys(ClubRating._fields, 0.0), "batting": 0.4, "starter": 0.25, "form": 0.6},
    {"roster": 1.0, "form": 0.6, "contention": 0.0},
    (0.17, 0.17),
)


def day(number):
    return OPENING + timedelta(number)


def game(id_, number, home, away, margin=None, kind=GameKind.REGULAR):
    state = GameState.SCHEDULED if margin is None else GameState.FINAL
    scores = {"home_score": max(margin, 0), "away_score": max(-margin, 0)} if margin else {}
    starts = datetime.combine(day(number), time(23), UTC)
    return Game(id_, 2023, day(number), 1, kind, state, starts, home, away, **scores)


def season(days=162, seed=0):
    """Every club plays every day, and every game has its result."""
    random, ids = np.random.default_rng(seed), count(700_000)
    return [
        game(next(ids), number, home, away, int(random.choice([-4, -1, 1, 4])))
        for number in range(days)
        for home, away in random.permutation(CLUBS).reshape(-1, 2).tolist()
    ]


def ratings(batting=None):
    batting = batting or {}
    return add_up({(club, Role.HITTER): Rating(batting.get(club, 0.0), 36, club=club) for club in CLUBS}, ())


def morning(games, number, batting=None, year=2023):
    return Morning(PARAMETERS, year, day(number), games, ratings(batting))


def results(games):
    return {each.id: float(each.home_score > each.away_score) for each in games}


def reversed_result(each):
    return structs.replace(each, home_score=each.away_score, away_score=each.home_score)
