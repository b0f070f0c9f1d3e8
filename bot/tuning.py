"""Settings of the whole process that suit a bot with many threads, of which few are busy."""

import ctypes
import platform
import sys

# A query takes back the interpreter's lock for every row. Beside a busy thread, it would wait Python's 5 ms for each.
_THREAD_TURN_SECONDS = 0.001
_M_ARENA_MAX = -8  # From glibc's malloc.h.


def tune_process() -> None:
    sys.setswitchinterval(_THREAD_TURN_SECONDS)
    if platform.libc_ver()[0] == "glibc":
        # Otherwise each thread has a heap of its own, and keeps whatever it once needed.
        ctypes.CDLL(None).mallopt(_M_ARENA_MAX, 1)
