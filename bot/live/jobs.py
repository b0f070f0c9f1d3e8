"""Background work, kept running whatever it raises.

To add some, list it in `JOBS` in any module of this package:

    JOBS = [Job("backup", back_up, every=DAY)]
"""

import asyncio
import importlib
import logging
import pkgutil
import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass

import bot.live
from bot.app import App
from bot.logs import log_failure

log = logging.getLogger(__name__)

HOUR = 3600
DAY = 24 * HOUR
_FIRST_RETRY_SECONDS, _LONGEST_RETRY_SECONDS = 1.0, 300.0


@dataclass(frozen=True)
class Job:
    """Work that starts with the bot. Without `every` (seconds on the app's clock), it runs until it returns."""

    name: str
    work: Callable[[App], Awaitable[object]]
    every: float | None = None
    in_every_process: bool = False  # Otherwise only in the elected one.

    async def run(self, app: App) -> None:
        """Run until cancelled, starting afresh whenever a backup is restored."""
        while True:
            running = asyncio.create_task(self._repeat(app))
            try:
                await app.restored.wait()
            finally:
                running.cancel()
                await asyncio.wait([running])

    async def _repeat(self, app: App) -> None:
        while True:
            await keep_trying(self.name, lambda: self.work(app))
            if self.every is None:
                return
            await app.clock.sleep(self.every)


async def keep_trying(name: str, work: Callable[[], Awaitable[object]]) -> None:
    """Run `work` until it returns, waiting longer after each quick failure."""
    wait = _FIRST_RETRY_SECONDS
    while True:
        started = time.monotonic()
        try:
            await work()
        except Exception as error:
            if time.monotonic() - started > _LONGEST_RETRY_SECONDS:
                wait = _FIRST_RETRY_SECONDS
            log_failure(log, f"The {name} job failed, and starts again in {wait:.0f} s", error)
            await asyncio.sleep(wait)
            wait = min(2 * wait, _LONGEST_RETRY_SECONDS)
        else:
            return


def find_jobs() -> list[Job]:
    modules = (importlib.import_module(found.name) for found in pkgutil.walk_packages(bot.live.__path__, "bot.live."))
    return [job for module in modules for job in getattr(module, "JOBS", ())]


JOBS = [
    Job("outbox pruning", lambda app: app.outbox.prune(), every=DAY),
    Job("player list reload", App.refresh_directory, every=60, in_every_process=True),
]
