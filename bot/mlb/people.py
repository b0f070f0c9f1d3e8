"""Teams, players and rosters."""

from msgspec import structs

from bot.mlb.shapes import Code, Id, Person, Ref, Shape, decode, level_of
from core.people import Level, Player, RosterStatus, Team

# Any other code, known or new, is one more reason why he cannot play: released, suspended, banned, retired...
_STATUSES = {
    # Paternity and bereavement leave last a few days.
    **dict.fromkeys(("A", "PL", "BRV", "FME"), RosterStatus.ACTIVE),
    **dict.fromkeys(("D0", "D7", "D10", "D15", "RA"), RosterStatus.SHORT_INJURY),
    **dict.fromkeys(("D45", "D60", "ILF"), RosterStatus.LONG_INJURY),
    **dict.fromkeys(("RM", "MIN", "OPT", "RES", "DEV", "ASG", "NRI", "TAX"), RosterStatus.MINORS),
    **dict.fromkeys(("", "40M", "NYR"), RosterStatus.UNKNOWN),  # On the roster, or not yet in camp.
}
_LEAGUES = {103: "AL", 104: "NL"}
_GONE_TO_ANOTHER_CLUB = ("TR", "CL")


class _Team(Shape):
    id: Id
    name: str = ""
    team_name: str = ""
    abbreviation: str = ""
    sport: Ref = Ref(Level.MAJORS)
    venue: Ref = Ref()
    league: Ref = Ref()
    parent_org_id: Id = 0


class Teams(Shape):
    teams: tuple[_Team, ...]


class _Employed(Person):
    current_team: Ref = Ref()


class People(Shape):
    people: tuple[_Employed, ...]


class _RosterSpot(Shape):
    person: Person
    status: Code = Code()


class Roster(Shape):
    roster: tuple[_RosterSpot, ...] = ()


def parse_teams(body: bytes) -> list[Team]:
    return [
        Team(
            club.id,
            club.name,
            club.team_name or club.name,
            club.abbreviation,
            level,
            club.venue.id,
            club.parent_org_id,
            _LEAGUES.get(club.league.id, ""),
        )
        for club in decode(body, Teams).teams
        if (level := level_of(club.sport))
    ]


def parse_people(body: bytes, season: int = 0) -> list[Player]:
    """Read a season's major leaguers or, without one, people whose level is only a guess until their club is known."""
    return [
        person.player(person.current_team.id, season, Level.MAJORS if season or person.mlb_debut_date else Level.ROOKIE)
        for person in decode(body, People).people
    ]


def parse_roster(body: bytes, team_id: int, season: int) -> list[Player]:
    return [
        structs.replace(
            spot.person.player(team_id, season), status=_STATUSES.get(spot.status.code, RosterStatus.INACTIVE)
        )
        for spot in decode(body, Roster).roster
        if spot.status.code not in _GONE_TO_ANOTHER_CLUB
    ]
