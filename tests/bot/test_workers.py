import asyncio
import threading

import pytest

from bot import workers as working
from bot.workers import Workers


@pytest.fixture
async def workers(monkeypatch):
    monkeypatch.setattr(working, "RIGHT_OF_WAY", 60)
    asyncio.get_running_loop().set_default_executor(workers := Workers())
    return workers


@pytest.fixture
def busy_processor(monkeypatch):
    """On a shared machine, real work may get too little of the processor to count."""
    monkeypatch.setattr(working.time, "process_time", working.time.monotonic)


async def reply(workers, begun, over):
    with workers.replying():
        await asyncio.to_thread(begun.set)
        await over.wait()


async def under_way(workers):
    """Start a reply, and return the event that ends it."""
    begun, over = threading.Event(), asyncio.Event()
    over.reply = asyncio.create_task(reply(workers, begun, over))
    while not begun.is_set():
        await asyncio.sleep(0.001)
    return over


async def test_other_work_starts_when_the_last_reply_is_made_and_no_reply_waits(workers, busy_processor):
    first = await under_way(workers)
    others = asyncio.gather(*(asyncio.to_thread(int) for _ in range(50)))
    await asyncio.sleep(0.05)
    second = await under_way(workers)
    first.set()
    await asyncio.sleep(0.05)
    assert not others.done()
    second.set()
    assert await asyncio.wait_for(others, 30) == [0] * 50


async def test_a_slow_reply_loses_its_right_of_way(workers, busy_processor, monkeypatch):
    monkeypatch.setattr(working, "RIGHT_OF_WAY", 0.02)
    over = await under_way(workers)
    assert await asyncio.wait_for(asyncio.to_thread(int, "7"), 30) == 7
    over.set()


async def test_a_reply_that_is_only_waiting_holds_up_nothing(workers):
    over = await under_way(workers)
    assert await asyncio.wait_for(asyncio.to_thread(int, "7"), 30) == 7
    over.set()
