import asyncio
import shutil
from contextlib import asynccontextmanager
from unittest.mock import AsyncMock

import discord
import pytest
from discord.ext import commands
from sqlalchemy import insert, select

from bot.clock import SetClock
from bot.runtime.app import open_app
from bot.runtime.membership import Membership
from bot.settings import Settings
from storage.chases import Chase, save_chases
from storage.follows import Follow, Mode, save_follows
from storage.servers import known_servers
from storage.tables.fans import recorder_roles
from tests.fakes.delivery import OPENING_DAY
from tests.fakes.discord import TOKEN, FakeDiscord

DAY = 86_400
USERS_ONLY = 42  # A server or a DM where the bot has never been a member.


class Scene:
    """Three servers on successive shards. Each follows the team, and chases the player, of its own number."""

    def __init__(self, app, loopback):
        self.app, self.loopback = app, loopback
        self.guilds = [loopback.add_guild() for _ in range(3)]

    async def fill(self):
        async with self.app.db.write() as connection:
            for number, guild in enumerate(self.guilds, 1):
                channel = guild.channel.id
                await save_follows(connection, [Follow(channel, True, number, guild.id, 0, Mode.EVERY, None, False, 0)])
                await save_chases(connection, [Chase(channel, 2015, number, "hr", 30, True, guild.id, 0, 0.5, 0.5)])
            scopes = [USERS_ONLY, *(guild.id for guild in self.guilds)]
            await connection.execute(insert(recorder_roles), [{"scope_id": id_, "role_id": 1} for id_ in scopes])

    @asynccontextmanager
    async def running(self, **shards):
        options = {"intents": discord.Intents(guilds=True), "guild_ready_timeout": 0.01, **shards}
        async with commands.AutoShardedBot(commands.when_mentioned, **options) as self.client:
            await self.client.login(TOKEN)
            work = (
                Membership(
                    self.app.clock, self.app.db, self.app.finder, self.client, AsyncMock(return_value=True)
                ).run(),
                self.client.connect(),
            )
            tasks = [asyncio.create_task(each) for each in work]
            try:
                yield
            finally:
                for task in tasks:
                    task.cancel()
                await asyncio.wait(tasks)

    async def reaches(self, *states):
        """Wait until the servers are so: "in", "out" or "unknown"."""
        async with asyncio.timeout(self.loopback.patience):
            while True:
                async with self.app.db.read() as connection:
                    known = {id_: "out" if at else "in" for id_, at in (await known_servers(connection)).items()}
                if tuple(known.get(guild.id, "unknown") for guild in self.guilds) == states:
                    return
                await asyncio.sleep(0.02)

    async def polled(self):
        async with self.app.db.read() as connection:
            following = await self.app.announcer.following(connection)
        assert following.player_ids == following.team_ids
        return following.team_ids

    async def with_data(self):
        async with self.app.db.read() as connection:
            return set(await connection.scalars(select(recorder_roles.c.scope_id)))


@pytest.fixture
async def scene(tmp_path, migrated_file, monkeypatch):
    shutil.copy(migrated_file, tmp_path / "scratch.db")
    async with (
        FakeDiscord() as loopback,
        open_app(Settings.scratch(tmp_path), SetClock(OPENING_DAY), offline=True) as app,
    ):
        loopback.capture(monkeypatch)
        scene = Scene(app, loopback)
        await scene.fill()
        yield scene


async def test_removal_stops_polling_at_once_and_deletes_after_thirty_days(scene):
    down, leaves, returns = scene.guilds
    async with scene.running():
        await scene.reaches("in", "in", "in")
        await scene.loopback.remove_guild(down, outage=True)
        await scene.loopback.remove_guild(leaves)
        await scene.loopback.remove_guild(returns)
        await scene.reaches("in", "out", "out")
        assert await scene.polled() == {1}
        scene.app.clock.advance(30 * DAY - 1)
        await scene.loopback.join(returns)
        await scene.reaches("in", "out", "in")
        assert (await scene.polled(), len(await scene.with_data())) == ({1, 3}, 4)
        scene.app.clock.advance(3600)
        await scene.reaches("in", "unknown", "in")
    assert await scene.with_data() == {USERS_ONLY, down.id, returns.id}


async def test_changes_while_the_bot_is_off_are_seen_by_the_shard_s_own_process(scene):
    first, second, _ = scene.guilds
    async with scene.running():
        await scene.reaches("in", "in", "in")
    del scene.loopback.guilds[first.id], scene.loopback.guilds[second.id]
    async with scene.running(shard_count=2, shard_ids=[1]):
        await scene.reaches("in", "out", "in")
    async with scene.running(shard_count=2, shard_ids=[0]):
        await scene.reaches("out", "out", "in")
    scene.app.clock.advance(60 * DAY)
    scene.loopback.guilds[first.id] = first
    async with scene.running():
        await scene.reaches("in", "unknown", "in")
    assert await scene.polled() == {1, 3}


async def test_a_removal_between_two_sessions_is_seen(scene, monkeypatch):
    async def at_once(*_, **__):
        pass

    monkeypatch.setattr(commands.AutoShardedBot, "before_identify_hook", at_once)
    async with scene.running():
        await scene.reaches("in", "in", "in")
        del scene.loopback.guilds[scene.guilds[0].id]
        await scene.loopback.gateway.drop(4009, resumable=False)
        await scene.reaches("out", "in", "in")
        await scene.loopback.join(scene.guilds[0])
        await scene.reaches("in", "in", "in")
