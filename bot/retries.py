"""Trying again, later each time."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable

from bot.logs import log_failure

log = logging.getLogger(__name__)

_FIRST_RETRY_SECONDS, _LONGEST_RETRY_SECONDS = 1.0, 300.0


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
