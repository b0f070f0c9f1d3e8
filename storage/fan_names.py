"""What fans are called in each server. Discord often shows a mention inside a card as a raw id."""

from collections.abc import Collection

from sqlalchemy import select
from sqlalchemy.ext.asyncio import AsyncConnection

from storage.database import upsert
from storage.tables.contest import fan_names
from storage.tables.fans import prior_shares


async def save_name(connection: AsyncConnection, scope_id: int, user_id: int, name: str) -> None:
    """Keep a name, as cards print it."""
    await upsert(connection, fan_names, [{"scope_id": scope_id, "user_id": user_id, "name": name}])


async def names_with_priors_on(connection: AsyncConnection, player_id: int, season: int) -> dict[tuple[int, int], str]:
    """Return the printed names of those who share a prior on a player, by server and user."""
    sharers = select(prior_shares.c.user_id).filter_by(player_id=player_id, season=season)
    rows = await connection.execute(select(fan_names).where(fan_names.c.user_id.in_(sharers)))
    return {(row.scope_id, row.user_id): row.name for row in rows}


async def names_in(
    connection: AsyncConnection, scope_id: int, user_ids: Collection[int] | None = None
) -> dict[int, str]:
    """Return the printed names of a server's fans, or of some of them."""
    query = select(fan_names.c.user_id, fan_names.c.name).filter_by(scope_id=scope_id)
    if user_ids is not None:
        query = query.where(fan_names.c.user_id.in_(user_ids))
    return {row.user_id: row.name for row in await connection.execute(query)}
