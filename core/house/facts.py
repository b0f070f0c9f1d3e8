"""What the house model is told, and what it answers. The bot and the backtest supply the same facts."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from hashlib import blake2b
from typing import Any, NamedTuple, TypeVar

from msgspec import Struct, msgpack

from core.outcomes import EMPTY, Line, Role
from core.people import Player, Season, SeasonLine, StatcastSeason
from core.published import PublishedLine, Publisher

T = TypeVar("T")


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
    live: bool = False  # Whether the game is still being played.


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
    _digests: dict[int, bytes] = field(default_factory=dict, init=False, compare=False, repr=False)

    def digest(self, games: int) -> bytes:
        """Return a key that stands for these facts with only so many games. The facts are too large to keep as one."""
        if games not in self._digests:
            known = (self.player, self.role, self.past, self.statcast, self.team_games_left, self.published, self.hurt)
            packed = msgpack.encode((known, self.games[:games]), enc_hook=float)  # A history has NumPy's numbers.
            self._digests[games] = blake2b(packed, digest_size=16).digest()
        return self._digests[games]

    def plus(self, game: Appearance) -> "PlayerFacts":
        more = replace(self, games=(*self.games, game))
        more._digests[len(self.games)] = self.digest(len(self.games))
        return more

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
    past: Mapping[int, Line] = field(default_factory=dict)  # Each earlier season's batting, without pitchers' PA.
    so_far: Line = EMPTY  # Likewise this season, before `as_of`. Empty in mid-season means that there is no feed.
    known_through: date | None = None  # The last day in `so_far`. Nobody is thought absent after it.
    parks: Sequence[ParkSeason] = ()  # This season before `as_of`, and any earlier ones on record.
    publishers: frozenset[Publisher] = frozenset()  # Whose lines are held for everyone, so that having none is news.
    clubs: Mapping[int, ClubRuns] = field(default_factory=dict)  # This season's, before `as_of`.
    # The league that each publisher has in mind, from `published.league_lines`.
    published: Mapping[tuple[Role, Publisher], Line] = field(default_factory=dict)
    _derived: dict[object, Any] = field(default_factory=dict, init=False, compare=False, repr=False)

    def once(self, work: "Callable[[LeagueFacts], T]") -> T:
        """Return `work(self)`, which is kept for as long as these facts are. Every projection of a day shares them."""
        if work not in self._derived:
            self._derived[work] = work(self)
        found: T = self._derived[work]
        return found

    def at_opening(self) -> "LeagueFacts":
        """Return the league before anyone had played."""
        parks = (ParkSeason(p.season, p.team_id, p.venue_id) if p.season == self.season.year else p for p in self.parks)
        return replace(self, as_of=self.season.first_day, so_far=EMPTY, known_through=None, parks=(*parks,), clubs={})
