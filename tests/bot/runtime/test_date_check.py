import asyncio
from datetime import timedelta
from unittest.mock import AsyncMock

import pytest

from bot.clock import DAY, HOUR, SetClock
from bot.runtime.date_check import DateCheck
from bot.runtime.supervisor import Job, Supervisor
from bot.runtime.upkeep import back_up_daily
from bot.settings import Settings
from storage.notes import operator_warnings
from storage.peers import Peers
from tests.fakes.delivery import OPENING_DAY

NEXT_YEAR = OPENING_DAY + timedelta(days=365)


def check_of(host, discord, database):
    return DateCheck(host, database, lambda: discord.now().timestamp(), AsyncMock())


async def warnings(database):
    async with database.read() as connection:
        return await operator_warnings(connection)


async def test_a_clock_ahead_of_discord_s_is_never_believed_and_is_reported_until_set_right(database):
    host = SetClock(NEXT_YEAR)
    check = check_of(host, SetClock(OPENING_DAY), database)
    for _ in range(3):
        assert not await check.is_believed()
        host.advance(DAY)
    assert "clock is wrong" in (await warnings(database))[0]
    host.set(OPENING_DAY)
    assert await check.is_believed()
    assert await warnings(database) == []


async def test_a_leap_must_last_an_hour_even_across_a_restart_and_with_discord_s_word(database):
    host = SetClock(OPENING_DAY)
    assert await check_of(host, host, database).is_believed()
    check = check_of(host, host, database)
    believed = []
    for moment in (NEXT_YEAR, OPENING_DAY, NEXT_YEAR + timedelta(hours=2), NEXT_YEAR + timedelta(hours=3)):
        host.set(moment)
        believed.append(await check.is_believed())
    assert believed == [False, True, False, True]


async def test_only_irreversible_jobs_wait_for_the_date(database):
    host, discord, ran = SetClock(NEXT_YEAR), SetClock(OPENING_DAY), asyncio.Queue()
    jobs = [Job("awards", lambda: ran.put("awards"), irreversible=True), Job("tracker", lambda: ran.put("tracker"))]
    supervisor = Supervisor(host, Peers())
    running = asyncio.create_task(supervisor.run(jobs, check_of(host, discord, database).wait_until_believed))
    assert await ran.get() == "tracker"
    while not await warnings(database):
        await asyncio.sleep(0.01)
    assert ran.empty()
    discord.set(NEXT_YEAR + timedelta(days=30))
    while ran.empty():
        host.advance(HOUR)
        await asyncio.sleep(0.01)
    running.cancel()
    await supervisor.stop()


async def test_a_failing_backup_is_reported_until_one_is_made(database, tmp_path):
    settings, clock = Settings.scratch(tmp_path), SetClock(OPENING_DAY)
    settings.backup_dir.write_text("in the way")
    with pytest.raises(FileExistsError):
        await back_up_daily(settings, clock, database)
    assert "backup is failing" in (await warnings(database))[0]
    settings.backup_dir.unlink()
    await back_up_daily(settings, clock, database)
    assert await warnings(database) == []
