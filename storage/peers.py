"""How the processes that share a database keep out of each other's way.

Every lock here is held by the operating system or by PostgreSQL, so it ends with its process, even on `kill -9`.
"""

import asyncio
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from typing import Any

from filelock import FileLock, Timeout
from sqlalchemy import text
from sqlalchemy.exc import SQLAlchemyError
from sqlalchemy.ext.asyncio import AsyncConnection

from core.errors import Refusal
from storage.database import Database

# PostgreSQL keeps locks named by two small numbers apart from those named by one large one, such as a channel's id.
_MEMBER, _ALL_SHARDS, _SHARD, _LEADER = range(0x5353_0001, 0x5353_0005)
_CHECK_SECONDS = 1.0
_SILENCE_SECONDS = 30
_COUNT_MEMBERS = f"""count(*) FROM pg_locks WHERE locktype = 'advisory' AND classid = {_MEMBER} AND objsubid = 2
    AND database = (SELECT oid FROM pg_database WHERE datname = current_database())"""


class LocksLost(Refusal):
    """This process can no longer be sure that it works alone on anything."""


class Peers:
    """The only process on its database, as on SQLite: it leads at once, and every channel is its own."""

    count = 1

    async def lead(self) -> None:
        """Return once this process is the one that does the work needed only once, such as polling MLB."""

    async def watch(self) -> None:
        """Keep this process's locks alive, and raise `LocksLost` if they are not."""
        await asyncio.Event().wait()

    @asynccontextmanager
    async def holding(self, lane_id: int) -> AsyncIterator[bool]:
        """Try to hold a channel's posts or edits, and say whether that worked. Only the holder may claim them."""
        yield True


class PostgresPeers(Peers):
    """One of several processes, whose advisory locks live on one connection."""

    def __init__(self, connection: AsyncConnection) -> None:
        self._connection = connection
        self._one_query = asyncio.Lock()
        self._leading = False

    async def _select(self, expression: str, **values: Any) -> Any:
        async with self._one_query:
            try:
                async with asyncio.timeout(_SILENCE_SECONDS):
                    return await self._connection.scalar(text(f"SELECT {expression}"), values)
            except (SQLAlchemyError, OSError) as error:
                raise LocksLost(
                    "Lost the connection to PostgreSQL, so stopping: another process may take over."
                ) from error

    async def enter(self, shard_ids: Sequence[int] | None) -> None:
        # A frozen or cut-off process never closes its connection, so the server must.
        await self._select(f"set_config('idle_session_timeout', '{_SILENCE_SECONDS}s', false)")
        locks = [f"pg_try_advisory_lock{'_shared' if shard_ids else ''}({_ALL_SHARDS}, 0)"]
        locks += [f"pg_try_advisory_lock({_SHARD}, {shard_id})" for shard_id in shard_ids or ()]
        if not await self._select(" AND ".join(locks)):
            raise Refusal(
                "Small Sample is already running these shards on this database. "
                "Stop the other copy, or give each its own SMALLSAMPLE_SHARD_IDS."
            )
        await self._select(f"pg_advisory_lock_shared({_MEMBER}, 0)")
        self.count = await self._select(_COUNT_MEMBERS)

    async def lead(self) -> None:
        while not self._leading:
            if await self._select(f"pg_try_advisory_lock({_LEADER}, 0)"):
                self._leading = True
            else:
                await asyncio.sleep(_CHECK_SECONDS)

    async def watch(self) -> None:
        while True:
            await asyncio.sleep(_CHECK_SECONDS)
            self.count = await self._select(_COUNT_MEMBERS)

    @asynccontextmanager
    async def holding(self, lane_id: int) -> AsyncIterator[bool]:
        held = await self._select("pg_try_advisory_lock(:lane)", lane=lane_id)
        try:
            yield held
        finally:
            if held:
                await self._select("pg_advisory_unlock(:lane)", lane=lane_id)


@asynccontextmanager
async def join_peers(database: Database, shard_ids: Sequence[int] | None = None) -> AsyncIterator[Peers]:
    """Register as a running bot, or refuse if another would answer the same servers."""
    if database.file:
        database.file.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
        try:
            lock = FileLock(f"{database.file.resolve()}.lock").acquire(blocking=False)
        except Timeout:
            raise Refusal(f"Small Sample is already running on {database.file}. Stop that copy first.") from None
        with lock:
            yield Peers()
        return
    async with database.read() as connection:
        try:
            peers = PostgresPeers(connection)
            await peers.enter(shard_ids)
            yield peers
        finally:
            await connection.invalidate()  # Back in the pool, it would keep its locks.
