"""Fetching a game the moment that MLB's socket says it has changed. Polling goes on regardless, as the net."""

from collections import deque
from collections.abc import Awaitable, Callable, Collection
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial

from bot.clock import Clock
from bot.mlb import push
from bot.mlb.errors import FeedError
from bot.tasks import Retry, Tasks

# However much the socket says, it causes no more requests than polling does: one every ten seconds, on average.
FETCHES, IN_SECONDS = 12, 120.0
_SOON = Retry(2.0, 120.0)
_STAMPS_REMEMBERED = 100


@dataclass
class _Notices:
    """One game's."""

    stamps: deque[str] = field(default_factory=lambda: deque(maxlen=_STAMPS_REMEMBERED))
    fetched_at: deque[float] = field(default_factory=lambda: deque(maxlen=FETCHES))
    unread: bool = False


class Pushes:
    """Keeps a socket open for each game that it is given, as work among the caller's `tasks`."""

    def __init__(self, clock: Clock, tasks: Tasks, url: str, fetch: Callable[[int, str], Awaitable[object]]) -> None:
        self._clock, self._tasks, self._url, self._fetch = clock, tasks, url, fetch
        self._games: dict[int, _Notices] = {}

    async def keep(self, game_ids: Collection[int]) -> None:
        """Listen for these games, and for no others."""
        await self._tasks.cancel([("socket", game_id) for game_id in self._games if game_id not in game_ids])
        self._games = {game_id: self._games.get(game_id) or _Notices() for game_id in game_ids}
        for game_id, notices in self._games.items():
            self._tasks.start(("socket", game_id), partial(self._listen, game_id, notices), retry=_SOON)

    async def _listen(self, game_id: int, notices: _Notices) -> float:
        def notify(stamp: str) -> None:
            if stamp not in notices.stamps:
                notices.stamps.append(stamp)
                notices.unread = True
                self._tasks.start(("notice", game_id), partial(self._read, game_id, notices), retry=_SOON)

        await push.listen(self._url, game_id, notify)
        raise FeedError("MLB's socket has closed.")  # One that keeps closing is tried less and less often.

    async def _read(self, game_id: int, notices: _Notices) -> float:
        while notices.unread:
            notices.unread = False  # Of the notices that come during a fetch, only the newest matters.
            now = self._clock.now().timestamp()
            if len(notices.fetched_at) < FETCHES or not 0 <= now - notices.fetched_at[0] < IN_SECONDS:
                notices.fetched_at.append(now)
                with suppress(FeedError):
                    await self._fetch(game_id, notices.stamps[-1])
        return 0
