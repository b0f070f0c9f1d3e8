"""Letting small writes that are waiting at the same moment share one transaction."""

import asyncio
import time
from collections import deque
from collections.abc import Awaitable, Callable
from typing import Any, TypeVar

from sqlalchemy.ext.asyncio import AsyncConnection

from storage.database import Database

T = TypeVar("T")
_Write = Callable[[AsyncConnection], Awaitable[T]]

_MOST_SHARING = 8  # A command may have to wait for one such transaction, but never for two.
_GATHERING_SECONDS = 0.05


class SharedWrites:
    """A commit for each would cap the rate on a slow disk or a distant server. Those that share one fail together."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._waiting: deque[tuple[_Write[Any], asyncio.Future[Any]]] = deque()
        self._one_transaction = asyncio.Lock()
        self._last_began = 0.0

    async def commit(self, write: _Write[T], *, wait_for_others: bool = False) -> T:
        """Return what `write` returns, once that is committed. In a stream, waiting for others saves most commits."""
        outcome: asyncio.Future[T] = asyncio.get_running_loop().create_future()
        self._waiting.append((write, outcome))
        async with self._one_transaction:
            if wait_for_others and not outcome.done() and len(self._waiting) < _MOST_SHARING:
                await asyncio.sleep(self._last_began + _GATHERING_SECONDS - time.monotonic())
            while not outcome.done():
                await self._commit_oldest()
        return outcome.result()

    async def _commit_oldest(self) -> None:
        self._last_began = time.monotonic()
        batch = [self._waiting.popleft() for _ in range(min(len(self._waiting), _MOST_SHARING))]
        try:
            async with self._database.write() as connection:
                results = [await write(connection) for write, _ in batch]
            for (_, outcome), result in zip(batch, results, strict=True):
                outcome.set_result(result)
        except Exception as error:
            for _, outcome in batch:
                outcome.set_exception(error)
        finally:
            for _, outcome in batch:
                outcome.cancel()  # Only those left unsettled, when the caller is itself cancelled.
