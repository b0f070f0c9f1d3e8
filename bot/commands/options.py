"""Options that many commands take."""

import discord
from discord import app_commands

from bot.cards.words import clip
from bot.commands.base import Topic
from bot.commands.replies import caller_of
from bot.services.players import player_key, suggest_players
from core.outcomes import Role
from core.stats import STATS, Stat


class _PlayerText(app_commands.Transformer):
    """Text for `find_player`: a suggestion's key, or whatever was typed instead."""

    async def transform(self, _interaction: discord.Interaction, value: str) -> str:
        return value

    async def autocomplete(
        self, interaction: discord.Interaction, value: int | float | str
    ) -> list[app_commands.Choice[int | float | str]]:
        topic: Topic = interaction.command.binding  # type: ignore[union-attr, assignment]
        players = await suggest_players(topic.app, caller_of(interaction).scope_id, str(value))
        return [app_commands.Choice(name=clip(player.label, 100), value=player_key(player.id)) for player in players]


class _StatKey(app_commands.Transformer):
    """A key of `STATS`, for `stat_for`."""

    @property
    def choices(self) -> list[app_commands.Choice[int | float | str]]:
        return [app_commands.Choice(name=_choice_name(stat), value=stat.key) for stat in STATS.values()]

    async def transform(self, _interaction: discord.Interaction, value: str) -> str:
        # Discord can be showing another version's list, and a follow would store the key.
        if value not in STATS:
            raise app_commands.CheckFailure("I don't project that stat. Pick one from the list, such as `HR`.")
        return value


def _choice_name(stat: Stat) -> str:
    name = stat.label if stat.label == stat.noun else f"{stat.label} ({stat.noun})"
    return name if stat.role is Role.HITTER else f"Pitching: {name}"


PlayerOption = app_commands.Transform[str, _PlayerText]
StatOption = app_commands.Transform[str, _StatKey]
