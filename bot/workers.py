"""The threads behind `asyncio.to_thread`, which let replies go first.

Python runs one thread at a time, and a reply beside a busy thread takes two to five times as long.
"""

import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, TypeVar

T = TypeVar("T")

RIGHT_OF_WAY = 0.2  # Seconds from a reply's start. It is also the longest that any step of other work waits.
_GLANCE = 0.02  # Seconds.


class Workers(ThreadPoolExecutor):
    """As the event loop's default executor, it starts other work between replies."""

    def __init__(self) -> None:
        super().__init__(thread_name_prefix="reply")
        # Apart, so that work which is waiting never takes a reply's thread.
        self._background = ThreadPoolExecutor(thread_name_prefix="background")
        self._is_reply = ContextVar("is_reply", default=False)
        self._replies, self._latest_began = 0, 0.0
        self._between_replies = threading.Event()
        self._between_replies.set()

    @contextmanager
    def replying(self) -> Iterator[None]:
        """Mark the making of a reply."""
        self._replies, self._latest_began = self._replies + 1, time.monotonic()
        self._between_replies.clear()
        token = self._is_reply.set(True)
        try:
            yield
        finally:
            self._is_reply.reset(token)
            self._replies -= 1
            if not self._replies:
                self._between_replies.set()

    def submit(self, fn: Callable[..., T], /, *args: Any, **kwargs: Any) -> Future[T]:
        def between_replies() -> T:
            self._give_way()
            return fn(*args, **kwargs)

        return super().submit(fn, *args, **kwargs) if self._is_reply.get() else self._background.submit(between_replies)

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        self._background.shutdown(wait, cancel_futures=cancel_futures)
        super().shutdown(wait, cancel_futures=cancel_futures)

    def _give_way(self) -> None:
        began = time.monotonic()
        while time.monotonic() < min(began, self._latest_began) + RIGHT_OF_WAY:
            used = time.process_time()
            # If the processor is idle, the reply is waiting: for MLB, or for a lock that this very work holds.
            if self._between_replies.wait(_GLANCE) or time.process_time() - used < _GLANCE / 4:
                return
