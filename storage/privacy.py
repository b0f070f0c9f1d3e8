"""Everything stored about one user or one server, found by column name so that no new table is missed."""

from typing import Any

from sqlalchemy import delete, select, update
from sqlalchemy.ext.asyncio import AsyncConnection

from storage.custom_players import players_of_scope, remove_player
from storage.tables import whole_schema


async def rows_of_user(connection: AsyncConnection, user_id: int) -> dict[str, list[dict[str, Any]]]:
    found = {}
    for table in whole_schema().sorted_tables:
        if "user_id" in table.c:
            rows = await connection.execute(select(table).where(table.c.user_id == user_id))
            found[str(table.name)] = [dict(zip(map(str, rows.keys()), row, strict=True)) for row in rows]
    return found


async def forget_user(connection: AsyncConnection, user_id: int) -> None:
    """Delete what is the user's. What they only added to a server stays, without their name."""
    for table in reversed(whole_schema().sorted_tables):
        if "user_id" in table.c:
            change = update(table).values(user_id=None) if table.c.user_id.nullable else delete(table)
            await connection.execute(change.where(table.c.user_id == user_id))


async def forget_scope(connection: AsyncConnection, scope_id: int) -> None:
    for player in await players_of_scope(connection, scope_id):
        await remove_player(connection, player)
    for table in reversed(whole_schema().sorted_tables):
        if "scope_id" in table.c:
            await connection.execute(delete(table).where(table.c.scope_id == scope_id))
