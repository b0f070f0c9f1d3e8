import asyncio
import sqlite3
import sys
from contextlib import closing

import psutil
import pytest

from storage.database import Database
from storage.migrate import migrate
from tests.fakes.delivery import Rig, keys, play, recap
from tests.fakes.process import BotProcess


@pytest.fixture
async def rig(loopback, sqlite_url):
    database = Database(sqlite_url)
    await migrate(database)
    yield Rig(loopback, database)
    await database.close()


async def add_player(loopback, channel, name):
    """Make one write, and return whether the bot said that it was saved."""
    return "didn't work" not in (await loopback.slash("player add", channel, name=name)).text


def saved_players(rig):
    with closing(sqlite3.connect(rig.database.file)) as connection:
        assert connection.execute("PRAGMA integrity_check").fetchone() == ("ok",)
        return [name for (name,) in connection.execute("SELECT name FROM custom_players ORDER BY id")]


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux can change a running process's limits")
async def test_a_full_disk_is_waited_out(rig, loopback, channel, tmp_path, clock):
    async with BotProcess(loopback, tmp_path, clock=clock) as bot:
        assert await add_player(loopback, channel, "Before")
        loopback.latency = 0.3
        await rig.enqueue(play(channel, 1), play(channel, 2))
        await rig.until(lambda: sending(rig))
        process = psutil.Process(bot.process.pid)
        process.rlimit(psutil.RLIMIT_FSIZE, (0, psutil.RLIM_INFINITY))  # No file can take another byte.

        await bot.logged("the database says")
        assert not await add_player(loopback, channel, "During")
        loopback.skip(minutes=10)

        process.rlimit(psutil.RLIMIT_FSIZE, (psutil.RLIM_INFINITY, psutil.RLIM_INFINITY))
        await rig.drained()
        assert await add_player(loopback, channel, "After")
        assert "Traceback" not in bot.log
    assert (keys(channel), saved_players(rig)) == (["play:1:1", "play:1:2"], ["Before", "After"])


async def sending(rig):
    return "sending" in await rig.states()


async def test_a_lock_is_waited_out_and_sigterm_finishes_what_is_under_way(rig, loopback, channel, tmp_path, clock):
    async with BotProcess(loopback, tmp_path, clock=clock) as bot:
        with closing(sqlite3.connect(rig.database.file, timeout=60)) as intruder:
            intruder.execute("BEGIN IMMEDIATE")
            answered = loopback.count("callback")
            adding = asyncio.create_task(add_player(loopback, channel, "Patient"))
            await loopback.until(lambda: loopback.count("callback") > answered)  # Deferred, within Discord's time.
            bot.process.terminate()
            await loopback.until(lambda: not loopback.gateway.connected)
            assert not adding.done()
        assert await adding
        assert await bot.exited() == 0

        await bot.start()
        loopback.latency = 0.5
        await rig.enqueue(recap(channel))
        await rig.until(lambda: sending(rig))
        assert await bot.stop() == 0
    assert (keys(channel), await rig.states(), saved_players(rig)) == (["recap:1"], ["sent"], ["Patient"])


async def test_a_read_only_database_gets_one_line(rig, loopback, tmp_path):
    await rig.database.close()
    with rig.database.file.open("r+b") as file:  # File modes do not bind root, but SQLite's own mark does.
        file.seek(18)
        file.write(b"\x03")
    assert "readonly database" in await BotProcess(loopback, tmp_path).refusal()
