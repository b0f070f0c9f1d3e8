"""Noticing which servers have added or removed the bot, from what the gateway says."""

import asyncio
from collections.abc import Awaitable, Callable
from datetime import timedelta

import discord
from discord.ext import commands

from bot.clock import Clock
from bot.runtime.servers import review_servers
from bot.seasons.players import PlayerFinder
from bot.tasks import first_of
from storage.database import Database


class Membership:
    """A server in an outage stays in discord.py's list, and so counts as present."""

    def __init__(
        self,
        clock: Clock,
        db: Database,
        finder: PlayerFinder,
        client: commands.AutoShardedBot,
        date_is_believed: Callable[[], Awaitable[bool]],
    ) -> None:
        self.clock, self.db, self.finder, self._client = clock, db, finder, client
        self._date_is_believed = date_is_believed
        self._changed = asyncio.Event()
        self._before_drop: dict[int, list[discord.Guild]] = {}
        self._stale: dict[int, discord.Guild] = {}
        for event in ("on_guild_join", "on_guild_remove", "on_shard_ready", "on_shard_resumed"):
            client.add_listener(self._on_change, event)
        client.add_listener(self.on_shard_disconnect)
        client.add_listener(self.on_shard_connect)

    async def _on_change(self, _subject: object) -> None:
        self._changed.set()

    async def on_shard_disconnect(self, shard_id: int) -> None:
        self._before_drop[shard_id] = [guild for guild in self._client.guilds if guild.shard_id == shard_id]

    async def on_shard_connect(self, shard_id: int) -> None:
        """A new session replaces the servers that it lists, but discord.py also keeps those that it does not."""
        for guild in self._before_drop.pop(shard_id, ()):
            if self._client.get_guild(guild.id) is guild:
                self._stale[guild.id] = guild

    def _is_ours(self, scope_id: int) -> bool:
        shard_id = (scope_id >> 22) % (self._client.shard_count or 1)
        return not self._client.shard_ids or shard_id in self._client.shard_ids

    async def run(self) -> None:
        await self._client.wait_until_ready()
        while True:
            self._changed.clear()
            next_review = self.clock.now() + timedelta(hours=1)
            if not any(shard.is_closed() for shard in self._client.shards.values()):
                present = {guild.id for guild in self._client.guilds if self._stale.get(guild.id) is not guild}
                may_delete = await self._date_is_believed()
                await review_servers(self.clock, self.db, self.finder, present, self._is_ours, may_delete=may_delete)
            await first_of(self._changed.wait(), self.clock.sleep((next_review - self.clock.now()).total_seconds()))
