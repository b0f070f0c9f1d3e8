"""Which servers have the bot, and since when the others have not."""

from collections.abc import Collection
from typing import NamedTuple

from sqlalchemy import delete, false, select, union
from sqlalchemy.ext.asyncio import AsyncConnection

from storage.database import upsert
from storage.pauses import Pause
from storage.tables import whole_schema
from storage.tables.follows import follows
from storage.tables.outbox import paused_channels
from storage.tables.privacy import servers
from storage.tables.questions import chases, weekly_movers


class PostingChannel(NamedTuple):
    scope_id: int
    channel_id: int
    threads: bool


async def known_servers(connection: AsyncConnection) -> dict[int, float | None]:
    """Return when the bot was removed from each server, or None while it is a member."""
    return {row.scope_id: row.removed_at for row in await connection.execute(select(servers))}


async def mark_present(connection: AsyncConnection, scope_ids: Collection[int]) -> None:
    await upsert(connection, servers, [{"scope_id": scope_id, "removed_at": None} for scope_id in scope_ids])


async def mark_removed(connection: AsyncConnection, scope_id: int, removed_at: float) -> None:
    """Also close its channels, which stops its follows being polled and posted."""
    await upsert(connection, servers, [{"scope_id": scope_id, "removed_at": removed_at}])
    tables = (table for table in whole_schema().sorted_tables if "scope_id" in table.c and "channel_id" in table.c)
    channels = await connection.scalars(union(*(select(t.c.channel_id).filter_by(scope_id=scope_id) for t in tables)))
    closed = [Pause(id_, scope_id, "the bot was removed", removed_at, None)._asdict() for id_ in channels if id_]
    await upsert(connection, paused_channels, closed)


async def reopen_channels(connection: AsyncConnection, scope_id: int) -> None:
    await connection.execute(delete(paused_channels).filter_by(scope_id=scope_id))


async def posting_channels(connection: AsyncConnection, scope_id: int | None) -> list[PostingChannel]:
    """Return the channels that expect posts, in one server or all, those that are paused first."""
    wanted = union(
        select(follows.c.scope_id, follows.c.channel_id, follows.c.threads),
        *(select(table.c.scope_id, table.c.channel_id, false()) for table in (chases, weekly_movers)),
    )
    found = {row[1]: PostingChannel(*row) for row in sorted(map(tuple, await connection.execute(wanted)))}
    retries = {row.channel_id: row.retry_at for row in await connection.execute(select(paused_channels))}
    open_ = (each for each in found.values() if retries.get(each.channel_id, 0) is not None)
    return sorted(
        (each for each in open_ if scope_id in (None, each.scope_id)), key=lambda c: c.channel_id not in retries
    )
