"""Players' lines: by season, through a date, and game by game."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import date

from msgspec import field

from bot.mlb.shapes import Count, Counts, Id, Ref, Shape, Year, decode, level_of
from core.game_lines import GameLine
from core.outcomes import Line, Role
from core.people import Level, SeasonLine

GROUPS = {Role.HITTER: "hitting", Role.PITCHER: "pitching"}
_ROLES = {group: role for role, group in GROUPS.items()}


class _Name(Shape):
    display_name: str = ""


class _Split(Shape):
    stat: Counts = Counts()
    team: Ref = Ref()
    sport: Ref | None = None
    game_type: str = "R"


class _SeasonSplit(_Split):
    season: str = ""  # A minor league's half season is "2018.1".
    num_teams: Count = 1


class _BulkSplit(_SeasonSplit):
    player: Ref = Ref()


class _BulkBlock(Shape):
    total_splits: Count = 0
    splits: tuple[_BulkSplit, ...] = ()


class Bulk(Shape):
    stats: tuple[_BulkBlock, ...]


class _Block(Shape):
    type: _Name = _Name()
    group: _Name = _Name()

    def role(self, stat_type: str) -> Role | None:
        """Return whose lines these are, if they are of the type asked for."""
        return _ROLES.get(self.group.display_name) if self.type.display_name == stat_type else None


class _CareerBlock(_Block):
    splits: tuple[_SeasonSplit, ...] = ()


class _Career(Shape):
    id: Id
    stats: tuple[_CareerBlock, ...] = ()


class CareerStats(Shape):
    people: tuple[_Career, ...]


class _GameRef(Shape):
    game_pk: Id = 0
    game_number: Count = 1


class _GameSplit(_Split):
    season: Year | None = None
    day: date | None = field(name="date", default=None)
    game: _GameRef = _GameRef()
    opponent: Ref = Ref()
    is_home: bool = False


class _LogBlock(_Block):
    splits: tuple[_GameSplit, ...] = ()


class _PersonLog(Shape):
    id: Id
    stats: tuple[_LogBlock, ...] = ()


class Logs(Shape):
    people: tuple[_PersonLog, ...]


def league_lines(rows: Iterable[_BulkSplit], role: Role, season: int, level: Level) -> list[SeasonLine]:
    """Return one line a player. A traded player's is his total, and has no club."""
    by_player: dict[int, dict[int | None, Line]] = defaultdict(dict)
    for row in rows:
        if row.player.id and _level(row, level) is level and (line := row.stat.line(role)):
            by_player[row.player.id][_club(row)] = line
    lines = []
    for player_id, clubs in by_player.items():
        line = clubs.get(None) or Line.total(clubs.values())
        lines.append(SeasonLine(player_id, role, season, line, level, next(iter(clubs)) if len(clubs) == 1 else None))
    return lines


def parse_careers(body: bytes) -> list[SeasonLine]:
    """Return a line for each season, level and club. A traded player's total is dropped, wherever it stands."""
    return [
        line
        for person in decode(body, CareerStats).people
        for block in person.stats
        if (role := block.role("yearByYear"))
        for line in _career(person.id, role, block.splits)
    ]


def parse_logs(body: bytes, season: int, *, minors: bool = False) -> list[GameLine]:
    """Return the regular-season games in the majors, or in the minors."""
    lines: dict[tuple[int, Role, int], GameLine] = {}
    for person in decode(body, Logs).people:
        for block in person.stats:
            if not (role := block.role("gameLog")):
                continue
            # A player can have a row for each club in one suspended game.
            rows = {
                (row.game.game_pk, row.team.id): (row, level)
                for row in block.splits
                if (level := _level(row)) and (level is not Level.MAJORS) == minors
            }
            for row, level in rows.values():
                if row.game.game_pk and row.day and row.season in (season, None) and (line := row.stat.line(role)):
                    key = (person.id, role, row.game.game_pk)
                    line = (lines[key].line.plus(line) if key in lines else line)._replace(games=1)
                    lines[key] = GameLine(
                        *(row.game.game_pk, person.id, role, season, row.day, row.game.game_number, line),
                        level=level,
                        team_id=row.team.id or None,
                        home_id=(row.team if row.is_home else row.opponent).id or None,
                    )
    return list(lines.values())


def _career(player_id: int, role: Role, rows: Iterable[_SeasonSplit]) -> Iterator[SeasonLine]:
    seasons: dict[tuple[int, Level], dict[int | None, list[Line]]] = defaultdict(lambda: defaultdict(list))
    for row in dict.fromkeys(rows):
        year = row.season[:4]
        if year.isdecimal() and (level := _level(row)) and (line := row.stat.line(role)):
            seasons[int(year), level][_club(row)].append(line)
    for (season, level), clubs in seasons.items():
        for team_id, lines in clubs.items():
            if team_id or len(clubs) == 1:
                yield SeasonLine(player_id, role, season, Line.total(lines), level, team_id)


def _level(row: _Split, assumed: Level = Level.MAJORS) -> Level | None:
    """Return the level of a regular-season row. Some answers repeat each row under sport 0."""
    if row.game_type != "R":
        return None
    return level_of(row.sport) if row.sport else assumed


def _club(row: _SeasonSplit) -> int | None:
    return (row.team.id or None) if row.num_teams <= 1 else None
