"""The one runner of background work: each piece has a key, runs once at a time, and rests longer when it fails."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Collection, Hashable
from dataclasses import dataclass
from math import inf
from typing import NamedTuple
from weakref import WeakKeyDictionary

from bot.clock import Clock
from bot.logs import log_failure

log = logging.getLogger(__name__)

Attempt = Callable[[], Awaitable[float]]  # Returns the seconds to wait before it is run again.

_GIVEN_UP_FOR = 60.0
_FORGOTTEN_AFTER = 3600.0


def backoff(failures: int, first: float, longest: float) -> float:
    """Return the seconds to wait after so many failures in a row: `first`, doubling up to `longest`."""
    return min(first * 2.0 ** min(failures - 1, 30), longest)


async def first_of(*alarms: Awaitable[object], timeout: float | None = None) -> None:
    """Wait until one of them is over, and cancel the rest."""
    waits = [asyncio.ensure_future(alarm) for alarm in alarms]
    try:
        await asyncio.wait(waits, timeout=timeout, return_when=asyncio.FIRST_COMPLETED)
    finally:
        for waiting in waits:
            waiting.cancel()


class Retry(NamedTuple):
    """Seconds of rest after a failure."""

    first: float = 10.0
    longest: float = 1800.0


_PATIENTLY = Retry()


@dataclass(frozen=True, slots=True)
class _Rest:
    since: float
    seconds: float
    failures: int = 0

    @property
    def ends(self) -> float:
        return self.since + self.seconds


class Tasks:
    def __init__(self, clock: Clock, unlogged: tuple[type[Exception], ...] = ()) -> None:
        """`unlogged` are the failures that reach the operator in another way."""
        self._clock, self._unlogged = clock, unlogged
        self._running: dict[Hashable, asyncio.Task[None]] = {}
        self._resting: dict[Hashable, _Rest] = {}
        self._given_up_at: WeakKeyDictionary[asyncio.Task[None], float] = WeakKeyDictionary()
        self._ended = asyncio.Event()
        self._woke_at = 0.0

    @property
    def busy(self) -> bool:
        """Whether work is running, or has ended since the last `wait`."""
        return bool(self._running) or self._ended.is_set()

    def is_ready(self, key: Hashable, at_most: float = inf) -> bool:
        """Say whether the work has had its rest. `at_most` shortens a rest, unless it follows a failure."""
        if key in self._running:
            return False
        rest = self._resting.get(key)
        if rest is None:
            return True
        # A clock that was set back ends the rest.
        return not 0 <= self._now() - rest.since < (rest.seconds if rest.failures else min(rest.seconds, at_most))

    def has_run(self, key: Hashable, since: float) -> bool:
        """Say whether the work has had a go, successful or not, since a moment."""
        return key in self._resting and self._resting[key].since >= since

    def start(self, key: Hashable, work: Attempt, at_most: float = inf, *, retry: Retry = _PATIENTLY) -> None:
        if self.is_ready(key, at_most):
            self._running[key] = asyncio.create_task(self._attempt(key, work, retry, announced=True))

    async def finish(self, key: Hashable, work: Attempt) -> None:
        """Run the work if it is ready, as a part of the caller's."""
        if self.is_ready(key):
            self._running[key] = task = asyncio.create_task(self._attempt(key, work, _PATIENTLY, announced=False))
            await asyncio.wait([task])

    async def await_done(self, key: Hashable, work: Attempt, patience: float) -> bool:
        """Start the work if it is ready, wait a while, and say whether it is done.

        Work that outlasts a caller's patience goes on, for the next caller's sake, and for a minute nobody waits.
        """
        if self.is_ready(key):
            self._forget_old_rests()
            self.start(key, work)
        task = self._running.get(key)
        if task and not 0 <= self._now() - self._given_up_at.get(task, -inf) < _GIVEN_UP_FOR:
            await asyncio.wait([task], timeout=patience)
            self._given_up_at[task] = self._now()
        return key not in self._running and key in self._resting and not self._resting[key].failures

    def retry_now(self) -> None:
        """End every rest that follows a failure."""
        self._resting = {key: rest for key, rest in self._resting.items() if not rest.failures}

    async def wait(self, longest: float) -> None:
        """Return when some work or some rest has ended."""
        now = self._now()
        self._forget_old_rests()
        # A rest that ran out while the caller was looking for work must not be slept through.
        left = [rest.ends - now for rest in self._resting.values() if rest.seconds and rest.ends > self._woke_at]
        await first_of(self._clock.sleep(max(min([longest, *left]), 0)), self._ended.wait())
        self._ended.clear()
        self._woke_at = self._now()

    async def cancel(self, only: Collection[Hashable] | None = None) -> None:
        tasks = {key: task for key, task in self._running.items() if only is None or key in only}
        for task in tasks.values():
            task.cancel()
        await asyncio.gather(*tasks.values(), return_exceptions=True)
        for key in tasks:  # One that had not begun is still listed.
            self._running.pop(key, None)

    async def _attempt(self, key: Hashable, work: Attempt, retry: Retry, *, announced: bool) -> None:
        began = self._now()
        try:
            self._resting[key] = _Rest(began, await work())
        except Exception as error:
            has_lasted = self._now() - began > retry.longest
            failures = 0 if has_lasted else self._resting.get(key, _Rest(0, 0)).failures
            pause = backoff(failures + 1, *retry)
            self._resting[key] = _Rest(self._now(), pause, failures + 1)
            if not isinstance(error, self._unlogged):
                log_failure(log, f"Work on {key} failed, and starts again in {pause:.0f} s", error)
        finally:
            del self._running[key]
            if announced:
                self._ended.set()

    def _forget_old_rests(self) -> None:
        now = self._now()
        self._resting = {key: rest for key, rest in self._resting.items() if now - rest.ends < _FORGOTTEN_AFTER}

    def _now(self) -> float:
        return self._clock.now().timestamp()
