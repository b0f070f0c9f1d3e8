"""The child's side of `BotProcess`: `python -m tests.fakes.driven_clock START ARGUMENTS...` is `smallsample ARGUMENTS`
with the system clock replaced by one that is set through standard input.
"""

import asyncio
import functools
import json
import os
import signal
import sys
import weakref
from datetime import UTC, datetime, timedelta

import aiohttp
from sqlalchemy.ext.asyncio import engine

import bot.clock
from bot.cli.main import main
from bot.runtime import tuning

# One piece of work hands over to the next within a few turns of the event loop.
QUIET_TURNS = 30


class Activity:
    """Counts the requests, queries and jobs in threads that are under way."""

    def __init__(self):
        self._calls = 0
        self._responses = weakref.WeakSet()
        aiohttp.ClientSession._request = self._counted(aiohttp.ClientSession._request)
        engine.greenlet_spawn = self._counted(engine.greenlet_spawn)
        engine._ensure_sync_result = self._counted(engine._ensure_sync_result)
        asyncio.wrap_future = asyncio.futures.wrap_future = functools.partial(self._in_thread, asyncio.wrap_future)

    def _counted(self, function):
        async def counted(*arguments, **keywords):
            self._calls += 1
            try:
                result = await function(*arguments, **keywords)
            finally:
                self._calls -= 1
            if isinstance(result, aiohttp.ClientResponse) and result.status != 101:
                self._responses.add(result)
            return result

        return counted

    def _in_thread(self, wrap_future, *arguments, **keywords):
        future = wrap_future(*arguments, **keywords)
        self._calls += 1
        future.add_done_callback(self._finished)
        return future

    def _finished(self, _future):
        self._calls -= 1

    async def settle(self):
        quiet = 0
        while quiet < QUIET_TURNS:
            busy = self._calls or any(not response.closed for response in self._responses)
            quiet = 0 if busy else quiet + 1
            await asyncio.sleep(0.001 if busy else 0)


class DrivenClock(bot.clock.SetClock):
    def __init__(self, start):
        super().__init__(datetime.fromtimestamp(start, UTC))
        self._wakes = []
        self._obeying = None

    def now(self):
        # The clock is made before there is an event loop.
        self._obeying = self._obeying or asyncio.create_task(self._obey(Activity()))
        return super().now()

    async def sleep(self, seconds):
        wakes = (self.now() + timedelta(seconds=seconds)).timestamp()
        self._wakes.append(wakes)
        try:
            await super().sleep(seconds)
        finally:
            self._wakes.remove(wakes)

    async def _obey(self, activity):
        orders = asyncio.StreamReader()
        await asyncio.get_running_loop().connect_read_pipe(lambda: asyncio.StreamReaderProtocol(orders), sys.stdin)
        async for line in orders:
            order = json.loads(line)
            self.set(datetime.fromtimestamp(order["now"], UTC))
            if order["settle"]:
                await activity.settle()
            sys.stdout.write(f"{json.dumps(min(self._wakes, default=None))}\n")
            sys.stdout.flush()
        signal.raise_signal(signal.SIGTERM)  # The test has died.


if __name__ == "__main__":
    bot.clock.SystemClock = functools.partial(DrivenClock, float(sys.argv.pop(1)))
    if os.environ.get("BENCHMARK_UNTUNED"):
        tuning.tune_process, tuning.return_memory = lambda: None, functools.partial(asyncio.sleep, 0)
    main()
