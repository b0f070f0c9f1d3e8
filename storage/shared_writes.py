"""Letting small writes that are waiting at the same moment share one transaction, and its statements."""

import asyncio
import time
from collections import deque
from collections.abc import Awaitable, Callable, Sequence
from typing import Any, NamedTuple, TypeVar

from sqlalchemy.ext.asyncio import AsyncConnection

from storage.database import Database

Written = TypeVar("Written")
T = TypeVar("T")
_Write = Callable[[AsyncConnection, Sequence[Written]], Awaitable[Sequence[T]]]  # It gives a result for each item.

_MOST_SHARING = 24  # A command may have to wait for one such transaction, but never for two.
_GATHERING_SECONDS = 0.1


class _Waiting(NamedTuple):
    write: _Write[Any, Any]
    item: object
    outcome: asyncio.Future[Any]


class SharedWrites:
    """A commit for each would cap the rate on a slow disk or a distant server. Those that share one fail together."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._waiting: deque[_Waiting] = deque()
        self._one_transaction = asyncio.Lock()
        self._last_began = 0.0

    async def commit(self, write: _Write[Written, T], item: Written, *, wait_for_others: bool = False) -> T:
        """Return what `write` gives for the item, once committed. In a stream, waiting for others saves most work."""
        outcome: asyncio.Future[T] = asyncio.get_running_loop().create_future()
        self._waiting.append(_Waiting(write, item, outcome))
        async with self._one_transaction:
            if wait_for_others and not outcome.done() and len(self._waiting) < _MOST_SHARING:
                await asyncio.sleep(self._last_began + _GATHERING_SECONDS - time.monotonic())
            while not outcome.done():
                await self._commit_oldest()
        return outcome.result()

    async def _commit_oldest(self) -> None:
        self._last_began = time.monotonic()
        batch = [self._waiting.popleft() for _ in range(min(len(self._waiting), _MOST_SHARING))]
        done: list[tuple[_Waiting, object]] = []
        try:
            async with self._database.write() as connection:
                for write in dict.fromkeys(each.write for each in batch):
                    alike = [each for each in batch if each.write == write]
                    done += zip(alike, await write(connection, [each.item for each in alike]), strict=True)
            for each, result in done:
                each.outcome.set_result(result)
        except Exception as error:
            for each in batch:
                each.outcome.set_exception(error)
        finally:
            for each in batch:
                each.outcome.cancel()  # Only those left unsettled, when the caller is itself cancelled.
