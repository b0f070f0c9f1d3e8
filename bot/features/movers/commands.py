"""/movers"""

from dataclasses import dataclass

import discord
from discord import app_commands

from bot.features.movers.cards import movers_card, weekly_card, weekly_stopped_card
from bot.features.movers.movers import Period, Rankings
from bot.features.options import StatOption, TeamOption
from bot.ui.caller import Caller
from bot.ui.card import Card
from bot.ui.replies import check_can_post
from bot.ui.topic import Topic, button


@dataclass(eq=False)
class MoversCommands(Topic):
    rankings: Rankings

    @app_commands.command(description="Whose projections have risen and fallen most")
    @app_commands.describe(
        team="By default the whole league",
        over="By default the last week",
        stat="By default wOBA",
        weekly="True posts this here every Monday, and False stops that; needs Manage Channels",
    )
    @app_commands.choices(over=[app_commands.Choice(name=span.value, value=span.value) for span in Period])
    async def movers(
        self,
        interaction: discord.Interaction,
        team: TeamOption | None = None,
        over: str = Period.WEEK.value,
        stat: StatOption = "woba",
        weekly: bool | None = None,
    ) -> None:
        async def work(caller: Caller) -> Card:
            if weekly is None:
                return await self.show(caller, team or "", over, stat)
            if not weekly:
                return weekly_stopped_card(await self.rankings.stop_weekly(caller))
            check_can_post(interaction)
            return weekly_card(*await self.rankings.post_weekly(caller, team, stat))

        await self.reply(interaction, work)

    @button("movers", private=True)
    async def show(self, caller: Caller, team: str, span: str, stat: str) -> Card:
        return movers_card(await self.rankings.movers(caller, team, Period(span), stat))
