"""The discord.py client: how it connects, and what it tells Discord at the start."""

import asyncio
import hashlib
import json
import logging
from collections.abc import Iterable
from typing import Any

import aiohttp
import discord
import yarl
from discord.ext import commands
from discord.gateway import DiscordWebSocket

from bot.features.help.greeting import Greeter
from bot.logs import log_failure
from bot.runtime.app import App
from bot.runtime.topics import topics_of
from bot.settings import Settings
from bot.ui.topic import install
from core.errors import Refusal
from storage.notes import read_note, write_note

log = logging.getLogger(__name__)

WRONG_TOKEN = (
    "Discord refused DISCORD_TOKEN. At https://discord.com/developers/applications, open your application, "
    "choose Bot, then Reset Token, and use the new one."
)
_CLOSE_REASONS = {
    4004: WRONG_TOKEN,
    4010: "Discord refused these shards. Check SMALLSAMPLE_SHARD_IDS and SMALLSAMPLE_SHARD_COUNT.",
    4011: "The bot is in too many servers for its shards. Raise SMALLSAMPLE_SHARD_COUNT, or leave it unset.",
}
_FINISH_SECONDS = 3.0


def point_at_discord(settings: Settings) -> None:
    """Set the addresses, which discord.py keeps for the whole process."""
    discord.http.Route.BASE = settings.discord_url.rstrip("/")
    DiscordWebSocket.DEFAULT_GATEWAY = yarl.URL(settings.discord_gateway_url)


def restart_delay(*, total: int, remaining: int, reset_seconds: float, shards: int) -> float:
    """Return how long to wait before connecting, so that a crash loop cannot use up the day's connections.

    Discord resets the token of a bot that does. Once half are gone, the rest are spread over what is left of the day.
    """
    if remaining - shards >= total / 2:
        return 0
    return reset_seconds * shards / max(remaining - shards, shards)


class Client(commands.AutoShardedBot):
    def __init__(self, app: App, trace: aiohttp.TraceConfig) -> None:
        discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False
        super().__init__(
            command_prefix=commands.when_mentioned,
            help_command=None,
            intents=discord.Intents(guilds=True),
            allowed_mentions=discord.AllowedMentions.none(),
            max_messages=None,
            max_ratelimit_timeout=30,
            guild_ready_timeout=0.2,
            http_trace=trace,
            shard_count=app.settings.shard_count,
            shard_ids=app.settings.shard_ids,  # type: ignore[arg-type]
        )
        self.app = app

    async def setup_hook(self) -> None:
        await install(self, topics_of(self.app))

    async def on_guild_join(self, guild: discord.Guild) -> None:
        await self._greet(guild, just_joined=True)

    async def on_guild_available(self, guild: discord.Guild) -> None:
        await self._greet(guild, just_joined=False)

    async def _greet(self, guild: discord.Guild, *, just_joined: bool) -> None:
        try:
            await Greeter(self.app.outbox, self.app.command_links).greet(guild, just_joined=just_joined)
        except Exception as error:
            log_failure(log, f"Could not greet server {guild.id}", error)

    async def log_in(self, token: str) -> None:
        try:
            await self.login(token)
        except discord.LoginFailure:
            raise Refusal(WRONG_TOKEN) from None

    async def stay_connected(self) -> None:
        """Connect, and reconnect whenever Discord allows it."""
        recommended, _, limit = await self.http.get_bot_gateway()
        self.shard_count = self.shard_count or recommended
        shards = len(self.shard_ids or range(self.shard_count))
        if delay := restart_delay(
            total=limit["total"], remaining=limit["remaining"], reset_seconds=limit["reset_after"] / 1000, shards=shards
        ):
            log.warning(
                "The bot has restarted very often today. Waiting %.0f s, or Discord would reset its token.", delay
            )
            await asyncio.sleep(delay)
        try:
            await self.connect()
        except discord.ConnectionClosed as closed:
            raise Refusal(_CLOSE_REASONS.get(closed.code, f"Discord closed the connection ({closed.code}).")) from None

    async def finish_commands(self) -> None:
        """Take no more commands, and let those under way be answered."""
        await asyncio.gather(*(shard.disconnect() for shard in self.shards.values()))
        await self.app.replies.finish(_FINISH_SECONDS)

    @property
    def is_online(self) -> bool:
        return self.is_ready() and not any(shard.is_closed() for shard in self.shards.values())

    async def sync_commands(self) -> None:
        """Send Discord the slash commands, unless it was sent these and still has them."""
        payload = sorted(json.dumps(command.to_dict(self.tree), sort_keys=True) for command in self.tree.get_commands())
        digest = hashlib.sha256(json.dumps([self.application_id, payload]).encode()).hexdigest()
        async with self.app.db.read() as connection:
            sent = await read_note(connection, "synced_commands") == digest
        known = await self.tree.fetch_commands() if sent else []
        if _outline(each.to_dict() for each in known) != _outline(map(json.loads, payload)):
            known = await self.tree.sync()
            async with self.app.db.write() as connection:
                await write_note(connection, "synced_commands", digest)
            log.info("Sent Discord %d slash commands.", len(payload))
        self.app.command_links.ids = {command.name: command.id for command in known}


def _outline(commands: Iterable[Any]) -> dict[str, Any]:
    """Give the names of commands and all beneath them. Discord restates everything else in its own way."""
    return {command["name"]: _outline(command.get("options", ())) for command in commands}
