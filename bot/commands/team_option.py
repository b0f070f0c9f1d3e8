"""The option that names a team."""

import discord
from discord import app_commands

from bot.commands.base import Topic
from bot.services.teams import suggest_teams

_MOST_CHOICES = 25


class _TeamText(app_commands.Transformer):
    """Text for `find_team`."""

    async def transform(self, _interaction: discord.Interaction, value: str) -> str:
        return value

    async def autocomplete(
        self, interaction: discord.Interaction, value: int | float | str
    ) -> list[app_commands.Choice[int | float | str]]:
        topic: Topic = interaction.command.binding  # type: ignore[union-attr, assignment]
        teams = suggest_teams(topic.app, str(value))[:_MOST_CHOICES]
        return [app_commands.Choice(name=team.name, value=team.name) for team in teams]


TeamOption = app_commands.Transform[str, _TeamText]
