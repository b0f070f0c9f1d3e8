"""What applies to every request to Discord: the global pace, a time limit, and Discord's own clock.

It hooks into aiohttp, so that it also covers the retries that discord.py makes by itself.
"""

import asyncio
import time
from collections import deque
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, nullcontext
from contextvars import ContextVar
from email.utils import parsedate_to_datetime
from http import HTTPStatus
from types import SimpleNamespace

import aiohttp

from storage.peers import Peers

REQUESTS_A_SECOND = 48  # Discord allows a bot 50. The rest absorbs uneven network delays.
_BURST = 4
_BAN_SECONDS = 10.0


class Pacer:
    def __init__(self, peers: Peers, *, rate: int = REQUESTS_A_SECOND, answer_seconds: float = 20) -> None:
        self._peers, self._rate, self._answer_seconds = peers, rate, answer_seconds
        self._queue = asyncio.Lock()
        self._edit_queue = asyncio.Lock()  # Edits enter the queue one at a time, so a post is never behind two.
        self._departures: deque[SimpleNamespace] = deque(maxlen=rate)
        self._next_slot = self._held_until = 0.0
        self._clock_offset = time.time() - time.monotonic()
        self._deadline: ContextVar[asyncio.Timeout | None] = ContextVar("deadline", default=None)
        self.trace = aiohttp.TraceConfig()
        self.trace.on_request_start.append(self._before_request)
        self.trace.on_request_headers_sent.append(self._on_leaving)
        self.trace.on_request_chunk_sent.append(self._on_leaving)
        self.trace.on_request_end.append(self._after_response)

    def discord_now(self) -> float:
        """Return Discord's time, by which message ids are made. The host's clock may be wrong, or jump."""
        return time.monotonic() + self._clock_offset

    @asynccontextmanager
    async def time_limited(self) -> AsyncIterator[None]:
        """Raise `TimeoutError` if a request inside goes unanswered.

        Waits between requests are not timed: cancelled while it sits out a global 429, discord.py never sends again.
        """
        async with asyncio.timeout(None) as deadline:
            token = self._deadline.set(deadline)
            try:
                yield
            finally:
                self._deadline.reset(token)

    async def _before_request(
        self, _session: object, context: SimpleNamespace, request: aiohttp.TraceRequestStartParams
    ) -> None:
        if "Authorization" not in request.headers:  # Replies to commands carry none, and are exempt.
            return
        async with self._edit_queue if request.method == "PATCH" else nullcontext():
            await self._wait_for_slot(context)
        if deadline := self._deadline.get():
            deadline.reschedule(asyncio.get_running_loop().time() + self._answer_seconds)

    async def _wait_for_slot(self, request: SimpleNamespace) -> None:
        """Space requests evenly, allowing a short burst but never more than this process's share in one second."""
        async with self._queue:
            share = max(self._rate // self._peers.count, 1)
            # Even a sleep of no time costs a turn of the event loop, and a busy loop has too few of those.
            while (wait := self._opens_at(share) - time.monotonic()) > 0:  # noqa: ASYNC110
                await asyncio.sleep(wait)
            request.left_at = now = time.monotonic()
            self._departures.append(request)
            self._next_slot = max(self._next_slot, now - _BURST / self._rate) + 1 / share

    def _opens_at(self, share: int) -> float:
        window_opens = self._departures[-share].left_at + 1 if len(self._departures) >= share else 0.0
        return max(self._next_slot, window_opens, self._held_until)

    async def _on_leaving(self, _session: object, request: SimpleNamespace, _sent: object) -> None:
        """A request can leave well after its slot, and Discord counts it from then."""
        request.left_at = time.monotonic()

    async def _after_response(self, _session: object, _context: object, ended: aiohttp.TraceRequestEndParams) -> None:
        if "Authorization" not in ended.headers:
            return
        if deadline := self._deadline.get():
            deadline.reschedule(None)
        response = ended.response
        if "Date" in response.headers:
            self._clock_offset = parsedate_to_datetime(response.headers["Date"]).timestamp() - time.monotonic()
        banned = response.status == HTTPStatus.TOO_MANY_REQUESTS and "Via" not in response.headers
        if banned or response.status == HTTPStatus.UNAUTHORIZED:
            # Each further request would count toward a longer ban of this address.
            self._held_until = time.monotonic() + float(response.headers.get("Retry-After", _BAN_SECONDS))
