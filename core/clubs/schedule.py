"""A regular season's games as arrays, as they stood on one morning."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date
from functools import cached_property

import numpy as np

from core.clubs.formats import CLUBS, ROW
from core.games import Game, GameKind, GameState
from core.outcomes import Floats, Ints
from core.people import Level


def between_clubs(game: Game) -> bool:
    """Whether it is a real game of the season or the postseason. MLB also lists October's with placeholders."""
    matters = game.level is Level.MAJORS and game.kind in (GameKind.REGULAR, GameKind.POSTSEASON)
    return matters and game.home_id in ROW and game.away_id in ROW and game.state is not GameState.CANCELLED


def last_day_of(game: Game) -> date:
    return game.resumed_on or game.day


def finished_before(game: Game, day: date) -> bool:
    return game.state is GameState.FINAL and last_day_of(game) < day


@dataclass(frozen=True, eq=False)
class Games:
    """Clubs are rows of `CLUBS`."""

    ids: Ints
    days: Ints  # Ordinals.
    home: Ints
    away: Ints

    @classmethod
    def of(cls, games: Iterable[Game]) -> "Games":
        rows = [(game.id, last_day_of(game).toordinal(), ROW[game.home_id], ROW[game.away_id]) for game in games]
        return cls(*np.array(rows, dtype=np.int64).reshape(-1, 4).T)

    def only(self, places: Ints) -> "Games":
        return Games(self.ids[places], self.days[places], self.home[places], self.away[places])

    @cached_property
    def sides(self) -> Floats:
        """+1 for the home club and -1 for the visitor, indexed [game, club]."""
        clubs = np.eye(len(CLUBS))
        return np.asarray(clubs[self.home] - clubs[self.away])

    @cached_property
    def meetings(self) -> Ints:
        """How often each pair of clubs meets."""
        return self.wins(np.ones(len(self.ids))) + self.wins(np.zeros(len(self.ids)))

    def wins(self, home_chances: Floats) -> Ints:
        """Return how often each club beat each other, counting the games whose chance is 1 or 0."""
        beat = np.zeros((len(CLUBS), len(CLUBS)), dtype=np.int64)
        np.add.at(beat, (self.home, self.away), home_chances == 1)
        np.add.at(beat, (self.away, self.home), home_chances == 0)
        return beat


@dataclass(frozen=True, eq=False)
class LeagueSchedule:
    day: date
    played: Games
    margins: Floats  # The home club's, in the games played.
    left: Games  # Today's among them, whatever has happened since the morning.

    @classmethod
    def on(cls, day: date, games: Iterable[Game]) -> "LeagueSchedule":
        real = sorted(filter(between_clubs, games), key=lambda game: (last_day_of(game), game.number, game.id))
        regular = [game for game in real if game.counts]
        played = [game for game in regular if finished_before(game, day) and game.home_score != game.away_score]
        left = [game for game in regular if not finished_before(game, day)]
        called_off = all(game.state is GameState.POSTPONED and game.day < day for game in left)
        if called_off and any(game.kind is GameKind.POSTSEASON for game in real):
            left = []  # Rain-outs that were never made up.
        margins = np.array([game.home_score - game.away_score for game in played], dtype=np.float64)
        return cls(day, Games.of(played), margins, Games.of(left))

    @property
    def share_played(self) -> float:
        return len(self.margins) / max(len(self.margins) + len(self.left.ids), 1)

    @cached_property
    def beat(self) -> Ints:
        """How often each club has beaten each other."""
        return self.played.wins((self.margins > 0).astype(np.float64))

    @cached_property
    def meetings(self) -> Ints:
        """How often each pair of clubs will have met by the end."""
        return self.played.meetings + self.left.meetings

    @cached_property
    def tonight(self) -> Ints:
        """The places in `left` of today's games."""
        return np.flatnonzero(self.left.days == self.day.toordinal())
