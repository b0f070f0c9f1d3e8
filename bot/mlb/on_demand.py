"""Fetches that a command waits for, but never for long, and that simultaneous commands share."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Hashable

from cachetools import LRUCache

from bot.clock import Clock
from bot.mlb.errors import FeedError

log = logging.getLogger(__name__)

_RETRY_AFTER = 60.0
_REMEMBERED = 2_000


class OnDemand:
    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self._running: dict[Hashable, asyncio.Task[None]] = {}
        self._done: LRUCache[Hashable, bool] = LRUCache(_REMEMBERED)
        self._failed_at: LRUCache[Hashable, float] = LRUCache(_REMEMBERED)

    async def run(self, key: Hashable, work: Callable[[], Awaitable[object]], patience: float) -> bool:
        """Do the work unless it was done under this key, and say whether it is done.

        Work that outlasts the caller's patience goes on, for the next caller's sake, and nobody waits for it again.
        """
        if self._done.get(key):
            return True
        now = self._clock.now().timestamp()
        if key in self._failed_at and 0 <= now - self._failed_at[key] < _RETRY_AFTER:
            return False
        if key not in self._running:
            self._running[key] = asyncio.create_task(self._attempt(key, work))
        await asyncio.wait([self._running[key]], timeout=patience)
        if key not in self._done:
            self._failed_at[key] = now
        return key in self._done

    async def close(self) -> None:
        tasks = list(self._running.values())
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)

    async def _attempt(self, key: Hashable, work: Callable[[], Awaitable[object]]) -> None:
        try:
            await work()
            self._done[key] = True
        except FeedError as error:
            log.info("Answering from what is stored. %s", error)
        except Exception:
            log.exception("A fetch for a command failed; answering from what is stored.")
        finally:
            del self._running[key]
