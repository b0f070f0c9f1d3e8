"""Polite, bounded requests to one service."""

import asyncio
from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Enum, auto
from http import HTTPStatus

import aiohttp

from bot.clock import Clock
from bot.mlb.errors import FeedError, HostRefused, NotFound
from bot.tasks import backoff

Query = Mapping[str, str | int]


class Lane(Enum):
    """What a request is for. Each lane has its own share of the rate limit, and trouble in one pauses no other."""

    LIVE = auto()  # The scores, and games being played.
    BACKGROUND = auto()
    SEARCH = auto()  # A fan's own words, which a firewall may take offense at.


MAX_BODY_BYTES = 16 * 2**20  # Unpacked. The largest real answer, a season's players unfiltered, is about 2 MB.
MAX_CONNECTIONS = 40  # Enough for a full slate of live games, each polled and pushed.
PER_SECOND = {Lane.LIVE: 14, Lane.BACKGROUND: 7, Lane.SEARCH: 2}  # MLB allows 25 in all.
HEADERS = {"User-Agent": "smallsample", "Accept": "application/json, */*"}

# One broken game must not pause the others, so an outage takes several different requests failing in a row.
_FAILURES_IN_AN_OUTAGE = 3
_FIRST_PAUSE = 10.0
_LONGEST_PAUSE = 300.0
_LONGEST_ASKED_PAUSE = 3600.0
_REFUSALS = (HTTPStatus.NOT_ACCEPTABLE, HTTPStatus.FORBIDDEN)


@dataclass
class _Traffic:
    """How one lane stands."""

    permits: asyncio.Semaphore  # Each is given back a second after it is taken.
    failing: set[str] = field(default_factory=set)
    pauses: int = 0  # In a row.
    paused_at: float = 0.0
    paused_for: float = 0.0
    reason: FeedError = field(default_factory=FeedError)

    def is_paused(self, now: float) -> bool:
        # A clock that was set back ends the pause.
        return 0 <= now - self.paused_at < self.paused_for

    def pause(self, now: float, reason: FeedError, seconds: float | None = None) -> None:
        self.pauses += 1
        self.paused_at, self.reason = now, reason
        self.paused_for = seconds or backoff(self.pauses, _FIRST_PAUSE, _LONGEST_PAUSE)


class Host:
    def __init__(self, name: str, url: str, clock: Clock, *, paced: bool) -> None:
        self.name = name
        self._url = url.rstrip("/")
        self._clock = clock
        self._paced = paced
        self._session: aiohttp.ClientSession | None = None
        self._lanes = {lane: _Traffic(asyncio.Semaphore(permits)) for lane, permits in PER_SECOND.items()}

    async def get(self, path: str, query: Query, timeout: float, lane: Lane = Lane.BACKGROUND) -> bytes:
        """Return the body. While the service is being left alone, fail at once without asking it."""
        traffic = self._lanes[lane]
        if traffic.is_paused(self._now()):
            raise type(traffic.reason)(*traffic.reason.args)
        try:
            try:
                body = await self._fetch(path, query, timeout, traffic)
            except HostRefused:  # One refusal proves nothing.
                body = await self._fetch(path, query, timeout, traffic)
        except NotFound:
            raise
        except FeedError as error:
            if len(traffic.failing) < _FAILURES_IN_AN_OUTAGE:
                traffic.failing.add(f"{path}{query}")
            if len(traffic.failing) == _FAILURES_IN_AN_OUTAGE and not traffic.is_paused(self._now()):
                traffic.pause(self._now(), error)
            raise
        if not traffic.is_paused(self._now()):
            traffic.failing.clear()
            traffic.pauses = 0
        return body

    async def close(self) -> None:
        if self._session:
            await self._session.close()
            self._session = None

    async def _fetch(self, path: str, query: Query, timeout: float, traffic: _Traffic) -> bytes:
        if self._paced:
            await traffic.permits.acquire()
            asyncio.get_running_loop().call_later(1, traffic.permits.release)
        self._session = self._session or aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(limit=MAX_CONNECTIONS), headers=HEADERS
        )
        limit = aiohttp.ClientTimeout(total=timeout)
        try:
            async with self._session.get(self._url + path, params=query, timeout=limit) as response:
                if response.status != HTTPStatus.OK:
                    raise self._rejected(path, response)
                body = bytearray()
                async for chunk in response.content.iter_any():
                    body += chunk
                    if len(body) > MAX_BODY_BYTES:
                        raise FeedError(f"{self.name} sent more than {MAX_BODY_BYTES // 2**20} MB.")
                return bytes(body)
        except TimeoutError:
            raise FeedError(f"{self.name} did not answer within {timeout:g} seconds.") from None
        except aiohttp.ClientError as error:
            raise FeedError(f"{self.name} could not be reached ({type(error).__name__}).") from error

    def _rejected(self, path: str, response: aiohttp.ClientResponse) -> FeedError:
        status = response.status
        if status == HTTPStatus.NOT_FOUND:
            return NotFound(f"{self.name} has nothing at {path}.")
        if status in _REFUSALS:
            return HostRefused(
                f"{self.name} refuses requests from this machine (HTTP {status}). "
                "It blocks some cloud hosts: run the bot from another network."
            )
        if status != HTTPStatus.TOO_MANY_REQUESTS:
            return FeedError(f"{self.name} answered HTTP {status}.")
        asked, error = (
            response.headers.get("Retry-After", ""),
            FeedError(f"{self.name} asked the bot to slow down (HTTP 429)."),
        )
        for traffic in self._lanes.values():
            traffic.pause(self._now(), error, min(float(asked), _LONGEST_ASKED_PAUSE) if asked.isdecimal() else None)
        return error

    def _now(self) -> float:
        return self._clock.now().timestamp()
