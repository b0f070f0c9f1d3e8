"""/privacy"""

from dataclasses import dataclass

import discord
from discord import app_commands

from bot.features.privacy.cards import confirm_deletion_card, deleted_card, export_card
from bot.features.privacy.export import Bookmark
from bot.features.privacy.privacy import UserData
from bot.ui.caller import Caller
from bot.ui.card import Card
from bot.ui.topic import Topic, button


@dataclass(eq=False)
class PrivacyCommands(Topic):
    user_data: UserData

    privacy = app_commands.Group(name="privacy", description="See or delete what the bot stores about you")

    @privacy.command(description="Get a file of everything stored about you")
    async def export(self, interaction: discord.Interaction) -> None:
        await self.reply(interaction, self.export_from, private=True)

    @button("my_data", private=True)
    async def export_from(self, caller: Caller, *bookmark: str) -> Card:
        return export_card(await self.user_data.export_data(caller, Bookmark(*map(int, bookmark))))

    @privacy.command(description="Delete everything stored about you")
    async def delete(self, interaction: discord.Interaction) -> None:
        async def work(_caller: Caller) -> Card:
            return confirm_deletion_card()

        await self.reply(interaction, work, private=True)

    @button("forget_me", edit=True)
    async def confirm_deletion(self, caller: Caller) -> Card:
        await self.user_data.delete_data(caller)
        return deleted_card()
