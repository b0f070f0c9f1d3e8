"""Fetching a game the moment that MLB's socket says it has changed. Polling goes on regardless, as the net."""

import asyncio
import logging
from collections import deque
from collections.abc import Awaitable, Callable, Collection
from contextlib import suppress

from bot.clock import Clock
from bot.logs import log_failure
from bot.mlb import push
from bot.mlb.errors import FeedError
from bot.tasks import backoff

log = logging.getLogger(__name__)

# However much the socket says, it causes no more requests than polling does: one every ten seconds, on average.
FETCHES, IN_SECONDS = 12, 120.0
_FIRST_RETRY, _LONGEST_RETRY = 2.0, 600.0
_LASTING_SECONDS = 60.0
_STAMPS_REMEMBERED = 100


class Pushes:
    """Keeps a socket open for each game that it is given."""

    def __init__(self, clock: Clock, url: str, fetch: Callable[[int, str], Awaitable[object]]) -> None:
        self._clock, self._url, self._fetch = clock, url, fetch
        self._games: dict[int, asyncio.Task[None]] = {}

    async def keep(self, game_ids: Collection[int]) -> None:
        """Listen for these games, and for no others."""
        for game_id in set(game_ids) - self._games.keys():
            self._games[game_id] = asyncio.create_task(self._follow(game_id))
        ended = [self._games.pop(game_id) for game_id in self._games.keys() - set(game_ids)]
        for task in ended:
            task.cancel()
        await asyncio.gather(*ended, return_exceptions=True)

    async def _follow(self, game_id: int) -> None:
        stamps: deque[str] = deque(maxlen=_STAMPS_REMEMBERED)
        noticed = asyncio.Event()

        def notify(stamp: str) -> None:
            if stamp not in stamps:
                stamps.append(stamp)
                noticed.set()

        async with asyncio.TaskGroup() as both:
            both.create_task(self._stay_connected(game_id, notify))
            fetched_at: deque[float] = deque(maxlen=FETCHES)
            while await noticed.wait():
                noticed.clear()  # Of the notices that come during a fetch, only the newest matters.
                now = self._clock.now().timestamp()
                if len(fetched_at) < FETCHES or not 0 <= now - fetched_at[0] < IN_SECONDS:
                    fetched_at.append(now)
                    try:
                        with suppress(FeedError):
                            await self._fetch(game_id, stamps[-1])
                    except Exception as error:
                        log_failure(log, f"A notice about game {game_id} was left to polling", error)

    async def _stay_connected(self, game_id: int, notify: Callable[[str], None]) -> None:
        loop, failures = asyncio.get_running_loop(), 0
        while True:
            opened_at = loop.time()
            try:
                await push.listen(self._url, game_id, notify)
            except FeedError as error:
                log.debug("Game %d is only polled for now. %s", game_id, error)
            failures = 1 if loop.time() - opened_at > _LASTING_SECONDS else failures + 1
            await asyncio.sleep(backoff(failures, _FIRST_RETRY, _LONGEST_RETRY))
