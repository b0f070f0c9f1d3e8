"""Trying again, later each time. Every wait after a failure comes from `backoff`."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable

from bot.logs import log_failure

log = logging.getLogger(__name__)

_FIRST_SECONDS, _LONGEST_SECONDS = 1.0, 300.0


def backoff(failures: int, first: float, longest: float) -> float:
    """Return the seconds to wait after so many failures in a row: `first`, doubling up to `longest`."""
    return min(first * 2.0 ** min(failures - 1, 30), longest)


async def keep_trying(name: str, work: Callable[[], Awaitable[object]]) -> None:
    """Run `work` until it returns, waiting longer after each quick failure."""
    failures = 0
    while True:
        started = time.monotonic()
        try:
            await work()
        except Exception as error:
            failures = 1 if time.monotonic() - started > _LONGEST_SECONDS else failures + 1
            wait = backoff(failures, _FIRST_SECONDS, _LONGEST_SECONDS)
            log_failure(log, f"The {name} job failed, and starts again in {wait:.0f} s", error)
            await asyncio.sleep(wait)
        else:
            return
