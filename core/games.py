"""Games and their plays."""

from datetime import date, datetime
from enum import StrEnum

from msgspec import Struct

from core.outcomes import Outcome
from core.people import Level

AT_THE_PLATE = 99  # The `step` of the play that ends a plate appearance, after any on the bases.
MAX_SPOILER_DELAY = 600  # Seconds.


class GameKind(StrEnum):
    REGULAR = "regular"  # Only these count toward the season line.
    SPRING = "spring"
    POSTSEASON = "postseason"
    ALL_STAR = "all_star"
    EXHIBITION = "exhibition"


class GameState(StrEnum):
    SCHEDULED = "scheduled"
    LIVE = "live"
    SUSPENDED = "suspended"
    FINAL = "final"
    POSTPONED = "postponed"
    CANCELLED = "cancelled"
    UNKNOWN = "unknown"


CALLED_OFF = (GameState.POSTPONED, GameState.CANCELLED)


class Situation(Struct, frozen=True, array_like=True):
    """How a game stands between plays."""

    inning: int = 1
    top: bool = True
    outs: int = 0
    runners: tuple[int, int, int] = (0, 0, 0)  # Who is on first, second and third; 0 for nobody.
    away_score: int = 0
    home_score: int = 0

    @property
    def bases(self) -> int:
        """The occupied bases as bits, first base lowest."""
        return sum(1 << base for base, runner in enumerate(self.runners) if runner)

    def at_next_pitch(self) -> "Situation":
        """Return it with the sides changed, if three are out."""
        if self.outs < 3:
            return self
        return Situation(self.inning + (not self.top), not self.top, 0, (0, 0, 0), self.away_score, self.home_score)


class Game(Struct, frozen=True):
    id: int  # MLB's gamePk.
    season: int
    day: date  # The baseball day. A suspended game keeps its first.
    number: int  # 2 for the second game of a doubleheader.
    kind: GameKind
    state: GameState
    starts_at: datetime
    home_id: int
    away_id: int
    home_name: str = ""
    away_name: str = ""
    home_score: int = 0
    away_score: int = 0
    level: Level = Level.MAJORS
    detail: str = ""  # "Completed Early: Rain"
    postponed_from: date | None = None  # The latest day on which it was called off.
    resumed_on: date | None = None  # The latest day on which it goes on after a suspension.
    innings: int = 9  # As scheduled.
    # Of the people below, 0 or () is nobody, or not known.
    away_starter_id: int = 0  # Probable, until the first pitch.
    home_starter_id: int = 0
    away_lineup: tuple[int, ...] = ()  # The starting batting order.
    home_lineup: tuple[int, ...] = ()
    situation: Situation | None = None  # With the batter and pitcher, only while it is being played.
    batter_id: int = 0
    pitcher_id: int = 0
    winner_id: int = 0
    loser_id: int = 0
    saver_id: int = 0

    @property
    def counts(self) -> bool:
        """Whether it is part of the major-league regular season."""
        return self.kind is GameKind.REGULAR and self.level is Level.MAJORS

    @property
    def team_ids(self) -> tuple[int, int]:
        return (self.away_id, self.home_id)


class Play(Struct, frozen=True, omit_defaults=True):
    """A finished plate appearance, charged as the box score charges it, or a play on the bases during one."""

    index: int  # MLB's atBatIndex.
    batter_id: int
    pitcher_id: int
    outcome: Outcome | None  # None on the bases, and while the scorer has not ruled.
    inning: int
    top: bool
    home_score: int  # The score, `outs` and `runners` are as the play left them.
    away_score: int
    description: str
    ended_at: datetime | None = None
    speed: float | None = None  # Off the bat, in mph.
    angle: float | None = None
    distance: float | None = None  # Feet.
    step: int = AT_THE_PLATE  # Plays on the bases count from 0 within their plate appearance.
    event: str = ""  # MLB's code, such as "field_error" or "stolen_base_2b".
    before: Situation | None = None  # None in a play that was stored before situations were kept.
    outs: int = 0
    runners: tuple[int, int, int] = (0, 0, 0)
    rbi: int = 0
    scored: tuple[int, ...] = ()
    stole: tuple[int, ...] = ()
    put_out: tuple[int, ...] = ()

    @property
    def key(self) -> tuple[int, int]:
        """Its identity and its place in the game."""
        return (self.index, self.step)

    @property
    def after(self) -> Situation:
        return Situation(self.inning, self.top, self.outs, self.runners, self.away_score, self.home_score)
