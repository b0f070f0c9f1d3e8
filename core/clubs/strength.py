"""How good each club is: its players as the house projects them, updated on its runs and its wins.

Strength is in log odds against an average club, so a game's chance is expit(home field + home - away).
"""

from typing import NamedTuple

import numpy as np
from msgspec import Struct
from scipy.special import expit

from core.clubs.formats import CLUBS, ROW
from core.clubs.ratings import Ratings
from core.clubs.schedule import Games, LeagueSchedule
from core.games import Game
from core.outcomes import Floats

SLOPE = 0.24  # A game's chance for a unit of log odds, over the match-ups that occur.
_MEMORY_DAYS = 300.0  # Strength drifts, so a game this old counts 1/e as much as last night's.
_BALLAST_GAMES = 120.0  # What the players' projections count for, against results.
_BLOWOUT = 5.0  # Runs. Margins level off here, so a win counts for more than the runs that pad it.
_LEVELED_RUN = 0.65  # What a run a game adds to the leveled margin.
_USUAL_MARGIN = 2.7  # A win's, once leveled.


class ClubParameters(Struct, frozen=True):
    fitted_on: list[int]
    home_field: float
    weights: dict[str, float]  # In one game's log odds: each field of `ClubRating`, and "form".
    lasting: dict[str, float]  # In the rest of the season's: each field of `ClubSigns`.
    doubt: tuple[float, float]  # The spread of true strength about that, on Opening Day and at the end.


class ClubSigns(NamedTuple):
    """What is known of each club this morning."""

    roster: Floats  # Its usual players' log odds.
    form: Floats
    contention: Floats  # Games over .500, as the season goes on. Contenders add players and the others sell.


class Strengths(NamedTuple):
    """The belief about the rest of the season."""

    mean: Floats
    doubt: float
    home_field: float
    lessons: Floats  # How much higher a win tonight would leave the mean than a loss would.
    roster: Floats  # The part of the mean that is the players'.

    def chances(self, games: Games) -> Floats:
        return np.asarray(expit(self.home_field + self.mean[games.home] - self.mean[games.away]))


def leveled(margins: Floats) -> Floats:
    return _BLOWOUT * np.tanh(margins / _BLOWOUT)


def form_of(schedule: LeagueSchedule, ratings: Ratings) -> tuple[Floats, Floats]:
    """Return the runs a game by which each club has outplayed its players' ratings, and a new game's weight in that.

    With a normal prior of precision b about zero, the posterior mean is (X'WX + bI)^-1 X'W (margins - X used), where X
    marks each game's two clubs and W fades old games. Solving for all clubs at once allows for their opponents.
    """
    sides = schedule.played.sides
    faded = sides.T * np.exp((schedule.played.days - schedule.day.toordinal()) / _MEMORY_DAYS)
    precision = faded @ sides + _BALLAST_GAMES * np.eye(len(CLUBS))
    surprises = leveled(schedule.margins) - _LEVELED_RUN * sides @ ratings.used
    return np.linalg.solve(precision, faded @ surprises).astype(np.float64), 1 / (np.diag(precision) + 1)


def game_features(game: Game, ratings: Ratings, form: Floats) -> dict[str, float]:
    """Return the home club's edge in each respect."""
    home = ratings.side(game.home_id, game.home_lineup, game.home_starter_id, game.away_starter_id)
    away = ratings.side(game.away_id, game.away_lineup, game.away_starter_id, game.home_starter_id)
    edges = {name: ours - theirs for name, ours, theirs in zip(home._fields, home, away, strict=True)}
    return {**edges, "form": float(form[ROW[game.home_id]] - form[ROW[game.away_id]])}


def signs_of(schedule: LeagueSchedule, ratings: Ratings, form: Floats, weights: dict[str, float]) -> ClubSigns:
    roster = np.array(ratings.usual) @ [weights[name] for name in ratings.usual[0]._fields]
    over_even = schedule.beat.sum(axis=1) - schedule.beat.sum(axis=0)
    return ClubSigns(roster - roster.mean(), form, np.tanh(over_even / 20) * schedule.share_played)


class ClubModel:
    """The league on one morning."""

    def __init__(self, parameters: ClubParameters, schedule: LeagueSchedule, ratings: Ratings) -> None:
        self._parameters, self._schedule, self._ratings = parameters, schedule, ratings
        self._form, self._gain = form_of(schedule, ratings)

    def opening_chance(self, game: Game) -> float:
        """Return the home club's chance before the first pitch."""
        edges, weights = game_features(game, self._ratings, self._form), self._parameters.weights
        return float(expit(self._parameters.home_field + sum(weights[name] * edge for name, edge in edges.items())))

    def strengths(self) -> Strengths:
        parameters, lasting = self._parameters, self._parameters.lasting
        signs = signs_of(self._schedule, self._ratings, self._form, parameters.weights)
        return Strengths(
            np.sum([lasting[name] * sign for name, sign in signs._asdict().items()], axis=0),
            float(np.interp(self._schedule.share_played, (0, 1), parameters.doubt)),
            parameters.home_field,
            max(lasting["form"], 0) * self._gain * 2 * _USUAL_MARGIN,
            lasting["roster"] * signs.roster,
        )
