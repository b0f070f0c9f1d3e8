"""Running a SQLite statement in one trip to its connection's thread.

SQLAlchemy makes four: to open a cursor, execute, fetch and close. Each costs more than a small query, and on a busy
event loop each also waits its turn, with the write lock held.
"""

import sqlite3
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import closing
from typing import Any

from sqlalchemy.dialects.sqlite.aiosqlite import SQLiteExecutionContext_aiosqlite
from sqlalchemy.util import await_


class OneTripContext(SQLiteExecutionContext_aiosqlite):
    """Streamed results keep SQLAlchemy's own cursor."""

    def create_default_cursor(self) -> Any:
        return _Cursor(self._dbapi_connection.driver_connection)


class _Cursor:
    """A DB-API cursor whose rows have all been fetched."""

    def __init__(self, aiosqlite_connection: Any) -> None:
        self._driver = aiosqlite_connection
        self._rows: deque[Any] = deque()

    def execute(self, statement: str, parameters: Sequence[Any] = ()) -> None:
        await_(self._driver._execute(self._run, sqlite3.Cursor.execute, statement, parameters))

    def executemany(self, statement: str, parameters: Sequence[Any]) -> None:
        await_(self._driver._execute(self._run, sqlite3.Cursor.executemany, statement, parameters))

    def _run(self, method: Callable[..., sqlite3.Cursor], statement: str, parameters: Sequence[Any]) -> None:
        with closing(self._driver._conn.cursor()) as cursor:
            self._rows = deque(method(cursor, statement, parameters))
            self.description, self.rowcount, self.lastrowid = cursor.description, cursor.rowcount, cursor.lastrowid

    def fetchone(self) -> Any:
        return self._rows.popleft() if self._rows else None

    def fetchmany(self, size: int = 1) -> list[Any]:
        return [self._rows.popleft() for _ in range(min(size, len(self._rows)))]

    def fetchall(self) -> list[Any]:
        return self.fetchmany(len(self._rows))

    def close(self) -> None:
        self._rows.clear()

    async def _async_soft_close(self) -> None:
        """SQLAlchemy calls this before it hands over a result."""
