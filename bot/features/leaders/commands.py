"""/leaders"""

from dataclasses import dataclass

import discord
from discord import app_commands

from bot.features.leaders.cards import club_card, leaders_card
from bot.features.leaders.leaders import Leaders
from bot.features.options import StatOption, TeamOption
from bot.ui.caller import Caller
from bot.ui.card import Card
from bot.ui.topic import Topic, button
from core.errors import Refusal
from core.stats import STATS


@dataclass(eq=False)
class LeaderCommands(Topic):
    leaders: Leaders

    @app_commands.command(name="leaders", description="Who will lead the league, or a club's projected lines")
    @app_commands.describe(stat="By default home runs", team="A club, for its table of projected lines")
    async def ask(
        self, interaction: discord.Interaction, stat: StatOption = "hr", team: TeamOption | None = None
    ) -> None:
        await self.reply(interaction, lambda caller: self.show(caller, team or "", stat))

    @button("leaders", edit=True)
    async def show(self, caller: Caller, team: str, stat: str) -> Card:
        if stat not in STATS:
            raise Refusal("`/leaders` ranks players. For clubs, try `/standings`.")
        if team:
            return club_card(await self.leaders.of_club(caller, STATS[stat], team))
        return leaders_card(await self.leaders.of_leagues(caller, STATS[stat]))
