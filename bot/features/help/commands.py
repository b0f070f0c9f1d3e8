"""/help"""

import discord
from discord import app_commands

from bot.features.help.cards import START, help_card
from bot.ui.caller import Caller
from bot.ui.card import Card
from bot.ui.topic import Topic, button


class Help(Topic):
    @app_commands.command(name="help", description="Learn Small Sample from one example")
    async def help_(self, interaction: discord.Interaction) -> None:
        await self.reply(interaction, lambda caller: self.show_topic(caller, START), private=True)

    @button("help", edit=True)
    async def show_topic(self, _caller: Caller, topic: str) -> Card:
        return help_card(topic)
