"""Settings of the whole process that save memory and pauses. docs/performance.md has figures with and without."""

import asyncio
import ctypes
import gc
import platform
from functools import cache

# With Python's defaults, the rows of a large query live to look old, and bring on slow full collections.
_COLLECTION_THRESHOLDS = (10_000, 5, 100)
_TRIM_EVERY = 3.0  # Seconds.
_M_ARENA_MAX = -8  # From glibc's malloc.h.


def tune_process() -> None:
    gc.set_threshold(*_COLLECTION_THRESHOLDS)
    if glibc := _glibc():
        # Otherwise each thread has a heap of its own, and keeps whatever it once needed.
        glibc.mallopt(_M_ARENA_MAX, 1)


async def return_memory() -> None:
    """Keep handing the heap's gaps back to the system. Charts and simulations leave tens of megabytes of them."""
    while glibc := _glibc():
        await asyncio.sleep(_TRIM_EVERY)
        await asyncio.to_thread(glibc.malloc_trim, 0)


@cache
def _glibc() -> ctypes.CDLL | None:
    return ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None
