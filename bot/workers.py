"""The threads behind `asyncio.to_thread`, which let replies go first.

Python runs one thread at a time, and a reply beside a busy thread takes two to five times as long.
"""

import asyncio
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, TypeVar

T = TypeVar("T")

RIGHT_OF_WAY = 0.2  # Seconds. A slower reply is waiting for MLB, or reading an upload, and holds nothing up.


class Workers(ThreadPoolExecutor):
    """As the event loop's default executor, it starts other work between replies, or after `RIGHT_OF_WAY` at most."""

    def __init__(self) -> None:
        super().__init__(thread_name_prefix="reply")
        # Apart, so that work which is waiting never takes a reply's thread.
        self._background = ThreadPoolExecutor(thread_name_prefix="background")
        self._is_reply = ContextVar("is_reply", default=False)
        self._replies: set[object] = set()
        self._between_replies = threading.Event()
        self._between_replies.set()

    @contextmanager
    def replying(self) -> Iterator[None]:
        """Mark the making of a reply."""
        reply, token = object(), self._is_reply.set(True)
        self._replies.add(reply)
        self._between_replies.clear()
        overdue = asyncio.get_running_loop().call_later(RIGHT_OF_WAY, self._give_way, reply)
        try:
            yield
        finally:
            overdue.cancel()
            self._give_way(reply)
            self._is_reply.reset(token)

    def submit(self, fn: Callable[..., T], /, *args: Any, **kwargs: Any) -> Future[T]:
        def between_replies() -> T:
            self._between_replies.wait(RIGHT_OF_WAY)
            return fn(*args, **kwargs)

        return super().submit(fn, *args, **kwargs) if self._is_reply.get() else self._background.submit(between_replies)

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        self._background.shutdown(wait, cancel_futures=cancel_futures)
        super().shutdown(wait, cancel_futures=cancel_futures)

    def _give_way(self, reply: object) -> None:
        self._replies.discard(reply)
        if not self._replies:
            self._between_replies.set()
