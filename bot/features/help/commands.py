"""/help, and the club picker that it shares with the greeting."""

from dataclasses import dataclass

import discord
from discord import app_commands

from bot.features.following.follow_cards import followed_card
from bot.features.following.follows import Choices, Follows
from bot.features.following.samples import Samples
from bot.features.help.cards import PICK_CLUB, START, help_card
from bot.seasons.directory import Directory
from bot.ui.caller import Caller, check_may_schedule
from bot.ui.card import Card
from bot.ui.command_links import CommandLinks
from bot.ui.replies import refuse_if_lacking
from bot.ui.topic import Topic, button
from storage.database import Database
from storage.examples import leading_slugger

_UNTIL_MLB_ANSWERS = "Aaron Judge"


@dataclass(eq=False)
class Help(Topic):
    db: Database
    directory: Directory
    links: CommandLinks
    follows: Follows
    samples: Samples

    @app_commands.command(name="help", description="What Small Sample does, and where to start")
    async def help_(self, interaction: discord.Interaction) -> None:
        await self.reply(interaction, lambda caller: self.show_topic(caller, START), private=True)

    @button("help", edit=True)
    async def show_topic(self, caller: Caller, topic: str) -> Card:
        async with self.db.read() as connection:
            star = await leading_slugger(connection, self.directory.season().year - 1)
        return help_card(topic, caller, star or _UNTIL_MLB_ANSWERS, self.links)

    @button(PICK_CLUB)
    async def follow_club(self, caller: Caller, _menu: str, club: str) -> Card:
        check_may_schedule(caller)
        refuse_if_lacking(caller.bot_lacks)
        followed = await self.follows.follow_team(caller, club, Choices())
        return followed_card(followed, await self.samples.sample_of(caller, followed))
