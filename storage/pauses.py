"""Channels that cannot be posted in, and why."""

from typing import NamedTuple

from sqlalchemy import delete, select
from sqlalchemy.ext.asyncio import AsyncConnection

from storage.database import insert_into
from storage.tables.outbox import paused_channels


class Pause(NamedTuple):
    channel_id: int
    scope_id: int
    reason: str  # Completes "Paused: ...".
    since: float
    retry_at: float | None  # None when the channel is gone for good.


async def pause(connection: AsyncConnection, paused: Pause) -> float:
    """Pause a channel, and return since when it has been."""
    insert = insert_into(connection, paused_channels).values(paused._asdict())
    changes = {"reason": paused.reason, "retry_at": paused.retry_at}
    upsert = insert.on_conflict_do_update(index_elements=["channel_id"], set_=changes)
    return float((await connection.execute(upsert.returning(paused_channels.c.since))).scalar_one())


async def unpause(connection: AsyncConnection, channel_id: int) -> None:
    await connection.execute(delete(paused_channels).where(paused_channels.c.channel_id == channel_id))


async def pauses_in(connection: AsyncConnection, scope_id: int) -> dict[int, Pause]:
    """Return a server's paused channels, by id."""
    rows = await connection.execute(select(paused_channels).where(paused_channels.c.scope_id == scope_id))
    return {row.channel_id: Pause(*row) for row in rows}
