"""A server's own players."""

from collections.abc import Collection
from typing import Any, NamedTuple

from sqlalchemy import Row, delete, func, insert, select, update
from sqlalchemy.ext.asyncio import AsyncConnection

from core.outcomes import Line, Role
from core.people import Player
from storage.quotas import check_quota
from storage.tables import whole_schema
from storage.tables.base import line_of
from storage.tables.fans import custom_players, entries


class OwnLine(NamedTuple):
    player_id: int
    role: Role
    season_pa: int
    line: Line


async def players_of_scope(connection: AsyncConnection, scope_id: int) -> list[Player]:
    rows = await connection.execute(select(custom_players).where(custom_players.c.scope_id == scope_id))
    return [_player(row) for row in rows]


async def players_by_id(connection: AsyncConnection, player_ids: Collection[int]) -> list[Player]:
    query = select(custom_players).where(custom_players.c.id.in_([-player_id for player_id in player_ids]))
    return [_player(row) for row in await connection.execute(query)]


async def add_player(
    connection: AsyncConnection, scope_id: int, user_id: int, name: str, position: str, season_pa: int
) -> Player:
    values = {"scope_id": scope_id, "user_id": user_id, "name": name, "position": position, "season_pa": season_pa}
    row = (await connection.execute(insert(custom_players).returning(custom_players), values)).one()
    await check_quota(connection, custom_players, user_id)
    return _player(row)


async def added_by(connection: AsyncConnection, player: Player) -> int | None:
    query = select(custom_players.c.user_id).where(custom_players.c.id == -player.id)
    user_id: int | None = await connection.scalar(query)
    return user_id


async def rename_player(connection: AsyncConnection, player: Player, name: str) -> None:
    await connection.execute(update(custom_players).where(custom_players.c.id == -player.id).values(name=name))


async def set_season_length(connection: AsyncConnection, player: Player, season_pa: int) -> None:
    query = update(custom_players).where(custom_players.c.id == -player.id)
    await connection.execute(query.values(season_pa=season_pa))


async def typed_lines(connection: AsyncConnection, scope_id: int, season: int) -> list[OwnLine]:
    """Add up each player's entries. One that restates others is in the sum too, so it is good for rates only."""
    about = (entries.c.player_id, entries.c.role, custom_players.c.season_pa)
    query = (
        select(*about, *map(func.sum, line_of(entries)))
        .join_from(entries, custom_players, custom_players.c.id == -entries.c.player_id)
        .where(entries.c.scope_id == scope_id, entries.c.player_id < 0, entries.c.season == season, entries.c.counted)
        .group_by(*about)
        .order_by(entries.c.player_id)
    )
    rows = await connection.execute(query)
    return [OwnLine(player_id, Role(role), season_pa, Line(*sums)) for player_id, role, season_pa, *sums in rows]


async def remove_player(connection: AsyncConnection, player: Player) -> None:
    """Delete the player and every row about him."""
    for table in reversed(whole_schema().sorted_tables):
        if "player_id" in table.c:
            await connection.execute(delete(table).where(table.c.player_id == player.id))
    await connection.execute(delete(custom_players).where(custom_players.c.id == -player.id))


def _player(row: Row[*tuple[Any, ...]]) -> Player:
    return Player(-row.id, row.name, row.position, season_pa=row.season_pa)
