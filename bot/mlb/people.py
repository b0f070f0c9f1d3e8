"""Teams, players and rosters."""

from msgspec import structs

from bot.mlb.shapes import Id, Person, Ref, Shape, decode, level_of
from core.people import Level, Player, RosterStatus, Team

_STATUSES = {
    # Paternity and bereavement leave last a few days.
    **dict.fromkeys(("A", "PL", "BRV", "FME"), RosterStatus.ACTIVE),
    **dict.fromkeys(("D7", "D10", "D15", "RA"), RosterStatus.SHORT_INJURY),
    **dict.fromkeys(("D60", "ILF"), RosterStatus.LONG_INJURY),
    **dict.fromkeys(("RM", "MIN", "OPT"), RosterStatus.MINORS),
    **dict.fromkeys(("RL", "RET", "FA", "SU", "RST", "DES"), RosterStatus.INACTIVE),
}
_GONE_TO_ANOTHER_CLUB = ("TR", "CL")


class _Club(Shape):
    id: Id
    name: str = ""
    team_name: str = ""
    abbreviation: str = ""
    sport: Ref = Ref(Level.MAJORS)


class Teams(Shape):
    teams: tuple[_Club, ...]


class _Employed(Person):
    current_team: Ref = Ref()


class People(Shape):
    people: tuple[_Employed, ...]


class _RosterStatus(Shape):
    code: str = ""


class _RosterEntry(Shape):
    person: Person
    status: _RosterStatus = _RosterStatus()


class Roster(Shape):
    roster: tuple[_RosterEntry, ...] = ()


def parse_teams(body: bytes) -> list[Team]:
    return [
        Team(club.id, club.name, club.team_name or club.name, club.abbreviation, level)
        for club in decode(body, Teams).teams
        if (level := level_of(club.sport))
    ]


def parse_people(body: bytes, season: int = 0) -> list[Player]:
    return [person.player(person.current_team.id, season) for person in decode(body, People).people]


def parse_roster(body: bytes, team_id: int, season: int) -> list[Player]:
    return [
        structs.replace(
            entry.person.player(team_id, season), status=_STATUSES.get(entry.status.code, RosterStatus.UNKNOWN)
        )
        for entry in decode(body, Roster).roster
        if entry.status.code not in _GONE_TO_ANOTHER_CLUB
    ]
