"""The option for a player from any level."""

from collections.abc import Iterable
from typing import Any

import discord
from discord import app_commands

from bot.cards.words import clip
from bot.commands.base import Topic
from bot.commands.replies import caller_of
from bot.services.minor_leaguers import suggest_at_any_level
from bot.services.players import player_key
from core.people import Player


def player_choices(players: Iterable[Player]) -> list[app_commands.Choice[Any]]:
    return [app_commands.Choice(name=clip(player.label, 100), value=player_key(player.id)) for player in players]


class _AnyPlayerText(app_commands.Transformer):
    """Text for `find_at_any_level`."""

    async def transform(self, _interaction: discord.Interaction, value: str) -> str:
        return value

    async def autocomplete(
        self, interaction: discord.Interaction, value: int | float | str
    ) -> list[app_commands.Choice[Any]]:
        topic: Topic = interaction.command.binding  # type: ignore[union-attr, assignment]
        return player_choices(await suggest_at_any_level(topic.app, caller_of(interaction).scope_id, str(value)))


AnyPlayerOption = app_commands.Transform[str, _AnyPlayerText]
