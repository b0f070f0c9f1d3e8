"""Polite, bounded requests to one service."""

from collections.abc import Mapping
from http import HTTPStatus

import aiohttp

from bot.clock import Clock
from bot.mlb.errors import FeedError, HostRefused, NotFound

Query = Mapping[str, str | int]

MAX_BODY_BYTES = 16 * 2**20  # Unpacked. The largest real answer, a season's players unfiltered, is about 2 MB.
MAX_CONNECTIONS = 20  # Enough for a full slate of live games.

# One broken game must not pause the others, so an outage takes several different requests failing in a row.
_FAILURES_IN_AN_OUTAGE = 3
_FIRST_PAUSE = 10.0
_LONGEST_PAUSE = 300.0
_REFUSAL_PAUSE = 3600.0
_REFUSALS = (HTTPStatus.NOT_ACCEPTABLE, HTTPStatus.FORBIDDEN)


class Host:
    def __init__(self, name: str, url: str, clock: Clock) -> None:
        self.name = name
        self._url = url.rstrip("/")
        self._clock = clock
        self._session: aiohttp.ClientSession | None = None
        self._failing: set[str] = set()
        self._pause = 0.0
        self._paused_at = 0.0
        self._reason = FeedError()

    async def get(self, path: str, query: Query, timeout: float) -> bytes:
        """Return the body. While the service is being left alone, fail at once without asking it."""
        if self._is_paused():
            raise type(self._reason)(*self._reason.args)
        try:
            body = await self._fetch(path, query, timeout)
        except TimeoutError:
            raise self._failed(path, query, f"did not answer within {timeout:g} seconds") from None
        except aiohttp.ClientError as error:
            raise self._failed(path, query, f"could not be reached ({type(error).__name__})") from error
        if not self._is_paused():
            self._failing.clear()
            self._pause = 0.0
        return body

    async def close(self) -> None:
        if self._session:
            await self._session.close()
            self._session = None

    async def _fetch(self, path: str, query: Query, timeout: float) -> bytes:
        self._session = self._session or aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(limit=MAX_CONNECTIONS), headers={"User-Agent": "smallsample"}
        )
        limit = aiohttp.ClientTimeout(total=timeout)
        async with self._session.get(self._url + path, params=query, timeout=limit) as response:
            if response.status != HTTPStatus.OK:
                raise self._rejected(path, query, response)
            body = bytearray()
            async for chunk in response.content.iter_any():
                body += chunk
                if len(body) > MAX_BODY_BYTES:
                    raise self._failed(path, query, f"sent more than {MAX_BODY_BYTES // 2**20} MB")
            return bytes(body)

    def _rejected(self, path: str, query: Query, response: aiohttp.ClientResponse) -> FeedError:
        status = response.status
        if status == HTTPStatus.NOT_FOUND:
            return NotFound(f"{self.name} has nothing at {path}.")
        if status in _REFUSALS:
            refusal = HostRefused(
                f"{self.name} refuses requests from this machine (HTTP {status}). "
                "It blocks some cloud hosts: run the bot from another network."
            )
            return self._leave_alone(_REFUSAL_PAUSE, refusal)
        if status == HTTPStatus.TOO_MANY_REQUESTS:
            asked = response.headers.get("Retry-After", "")
            seconds = min(float(asked), _REFUSAL_PAUSE) if asked.isdecimal() else self._next_pause()
            return self._leave_alone(seconds, FeedError(f"{self.name} asked the bot to slow down (HTTP 429)."))
        return self._failed(path, query, f"answered HTTP {status}")

    def _failed(self, path: str, query: Query, what: str) -> FeedError:
        error = FeedError(f"{self.name} {what}.")
        if len(self._failing) < _FAILURES_IN_AN_OUTAGE:
            self._failing.add(f"{path}{query}")
        if len(self._failing) == _FAILURES_IN_AN_OUTAGE and not self._is_paused():
            self._leave_alone(self._next_pause(), error)
        return error

    def _next_pause(self) -> float:
        return min(max(2 * self._pause, _FIRST_PAUSE), _LONGEST_PAUSE)

    def _leave_alone(self, seconds: float, reason: FeedError) -> FeedError:
        self._paused_at, self._pause, self._reason = self._clock.now().timestamp(), seconds, reason
        return reason

    def _is_paused(self) -> bool:
        # A clock that was set back ends the pause.
        return 0 <= self._clock.now().timestamp() - self._paused_at < self._pause
