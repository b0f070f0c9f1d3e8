"""Connections and transactions, alike on SQLite and PostgreSQL."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from functools import cache
from pathlib import Path
from typing import Any

import msgspec
from sqlalchemy import Insert, Table, event, make_url
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.exc import ArgumentError
from sqlalchemy.ext.asyncio import AsyncConnection, AsyncEngine, create_async_engine

from core.errors import Refusal
from storage.postgres_options import asyncpg_options

_ASYNC_DRIVERS = {"sqlite": "sqlite+aiosqlite", "postgres": "postgresql+asyncpg", "postgresql": "postgresql+asyncpg"}
_WRITE_LOCK_ID = 0x536D616C6C
_AFTER_COMMIT = "after_commit"


class Database:
    def __init__(self, url: str) -> None:
        try:
            parsed = make_url(url)
            self.url = parsed.set(drivername=_ASYNC_DRIVERS[parsed.get_backend_name()])
            self.is_sqlite = self.url.get_backend_name() == "sqlite"
            options = {} if self.is_sqlite else asyncpg_options(self.url)
            # The writer has a connection of its own, so that it never holds the lock in a queue of readers.
            self.engine, self._writer = self._new_engine(options), self._new_engine(options)
        except (ArgumentError, KeyError, ValueError):
            raise Refusal(
                "SMALLSAMPLE_DATABASE_URL should look like `sqlite:///smallsample.db` or "
                "`postgresql://user:password@host/name`."
            ) from None
        except ImportError:
            raise Refusal("PostgreSQL needs one more library. In the checkout: `pip install '.[postgres]'`.") from None
        if self.is_sqlite and self.url.database in (None, "", ":memory:"):
            raise Refusal("SMALLSAMPLE_DATABASE_URL must name a file, such as `sqlite:///smallsample.db`.")
        self._one_writer = asyncio.Lock()

    def _new_engine(self, options: dict[str, Any]) -> AsyncEngine:
        # Transactions are begun by hand in `write`, so that a read pays for no BEGIN or ROLLBACK.
        engine = create_async_engine(
            self.url if self.is_sqlite else self.url.set(query={}),
            isolation_level="AUTOCOMMIT",
            skip_autocommit_rollback=True,
            hide_parameters=True,
            json_deserializer=msgspec.json.decode,  # Rows share its keys, which for Savant's are most of their size.
            connect_args=options,
        )
        if self.is_sqlite:
            event.listen(engine.sync_engine, "connect", _configure_sqlite)
        return engine

    @property
    def file(self) -> Path | None:
        """The SQLite file, or None on a server."""
        return Path(self.url.database) if self.is_sqlite and self.url.database else None

    def read(self) -> AsyncConnection:
        """Return a connection for `async with`. Each statement sees what is committed."""
        return self.engine.connect()

    @asynccontextmanager
    async def write(self) -> AsyncIterator[AsyncConnection]:
        """Run one transaction, committed on success. Writers take turns, so what one reads cannot change under it."""
        callbacks: list[Callable[[], object]] = []
        async with self._one_writer, self._writer.connect() as connection:
            connection.info[_AFTER_COMMIT] = callbacks
            try:
                await connection.exec_driver_sql("BEGIN IMMEDIATE" if self.is_sqlite else "BEGIN")
                if not self.is_sqlite:
                    await connection.exec_driver_sql(f"SELECT pg_advisory_xact_lock({_WRITE_LOCK_ID})")
                yield connection
                await connection.exec_driver_sql("COMMIT")
            except BaseException:
                # Closing rolls back in every case, even a cancelled BEGIN or a COMMIT that found the disk full.
                await connection.invalidate()
                raise
        for callback in callbacks:
            callback()

    async def close(self) -> None:
        await self.engine.dispose()
        await self._writer.dispose()


def after_commit(connection: AsyncConnection, callback: Callable[[], object]) -> None:
    """Call `callback` once the connection's current `write` has committed."""
    connection.info[_AFTER_COMMIT].append(callback)


def insert_into(connection: AsyncConnection, table: Table) -> sqlite.Insert | postgresql.Insert:
    """Return an INSERT that has `on_conflict_do_update` and `on_conflict_do_nothing`."""
    return _insert(connection.dialect.name, table)


async def upsert(connection: AsyncConnection, table: Table, rows: list[dict[str, Any]]) -> None:
    """Insert rows, overwriting the given columns of any that share a primary key."""
    if rows:
        await connection.execute(_upsert(connection.dialect.name, table, tuple(rows[0])), rows)


def _insert(dialect: str, table: Table) -> sqlite.Insert | postgresql.Insert:
    return sqlite.insert(table) if dialect == "sqlite" else postgresql.insert(table)


@cache
def _upsert(dialect: str, table: Table, columns: tuple[str, ...]) -> Insert:
    insert = _insert(dialect, table)
    if changes := {name: insert.excluded[name] for name in columns if name not in table.primary_key}:
        return insert.on_conflict_do_update(index_elements=table.primary_key, set_=changes)
    return insert.on_conflict_do_nothing()


def _configure_sqlite(connection: Any, _record: object) -> None:
    cursor = connection.cursor()
    # FULL makes an acknowledged write outlive a power cut; secure_delete makes a privacy deletion real.
    for pragma in ("busy_timeout=10000", "journal_mode=WAL", "synchronous=FULL", "foreign_keys=ON", "secure_delete=ON"):
        cursor.execute(f"PRAGMA {pragma}")
    cursor.execute("PRAGMA cache_size=-250")  # In kB. Every commit empties the readers' caches anyway.
    cursor.close()
