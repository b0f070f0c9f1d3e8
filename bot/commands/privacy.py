"""/privacy"""

import discord
from discord import app_commands

from bot.cards.card import Card
from bot.cards.privacy import confirm_deletion_card, deleted_card, export_card
from bot.commands.base import Topic, button
from bot.services.caller import Caller
from bot.services.privacy import delete_data, export_data


class Privacy(Topic):
    privacy = app_commands.Group(name="privacy", description="See or delete what the bot stores about you")

    @privacy.command(description="Get a file of everything stored about you")
    async def export(self, interaction: discord.Interaction) -> None:
        async def work(caller: Caller) -> Card:
            return export_card(await export_data(self.app, caller))

        await self.reply(interaction, work, private=True)

    @privacy.command(description="Delete everything stored about you")
    async def delete(self, interaction: discord.Interaction) -> None:
        async def work(_caller: Caller) -> Card:
            return confirm_deletion_card()

        await self.reply(interaction, work, private=True)

    @button("forget_me", edit=True)
    async def confirm_deletion(self, caller: Caller) -> Card:
        await delete_data(self.app, caller)
        return deleted_card()
