"""The one thing that the bot says on joining a server."""

from dataclasses import dataclass
from datetime import timedelta

import discord

from bot.delivery.outbox import Outbox, Post
from bot.features.help.cards import greeting_card
from bot.ui.command_links import CommandLinks
from bot.ui.permissions import missing_permissions
from storage.tables.outbox import Kind

_STILL_NEW = timedelta(days=1)


@dataclass
class Greeter:
    outbox: Outbox
    links: CommandLinks

    async def greet(self, guild: discord.Guild, *, just_joined: bool) -> None:
        """Greet a server that has just added the bot, or did so lately while it was off."""
        joined = guild.me and guild.me.joined_at
        if not joined or not (just_joined or discord.utils.utcnow() - joined < _STILL_NEW):
            return
        for channel in filter(None, [guild.system_channel, *guild.text_channels]):
            if not missing_permissions(channel.permissions_for(guild.me)):
                key, card = f"greeting:{joined.timestamp():.0f}", greeting_card(self.links)
                async with self.outbox.database.write() as connection:
                    await self.outbox.enqueue(
                        connection, [Post(key, channel.id, guild.id, card, card.title, key, Kind.NOTICE)]
                    )
                return
