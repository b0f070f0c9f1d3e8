"""Players, teams, seasons and past lines."""

from datetime import date
from enum import IntEnum, StrEnum

from msgspec import Struct

from core.outcomes import Line, Role


class Level(IntEnum):
    """The values are MLB's sport ids."""

    MAJORS = 1
    TRIPLE_A = 11
    DOUBLE_A = 12
    HIGH_A = 13
    SINGLE_A = 14
    SHORT_A = 15
    ROOKIE = 16


class RosterStatus(StrEnum):
    UNKNOWN = "unknown"
    ACTIVE = "active"
    SHORT_INJURY = "short_injury"  # The 7-, 10- and 15-day lists.
    LONG_INJURY = "long_injury"  # The 60-day list.
    MINORS = "minors"
    INACTIVE = "inactive"  # Released, suspended, retired.


class Team(Struct, frozen=True):
    id: int
    name: str  # "Boston Red Sox"
    club: str  # "Red Sox"
    abbreviation: str
    level: Level = Level.MAJORS


class Player(Struct, frozen=True):
    id: int  # His MLBAM id. A server's own players have negative ids.
    name: str
    position: str = ""  # MLB's abbreviation: "2B", "P", "TWP".
    team_id: int | None = None
    team: str = ""  # The team's abbreviation.
    birth_date: date | None = None
    level: Level = Level.MAJORS
    status: RosterStatus = RosterStatus.UNKNOWN
    last_season: int = 0
    prominence: int = 0  # Recent plate appearances or batters faced, to rank suggestions.
    season_pa: int | None = None  # Only a server's own players have one.

    @property
    def is_custom(self) -> bool:
        return self.id < 0

    @property
    def roles(self) -> tuple[Role, ...]:
        """The roles that he is projected in, the main one first."""
        if self.position == "TWP":
            return (Role.HITTER, Role.PITCHER)
        return (Role.PITCHER,) if self.position == "P" else (Role.HITTER,)

    @property
    def label(self) -> str:
        """His name with enough beside it to tell namesakes apart."""
        born = f"b. {self.birth_date.year}" if self.birth_date else ""
        details = ["this server"] if self.is_custom else list(filter(None, (self.position, self.team, born)))
        return f"{self.name} ({', '.join(details)})" if details else self.name


class Season(Struct, frozen=True):
    """The regular season."""

    year: int
    first_day: date
    last_day: date
    games: int = 162


class SeasonLine(Struct, frozen=True):
    """One player's line with one club in one season."""

    player_id: int
    role: Role
    season: int
    line: Line
    level: Level = Level.MAJORS
    team_id: int | None = None


class StatcastSeason(Struct, frozen=True):
    """One hitter's row of Baseball Savant's leaderboards. `measures` is keyed by Savant's column names."""

    player_id: int
    season: int
    measures: dict[str, float]
