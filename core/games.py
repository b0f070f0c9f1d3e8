"""Games, their plays, and each player's line in them."""

from datetime import date, datetime
from enum import StrEnum

from msgspec import Struct

from core.outcomes import Line, Outcome, Role
from core.people import Level, Player


class GameKind(StrEnum):
    REGULAR = "regular"  # Only these count toward the season line.
    SPRING = "spring"
    POSTSEASON = "postseason"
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

    @property
    def counts(self) -> bool:
        """Whether it is part of the major-league regular season."""
        return self.kind is GameKind.REGULAR and self.level is Level.MAJORS

    @property
    def team_ids(self) -> tuple[int, int]:
        return (self.away_id, self.home_id)


class Play(Struct, frozen=True):
    """One finished plate appearance, charged as the box score charges it."""

    index: int  # MLB's atBatIndex, which with the game's id is its key.
    batter_id: int
    pitcher_id: int
    outcome: Outcome
    inning: int
    top: bool
    home_score: int
    away_score: int
    description: str
    ended_at: datetime | None = None
    speed: float | None = None  # Off the bat, in mph.
    angle: float | None = None


class Turn(Struct, frozen=True, array_like=True):
    """A play, as the detail of one player's line. Times are Unix seconds."""

    index: int
    outcome: Outcome
    ended_at: float
    seen_at: float  # When the bot learnt of it, which a spoiler delay counts from.
    speed: float | None = None
    angle: float | None = None


class GameLine(Struct, frozen=True):
    """One player's official line in one game. A final line is the box score's, whatever the turns say.

    With `game_id` 0 it is instead his total through `day`, and stands for every game up to that day.
    """

    game_id: int
    player_id: int
    role: Role
    season: int
    day: date
    number: int
    line: Line
    final: bool = True
    kind: GameKind = GameKind.REGULAR
    level: Level = Level.MAJORS
    team_id: int | None = None
    home_id: int | None = None  # Whose park it was played in.
    started_at: float = 0.0  # Unix seconds; 0 when unknown.
    seen_at: float = 0.0  # When the line last changed.
    turns: tuple[Turn, ...] = ()

    @property
    def is_total(self) -> bool:
        return self.game_id == 0


class Snapshot(Struct, frozen=True):
    """One reading of a game's feed."""

    game: Game
    stamp: str  # MLB's time for the reading, which sorts as text; empty where a saved feed has none.
    wait: float  # Seconds until it is worth reading again.
    plays: tuple[Play, ...]
    lines: tuple[GameLine, ...]  # Everyone who has batted or pitched. A turn's `seen_at` is not yet set.
    players: tuple[Player, ...]  # The same people.
    agrees: bool  # Whether the plays add up to the box score.
