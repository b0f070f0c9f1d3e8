"""What the house model is told, and what it answers. The bot and the backtest supply the same facts."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from typing import NamedTuple

import numpy as np
from msgspec import Struct
from scipy.special import ndtri

from core.belief import Belief, Hump
from core.outcomes import EMPTY, Floats, Line, Role
from core.people import Player, Season, SeasonLine, StatcastSeason
from core.projection import PlayingTime, Projection
from core.published import PublishedLine, Publisher
from core.stats import Stat

_FORM_AND_TIME = 0.45  # The correlation between how well a player turns out to do and how much he plays.


class Appearance(Struct, frozen=True):
    """Results of this season: a game, part of one, or a total through `day`."""

    day: date
    line: Line
    home_id: int | None = None  # Whose park it was played in, where known.
    batted_balls: tuple[tuple[float, float], ...] = ()  # Speed in mph and angle in degrees.
    pitch_speed: float | None = None  # A pitcher's mean over all his pitches, in mph.
    fastballs: int = 0  # His four-seamers and sinkers.
    fastball_speed: float | None = None
    outside: int = 0  # The pitches that a hitter saw outside the zone.
    chases: int = 0  # His swings at them.
    slot: int | None = None  # A hitter's place in the order if he started, 0 off the bench, None where unknown.


class ParkSeason(Struct, frozen=True):
    """Both sides' batting in one club's games."""

    season: int
    team_id: int
    venue_id: int  # MLB's id of its home park.
    home: Line = EMPTY
    away: Line = EMPTY


@dataclass(frozen=True, slots=True)
class PlayerFacts:
    player: Player
    role: Role
    past: tuple[SeasonLine, ...] = ()  # Earlier seasons at every level, and this season's minor-league lines.
    statcast: tuple[StatcastSeason, ...] = ()  # Earlier seasons only.
    games: tuple[Appearance, ...] = ()  # This regular season in the majors, in order.
    team_games_left: int | None = None  # From `as_of` on, today's included. The calendar stands in without it.
    published: tuple[PublishedLine, ...] = ()  # This season's, in this role.
    hurt: bool | None = None  # Whether he is on an injured list, for a history that lacks the rest of his status.

    def published_by(self, publisher: Publisher) -> PublishedLine | None:
        return next((line for line in self.published if line.publisher is publisher), None)


class ClubRuns(NamedTuple):
    games: int
    scored: int
    allowed: int


@dataclass(frozen=True, slots=True)
class LeagueFacts:
    season: Season
    as_of: date
    past: Mapping[int, Line] = field(default_factory=dict)  # Each earlier season's batting, without pitchers' turns.
    so_far: Line = EMPTY  # Likewise this season, before `as_of`. Empty in mid-season means that there is no feed.
    known_through: date | None = None  # The last day in `so_far`. Nobody is thought absent after it.
    parks: Sequence[ParkSeason] = ()  # This season before `as_of`, and any earlier ones on record.
    publishers: frozenset[Publisher] = frozenset()  # Whose lines are held for everyone, so that having none is news.
    clubs: Mapping[int, ClubRuns] = field(default_factory=dict)  # This season's, before `as_of`.


@dataclass(frozen=True, eq=False)
class Outlook:
    """The house's belief about the rest of one player's season."""

    mix: Floats  # The expected share of each outcome.
    covariance: Floats  # The uncertainty in the true shares, (12, 12).
    time: PlayingTime
    banked: Line
    _projections: dict[Stat, Projection] = field(default_factory=dict, init=False)

    def hump(self, stat: Stat) -> Hump:
        return Hump(*map(float, moments_of(stat, self.mix, self.covariance)))

    def project(self, stat: Stat) -> Projection:
        if stat not in self._projections:
            hump = self.hump(stat)
            time = earned(self.time, stat, np.asarray(hump.sd / hump.mean))
            self._projections[stat] = Projection(Belief.of(stat, [hump], self.mix), self.banked, time)
        return self._projections[stat]


def moments_of(stat: Stat, mixes: Floats, covariances: Floats) -> tuple[Floats, Floats]:
    """Return the mean and standard deviation of a stat's true value. Leading axes are players."""
    slopes = stat.gradient(mixes)
    return stat.true_value(mixes), np.sqrt((slopes[..., None, :] @ covariances @ slopes[..., None])[..., 0, 0])


def earned(time: PlayingTime, stat: Stat, relative_sd: Floats) -> PlayingTime:
    """Return playing time as a count feels it. Whoever does well plays more, so his long seasons are his good ones.

    A rate some percent higher gives much the same count as that many percent more turns. The mean does not change.
    """
    if not stat.is_count:
        return time
    ranks = ndtri(np.clip(time.weights.cumsum(axis=-1) - time.weights / 2, 0.01, 0.99))
    slope = _FORM_AND_TIME * np.minimum(relative_sd, 0.5)[..., None] * (-1 if stat.lower_is_better else 1)
    pa = time.pa * (1 + slope * ranks)
    plain, stretched = ((time.weights * turns).sum(axis=-1, keepdims=True) for turns in (time.pa, pa))
    return PlayingTime(np.rint(pa * plain / np.maximum(stretched, 1e-12)).astype(np.int64), time.weights)
