"""A restored bot does not post again what it posted after the backup."""

import shutil
from dataclasses import replace
from datetime import UTC, date, datetime, timedelta

import pytest
from discord import Permissions
from sqlalchemy import delete

from bot.clock import SetClock
from storage.backup import opened, write_backup
from storage.restore import restore
from storage.tables.outbox import Kind, outbox
from tests.fakes.delivery import Rig, keys, play, recap
from tests.fakes.discord import FakeDiscord
from tests.fakes.mlb.games import invented_game
from tests.fakes.mlb.server import FakeMlb
from tests.fakes.process import BotProcess


@pytest.fixture
async def loopback(monkeypatch):
    async with FakeDiscord(route_limit=(50, 1.0)) as loopback:
        loopback.capture(monkeypatch)
        yield loopback


async def test_after_a_lost_disk_history_shows_what_was_posted(loopback, tmp_path, migrated_file):
    channel, backup = loopback.add_guild().channel, tmp_path / "backup.db"
    waiting, threaded = recap(channel, game=1), recap(channel, game=2, thread="Red Sox at Yankees")

    def chase(day):
        return replace(play(channel, 0, kind=Kind.NOTICE), key=f"chase:1:hr:min:30:settled:2015-04-0{day}")

    async with opened(shutil.copy(migrated_file, tmp_path / "lost.db")) as lost:
        await Rig(loopback, lost).enqueue(waiting)
        await write_backup(lost, backup, datetime.now(UTC))
        await Rig(loopback, lost).deliver(threaded, chase(1))
    posted = keys(channel)
    loopback.skip(minutes=30)

    async with opened(tmp_path / "new.db") as new:
        await restore(new, backup, datetime.now(UTC), workspace=tmp_path, back_up=None)
        await Rig(loopback, new).deliver(threaded, chase(2), recap(channel, game=3))
        assert keys(channel) == [*posted, "recap:3"]
        assert [keys(thread) for thread in channel.threads] == [["recap:2"]]
        await Rig(loopback, new).deliver(recap(channel, game=1, text="Corrected"))
        assert "Corrected" in channel.posts[0].text


async def test_a_running_bot_is_backed_up_and_restored_and_catches_up(loopback, tmp_path):
    channel, clock = loopback.add_guild().channel, SetClock(datetime(2015, 4, 2, 16, tzinfo=UTC))
    async with FakeMlb(clock) as mlb:
        mlb.league.keep_clubs(111, 147)
        mlb.league.add_person(111001, "Lee Leadoff", team=111)
        game = mlb.add(invented_game(1, date(2015, 4, 2), ["home_run", *["field_out"] * 6]))
        async with BotProcess(loopback, tmp_path, clock=clock, mlb_url=mlb.url, savant_url=mlb.savant_url) as bot:
            await loopback.slash("follow team", channel, team="BOS", permissions=Permissions(manage_channels=True))
            await bot.advance(61)
            await bot.logged("Saved a backup")
            await loopback.slash("player add", channel, name="Al Ames")
            await bot.jump(game.end + timedelta(days=3))
            await bot.advance(120)
            await loopback.until(lambda: "recap:1" in keys(channel))
            assert "Al Ames" in str(await loopback.autocomplete("project", channel, player="Al Am"))
            posted, read = keys(channel), len(mlb.asked("game/1/"))
            loopback.skip(minutes=10)
            async with opened(tmp_path / "smallsample.db") as live, live.write() as connection:
                await connection.execute(delete(outbox))  # As if the disk had been lost.

            status, printed = await bot.command("restore", "daily-2015-04-02.db")
            assert (status, printed[:8]) == (0, "Restored"), printed
            await bot.advance(180)
            assert len(mlb.asked("game/1/")) > read
            assert "Al Ames" not in str(await loopback.autocomplete("project", channel, player="Al Am"))
            assert "1 PA" in (await loopback.slash("project", channel, player="Lee Leadoff")).text
            assert (keys(channel), loopback.count("history")) == (posted, 1)

            await loopback.remove_guild(channel.guild)
            await bot.logged("Its data is kept for 30 days")
            assert "Traceback" not in bot.log
