"""Reading what MLB has told us."""

from collections.abc import Collection, Iterator, Sequence
from datetime import date
from functools import cache
from typing import Any

import msgspec
from sqlalchemy import Select, Table, bindparam, func, select
from sqlalchemy.ext.asyncio import AsyncConnection

from core.game_lines import Credit, GameLine
from core.games import CALLED_OFF, GameKind
from core.outcomes import Line, Role
from core.people import Level, Player, RosterStatus, Season, SeasonLine, StatcastSeason, Team
from core.published import PublishedLine, Publisher
from storage.tables.base import line_of
from storage.tables.fans import spoiler_delays
from storage.tables.official import game_lines, games
from storage.tables.reference import players, published_lines, season_lines, seasons, statcast_seasons, teams

_PLAYED = games.c.state.not_in(CALLED_OFF)
REGULAR_GAME = (games.c.kind == GameKind.REGULAR) & (games.c.level == Level.MAJORS)
REGULAR_LINE = (game_lines.c.kind == GameKind.REGULAR) & (game_lines.c.level == Level.MAJORS)
COUNTS_FOR_SEASON = REGULAR_GAME & _PLAYED
_CREDITS = msgspec.msgpack.Decoder(tuple[Credit, ...])
_LINE_WIDTH = len(Line._fields)


async def read_teams(connection: AsyncConnection) -> list[Team]:
    rows = await connection.execute(select(teams))
    return [msgspec.convert(row, Team, from_attributes=True) for row in rows]


async def read_players(connection: AsyncConnection) -> Iterator[Player]:
    """Fetch everyone. Building the players is slow, so it is left to whichever thread goes through them."""
    rows = await connection.execute(
        select(teams.c.abbreviation, players).select_from(players).outerjoin(teams, teams.c.id == players.c.team_id)
    )
    return (
        Player(
            *(row.id, row.name, row.position, row.team_id, row.abbreviation or "", row.birth_date),
            *(Level(row.level), RosterStatus(row.status), row.last_season, row.prominence),
            nickname=row.nickname,
            debut=row.debut,
            bats=row.bats,
            throws=row.throws,
        )
        for row in rows
    )


async def read_seasons(connection: AsyncConnection) -> list[Season]:
    return [Season(*row) for row in await connection.execute(select(seasons))]


async def read_game_days(connection: AsyncConnection, since: date) -> list[tuple[int, int, date]]:
    """Return the home team, away team and day of each regular-season game."""
    query = select(games.c.home_id, games.c.away_id, games.c.day).where(games.c.day >= since, COUNTS_FOR_SEASON)
    return [(home, away, day) for home, away, day in await connection.execute(query.order_by(games.c.day))]


async def league_past(connection: AsyncConnection, since: int) -> dict[int, Line]:
    """Return each season's major-league batting, without pitchers'. Only recent seasons are stored for everyone."""
    lines = season_lines.c
    query = (
        select(lines.season, *map(func.sum, line_of(season_lines)))
        .where(lines.level == Level.MAJORS, lines.role == Role.HITTER, lines.player_id.not_in(pitcher_ids()))
        .where(lines.season >= since)
        .group_by(lines.season)
    )
    return {season: Line(*counts) for season, *counts in await connection.execute(query)}


async def past_lines(connection: AsyncConnection, player_ids: Collection[int]) -> list[SeasonLine]:
    rows = await connection.execute(_of_players(season_lines), {"players": list(player_ids)})
    return [
        SeasonLine(
            row.player_id, Role(row.role), row.season, Line(*row[-_LINE_WIDTH:]), Level(row.level), row.team_id or None
        )
        for row in rows
    ]


async def past_statcast(connection: AsyncConnection, player_ids: Collection[int]) -> list[StatcastSeason]:
    rows = await connection.execute(_of_players(statcast_seasons), {"players": list(player_ids)})
    return [StatcastSeason(row.player_id, row.season, row.measures, Role(row.role)) for row in rows]


async def preseason_lines(
    connection: AsyncConnection, season: int, player_ids: Collection[int] | None = None
) -> list[PublishedLine]:
    """Return a season's published lines, of some players or of everyone."""
    query = select(published_lines.c.figures).filter_by(season=season).order_by(*published_lines.primary_key)
    if player_ids is not None:
        query = query.where(published_lines.c.player_id.in_(player_ids))
    return msgspec.convert(list(await connection.scalars(query)), list[PublishedLine])


async def publishers(connection: AsyncConnection, season: int) -> frozenset[Publisher]:
    """Return those whose lines are stored for both hitters and pitchers."""
    query = select(published_lines.c.publisher).filter_by(season=season).group_by(published_lines.c.publisher)
    query = query.having(func.count(published_lines.c.role.distinct()) == len(Role))
    return frozenset(map(Publisher, await connection.scalars(query)))


async def season_games(connection: AsyncConnection, player_ids: Collection[int], season: int) -> list[GameLine]:
    """Return the players' regular-season lines, at every level."""
    rows = await connection.execute(_season_games(), {"players": list(player_ids), "season": season})
    return list(map(game_line, rows.all()))


@cache
def select_game_lines() -> Select[*tuple[Any, ...]]:
    """Return the query whose rows `game_line` reads."""
    names = ("turns" if name == "credits" else name for name in GameLine.__struct_fields__ if name != "line")
    return select(*game_lines.c[tuple(names)], *line_of(game_lines))


def game_line(row: Sequence[Any]) -> GameLine:
    game_id, player_id, role, season, day, number, final, kind, level, team, home, started, seen, *rest = row
    packed, withdrawn, slot, *counts = rest
    role, kind, level = _members(role, kind, level)
    played = (season, day, number, Line._make(counts), final, kind, level, team, home, started, seen)
    credits = (_CREDITS.decode(packed), _CREDITS.decode(withdrawn) if withdrawn else ())
    return GameLine(game_id, player_id, role, *played, *credits, slot)


@cache  # Calling an enum costs as much as the rest of a row.
def _members(role: str, kind: str, level: int) -> tuple[Role, GameKind, Level]:
    return Role(role), GameKind(kind), Level(level)


async def spoiler_delay(connection: AsyncConnection, channel_ids: Collection[int]) -> int:
    """Return the longest delay, in seconds, of a channel and its parent."""
    return await connection.scalar(_spoiler_delay(), {"channels": list(channel_ids)}) or 0


def pitcher_ids() -> Select[*tuple[Any, ...]]:
    return select(players.c.id).where(players.c.position == "P")


# Every reply runs these, and building a statement costs more than running it.
@cache
def _season_games() -> Select[*tuple[Any, ...]]:
    lines = game_lines.c
    return select_game_lines().where(
        lines.player_id.in_(bindparam("players")), lines.season == bindparam("season"), lines.kind == GameKind.REGULAR
    )


@cache
def _of_players(table: Table) -> Select[*tuple[Any, ...]]:
    return select(table).where(table.c.player_id.in_(bindparam("players")))


@cache
def _spoiler_delay() -> Select[*tuple[Any, ...]]:
    return select(func.max(spoiler_delays.c.seconds)).where(spoiler_delays.c.channel_id.in_(bindparam("channels")))
