"""/team and /standings"""

from dataclasses import dataclass

import discord
from discord import app_commands

from bot.features.options import TeamOption
from bot.features.teams.answers import ClubAnswers
from bot.features.teams.standings_card import RACES
from bot.ui.caller import Caller
from bot.ui.card import Card
from bot.ui.topic import Topic, button
from core.reading.clubs import find_club


@dataclass(eq=False)
class TeamCommands(Topic):
    answers: ClubAnswers

    @app_commands.command(description="A club's projected wins and playoff odds")
    @app_commands.describe(team="Such as Red Sox; by default the one that this server follows")
    async def team(self, interaction: discord.Interaction, team: TeamOption | None = None) -> None:
        await self.reply(interaction, lambda caller: self.answers.team(caller, find_club(team) if team else None))

    @app_commands.command(description="A division or the wild card, by projected finish")
    @app_commands.describe(division="By default that of the club that this server follows")
    @app_commands.choices(division=[app_commands.Choice(name=name, value=name) for name in RACES])
    async def standings(self, interaction: discord.Interaction, division: str | None = None) -> None:
        await self.reply(interaction, lambda caller: self.answers.standings(caller, division))

    @button("division")
    async def division(self, caller: Caller, name: str, club: str) -> Card:
        return await self.answers.standings(caller, name, int(club))

    @button("race", edit=True)
    async def another_race(self, caller: Caller, club: str, name: str) -> Card:
        return await self.answers.standings(caller, name, int(club))
