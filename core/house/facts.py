"""What the house model is told, and what it answers. The bot and the backtest supply the same facts."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date

import numpy as np

from core.belief import Belief, Hump
from core.outcomes import EMPTY, Floats, Line, Role
from core.people import Player, Season, SeasonLine, StatcastSeason
from core.projection import PlayingTime, Projection
from core.stats import Stat


@dataclass(frozen=True, slots=True)
class Appearance:
    """Results of this season: a game, part of one, or a total through `day`."""

    day: date
    line: Line
    home_id: int | None = None  # Whose park it was played in, where known.
    batted_balls: tuple[tuple[float, float], ...] = ()  # Speed in mph and angle in degrees.


@dataclass(frozen=True, slots=True)
class PlayerFacts:
    player: Player
    role: Role
    past: tuple[SeasonLine, ...] = ()  # Earlier seasons at every level, and this season's minor-league lines.
    statcast: tuple[StatcastSeason, ...] = ()  # Earlier seasons only.
    games: tuple[Appearance, ...] = ()  # This regular season in the majors, in order.
    team_games_left: int | None = None  # From the schedule; the calendar stands in without one.


@dataclass(frozen=True, slots=True)
class LeagueFacts:
    season: Season
    as_of: date
    past: Mapping[int, Line] = field(default_factory=dict)  # Each earlier season's batting, without pitchers' turns.
    so_far: Line = EMPTY  # Likewise this season, before `as_of`.


@dataclass(frozen=True, eq=False)
class Outlook:
    """The house's belief about the rest of one player's season."""

    mix: Floats  # The expected share of each outcome.
    covariance: Floats  # The uncertainty in the true shares, (12, 12).
    time: PlayingTime
    banked: Line

    def hump(self, stat: Stat) -> Hump:
        slope = stat.gradient(self.mix)
        return Hump(float(stat.true_value(self.mix)), float(np.sqrt(slope @ self.covariance @ slope)))

    def project(self, stat: Stat) -> Projection:
        return Projection(Belief.of(stat, [self.hump(stat)], self.mix), self.banked, self.time)
