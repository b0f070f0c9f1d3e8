"""Delivery on its own, between a real database and the loopback Discord."""

import asyncio
from contextlib import asynccontextmanager
from datetime import UTC, datetime

import discord
from sqlalchemy import select

from bot.clock import SetClock, SystemClock
from bot.delivery.dispatcher import Dispatcher
from bot.delivery.outbox import Outbox, Post
from bot.delivery.pacer import Pacer
from bot.delivery.sender import Sender
from bot.runtime.supervisor import Job, Supervisor
from bot.ui.card import Card
from bot.ui.charts.painter import Painter
from storage.pauses import pauses_in
from storage.peers import Peers
from storage.tables.outbox import Kind, outbox
from tests.fakes.discord import TOKEN

OPENING_DAY = datetime(2015, 4, 6, 19, tzinfo=UTC)


def play(channel, number, *, text="Single", game=1, **changes):
    key = f"play:{game}:{number}"
    defaults = {"card": Card(f"Play {number}", text), "summary": f"[{key}] {text}", "group": f"game:{game}"}
    return Post(key, channel.id, channel.guild.id, **defaults | changes)


def recap(channel, *, game=1, text="Final", **changes):
    card = Card("Recap", text)
    return Post(f"recap:{game}", channel.id, channel.guild.id, card, text, f"game:{game}", Kind.RECAP, **changes)


def live(channel, text, *, game=1, **changes):
    return Post(
        f"live:{game}", channel.id, channel.guild.id, Card("Live", text), text, f"game:{game}", Kind.LIVE, **changes
    )


def keys(channel):
    return [message.key for message in channel.posts]


class Rig:
    def __init__(self, loopback, database):
        self.loopback, self.database = loopback, database
        self.clock = SetClock(OPENING_DAY)
        self.outbox = Outbox(database, self.clock)

    async def enqueue(self, *posts):
        async with self.database.write() as connection:
            await self.outbox.enqueue(connection, posts)

    @asynccontextmanager
    async def delivering(self, *, rate=10_000, **pacer_options):
        """Run a fresh client and delivery, as after a restart."""
        peers = Peers()
        pacer = Pacer(peers, rate=rate, **pacer_options)
        options = {"intents": discord.Intents(guilds=True), "allowed_mentions": discord.AllowedMentions.none()}
        async with discord.AutoShardedClient(http_trace=pacer.trace, guild_ready_timeout=0.01, **options) as client:
            await client.login(TOKEN)
            connection = asyncio.create_task(client.connect())
            await self.loopback.until(
                lambda: sum(not guild.unavailable for guild in client.guilds) == len(self.loopback.guilds)
            )
            dispatcher = Dispatcher(self.outbox, Sender(client, self.outbox, pacer, Painter()), peers)
            supervisor = Supervisor(SystemClock(), peers)
            running = asyncio.create_task(supervisor.run([Job("delivery", dispatcher.run)], None))
            try:
                yield
            finally:
                running.cancel()
                await supervisor.stop()
        await connection

    async def rows(self, *conditions):
        async with self.database.read() as connection:
            return (await connection.execute(select(outbox).where(*conditions).order_by(outbox.c.id))).all()

    async def states(self):
        return [row.state for row in await self.rows()]

    async def pauses(self, channel):
        async with self.database.read() as connection:
            return await pauses_in(connection, channel.guild.id)

    async def until(self, condition):
        async with asyncio.timeout(self.loopback.patience):
            while not (value := await condition()):
                await asyncio.sleep(0.02)
        return value

    async def drained(self):
        """Wait until nothing is due."""

        async def nothing_due():
            return not await self.rows(outbox.c.due_at <= self.clock.now().timestamp())

        await self.until(nothing_due)

    async def deliver(self, *posts):
        await self.enqueue(*posts)
        async with self.delivering():
            await self.drained()

    async def paused(self, channel):
        return (await self.until(lambda: self.pauses(channel)))[channel.id]
