"""Letting commands go first. Python runs one thread at a time, so work on another thread still slows a reply."""

import asyncio
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from math import inf
from typing import Any, TypeVar, TypeVarTuple

T = TypeVar("T")
Arguments = TypeVarTuple("Arguments")


class Foreground:
    """The commands under way. Each has the right of way for `seconds`, so that a slow one holds nothing up."""

    def __init__(self, seconds: float = 0.25) -> None:
        self._seconds = seconds
        self._deadlines: dict[asyncio.Task[Any], float] = {}
        self._patient_until = ContextVar("patient_until", default=-inf)

    def add(self, command: asyncio.Task[Any]) -> None:
        self._deadlines[command] = time.monotonic() + self._seconds
        command.add_done_callback(self._deadlines.pop)

    @contextmanager
    def behind(self, patience: float = inf) -> Iterator[None]:
        """Mark work that gives way for its first `patience` seconds. It must not do so holding the write lock."""
        token = self._patient_until.set(time.monotonic() + patience)
        try:
            yield
        finally:
            self._patient_until.reset(token)

    async def give_way(self) -> None:
        """In work that is `behind`, wait for the commands now under way."""
        if self._deadlines and time.monotonic() < self._patient_until.get():
            await asyncio.wait(list(self._deadlines), timeout=max(self._deadlines.values()) - time.monotonic())

    async def step(self, work: Callable[[*Arguments], T], *arguments: *Arguments) -> T:
        """Give way, and then do a few milliseconds of work off the event loop."""
        await self.give_way()
        return await asyncio.to_thread(work, *arguments)
