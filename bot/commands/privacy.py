"""/privacy"""

import discord
from discord import app_commands

from bot.cards.card import Button, Card, Emphasis
from bot.commands.base import Topic, button
from bot.services.caller import Caller
from bot.services.privacy import delete_data, export_data


class Privacy(Topic):
    privacy = app_commands.Group(name="privacy", description="See or delete what the bot stores about you")

    @privacy.command(description="Get a file of everything stored about you")
    async def export(self, interaction: discord.Interaction) -> None:
        async def work(caller: Caller) -> Card:
            text = "This is every row stored under your Discord id, from every server."
            return Card("Your data", text, file=await export_data(self.app, caller))

        await self.reply(interaction, work, private=True)

    @privacy.command(description="Delete everything stored about you")
    async def delete(self, interaction: discord.Interaction) -> None:
        async def work(_caller: Caller) -> Card:
            return Card(
                "Delete your data?",
                "Your priors, their history, your prospect odds and your contest points, won or lost, "
                "go for good in every server. "
                "Results, players and rankings that you added stay with their server, without your name. "
                "`/privacy export` gives you a copy first.",
                buttons=((Button("Delete my data", "forget_me", Emphasis.DANGER),),),
            )

        await self.reply(interaction, work, private=True)

    @button("forget_me", edit=True)
    async def confirm_deletion(self, caller: Caller) -> Card:
        await delete_data(self.app, caller)
        return Card("Your data is deleted", "The operator's backups forget it as they rotate out.")
