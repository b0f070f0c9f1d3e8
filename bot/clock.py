"""The only source of the time, so that a test can play a season in minutes."""

import asyncio
from datetime import UTC, date, datetime, timedelta
from typing import Protocol
from zoneinfo import ZoneInfo

HOUR = 3600  # Seconds.
DAY = 24 * HOUR

# The last West Coast games end in the small hours, Eastern time, and still belong to the day before.
_DAY_STARTS_AT = timedelta(hours=5)


class Clock(Protocol):
    def now(self) -> datetime:
        """Return the time in UTC."""

    async def sleep(self, seconds: float) -> None: ...

    def today(self) -> date:
        """Return the baseball day."""
        return baseball_day(self.now())


class SystemClock(Clock):
    def now(self) -> datetime:
        return datetime.now(UTC)

    async def sleep(self, seconds: float) -> None:
        await asyncio.sleep(seconds)


class SetClock(Clock):
    """A clock that moves only when told to, for the demo and for replays."""

    def __init__(self, now: datetime) -> None:
        self._now = now
        self._moved = asyncio.Event()

    def now(self) -> datetime:
        return self._now

    def set(self, now: datetime) -> None:
        self._now = now
        self._moved.set()
        self._moved = asyncio.Event()

    def advance(self, seconds: float) -> None:
        self.set(self._now + timedelta(seconds=seconds))

    async def sleep(self, seconds: float) -> None:
        until = self._now + timedelta(seconds=seconds)
        while self._now < until:
            await self._moved.wait()


def baseball_day(moment: datetime) -> date:
    return (moment.astimezone(ZoneInfo("America/New_York")) - _DAY_STARTS_AT).date()
