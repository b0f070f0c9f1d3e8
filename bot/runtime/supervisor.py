"""Keeping the jobs going, until something fails that the process cannot do without."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Coroutine
from dataclasses import dataclass
from functools import partial
from typing import Any

from bot.clock import HOUR, Clock
from bot.tasks import Retry, Tasks
from storage.peers import Peers

log = logging.getLogger(__name__)

_RETRY = Retry(1.0, 300.0)


@dataclass(frozen=True)
class Job:
    """Work that is started again whatever it raises. Without `every` (seconds), it runs until it returns."""

    name: str
    work: Callable[[], Awaitable[object]]
    every: float | None = None
    in_every_process: bool = False  # Otherwise only in the elected one.
    irreversible: bool = False  # If it acts on the date, and so must wait until that is beyond doubt.
    after: float = 0  # Seconds from the start.


class Supervisor:
    """Unlike a `TaskGroup`, it raises a failure as it is."""

    def __init__(self, clock: Clock, peers: Peers) -> None:
        self._clock, self._peers = clock, peers
        self._tasks: list[asyncio.Task[None]] = []
        self._elected = asyncio.Event()

    def require(self, work: Coroutine[Any, Any, None]) -> None:
        """Start work whose failure stops the process."""
        self._tasks.append(asyncio.create_task(work))

    async def run(self, jobs: list[Job], date_believed: Callable[[], Awaitable[object]]) -> None:
        """Keep the jobs going, until something required fails."""
        self.require(self._stand_for_election())
        self.require(self._repeat(jobs, date_believed))
        done, _ = await asyncio.wait(self._tasks, return_when=asyncio.FIRST_EXCEPTION)
        for task in done:
            task.result()

    async def stop(self) -> None:
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)

    async def _stand_for_election(self) -> None:
        await self._peers.lead()
        log.info("This process polls MLB and does the daily work.")
        self._elected.set()

    async def _repeat(self, jobs: list[Job], date_believed: Callable[[], Awaitable[object]]) -> None:
        tasks, waits, left = Tasks(self._clock), {job: job.after for job in jobs}, list(jobs)

        async def attempt(job: Job) -> float:
            began = self._clock.now()
            if not job.in_every_process:
                await self._elected.wait()
            await self._clock.sleep(waits.pop(job, 0))
            if job.irreversible:
                await date_believed()
            await job.work()
            if job.every is None:
                left.remove(job)
            return (job.every or 0) + (self._clock.now() - began).total_seconds()  # Its rest begins now.

        try:
            while True:
                for job in left:
                    tasks.start(job.name, partial(attempt, job), retry=_RETRY)
                await tasks.wait(HOUR)
        finally:
            await tasks.cancel()
