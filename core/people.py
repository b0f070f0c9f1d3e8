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
    venue_id: int = 0  # MLB's id of its home park.
    parent_id: int = 0  # An affiliate's major-league club.
    league: str = ""  # "AL" or "NL", in the majors.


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
    nickname: str = ""
    debut: date | None = None  # His first day in the majors.
    bats: str = ""  # L, R, or S for a switch-hitter.
    throws: str = ""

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


class MoveKind(StrEnum):
    INJURED = "injured"
    ACTIVATED = "activated"
    CALLED_UP = "called_up"
    SENT_DOWN = "sent_down"
    TRADED = "traded"  # Or claimed off waivers.
    DROPPED = "dropped"  # Designated for assignment, released or retired.


class RosterMove(Struct, frozen=True):
    id: int  # MLB's, which the players of one trade share.
    player_id: int
    day: date
    kind: MoveKind
    team_id: int  # The major-league club that he is with afterward, or that dropped him.
    from_team_id: int = 0  # In a trade.
    list_days: int = 0  # Which injured list.
    sentence: str = ""
    status_before: RosterStatus = RosterStatus.UNKNOWN

    @property
    def injured_status(self) -> RosterStatus:
        """The status of the list that he goes onto or comes off."""
        return RosterStatus.LONG_INJURY if self.list_days >= 60 else RosterStatus.SHORT_INJURY

    @property
    def status(self) -> RosterStatus:
        """His status afterward."""
        if self.kind is MoveKind.INJURED:
            return self.injured_status
        return {
            MoveKind.TRADED: self.status_before,
            MoveKind.SENT_DOWN: RosterStatus.MINORS,
            MoveKind.DROPPED: RosterStatus.INACTIVE,
        }.get(self.kind, RosterStatus.ACTIVE)


class StatcastSeason(Struct, frozen=True):
    """One player's row of Baseball Savant's leaderboards. `measures` is keyed by Savant's column names."""

    player_id: int
    season: int
    measures: dict[str, float]
    role: Role = Role.HITTER
