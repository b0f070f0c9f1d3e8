"""Options that many commands take."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import discord
from discord import app_commands

from bot.ingest.search import PlayerSearch
from bot.seasons.directory import Directory
from bot.seasons.players import PlayerFinder, player_key
from bot.seasons.teams import suggest_teams
from bot.ui.replies import caller_of
from bot.ui.topic import Topic
from bot.ui.words import clip
from core.outcomes import Role
from core.people import Player
from core.stats import STATS, Stat

MOST_CHOICES = 25
PLAYER_HINT = "Start typing a name"
ANY_PLAYER_HINT = "Start typing a name, from any level"
MARK_HINT = "Such as 40 HR, .300, 200 hits, under 20% K or under 3.00 FIP"

_Choices = list[app_commands.Choice[Any]]


def player_choices(players: Iterable[Player]) -> _Choices:
    return [app_commands.Choice(name=clip(player.label, 100), value=player_key(player.id)) for player in players]


@dataclass(eq=False)
class Suggestions(Topic):
    """Where autocomplete looks. Options are declared at import, so they find this cog through the client."""

    directory: Directory
    finder: PlayerFinder
    search: PlayerSearch


class _SuggestedText(app_commands.Transformer):
    """A suggestion's value, or whatever was typed instead."""

    async def suggest(self, source: Suggestions, scope_id: int, text: str) -> _Choices:
        raise NotImplementedError

    async def transform(self, _interaction: discord.Interaction, value: str) -> str:
        return value

    async def autocomplete(self, interaction: discord.Interaction, value: int | float | str) -> _Choices:
        source: Suggestions = interaction.client.get_cog(Suggestions.__name__)  # type: ignore[attr-defined]
        return (await self.suggest(source, caller_of(interaction).scope_id, str(value)))[:MOST_CHOICES]


class _PlayerText(_SuggestedText):
    async def suggest(self, source: Suggestions, scope_id: int, text: str) -> _Choices:
        return player_choices(await source.finder.suggest_players(scope_id, text))


class _AnyPlayerText(_SuggestedText):
    async def suggest(self, source: Suggestions, scope_id: int, text: str) -> _Choices:
        return player_choices(await source.search.suggest_at_any_level(scope_id, text))


class _TeamText(_SuggestedText):
    async def suggest(self, source: Suggestions, _scope_id: int, text: str) -> _Choices:
        return [app_commands.Choice(name=team.name, value=team.name) for team in suggest_teams(source.directory, text)]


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


PlayerOption = app_commands.Transform[str, _PlayerText]  # For `find_player`.
AnyPlayerOption = app_commands.Transform[str, _AnyPlayerText]  # For `find_at_any_level`.
TeamOption = app_commands.Transform[str, _TeamText]  # For `find_team`.
StatOption = app_commands.Transform[str, _StatKey]
