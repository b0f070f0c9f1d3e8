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
from core.errors import Refusal
from core.outcomes import Role
from core.people import Player
from core.reading.clubs import club_id
from core.reading.stats import parse_stat
from core.stats import ALL_STATS, STATS, Stat

MOST_CHOICES = 25
PLAYER_HINT = "Start typing a name"
PLAYER_OR_CLUB_HINT = "Start typing a player or a club"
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


class _PlayerOrClubText(_SuggestedText):
    async def suggest(self, source: Suggestions, scope_id: int, text: str) -> _Choices:
        teams = suggest_teams(source.directory, text)[:3] if len(text.strip()) > 2 else []
        clubs = [app_commands.Choice(name=team.name, value=team.name) for team in teams]
        return [*clubs, *player_choices(await source.finder.suggest_players(scope_id, text))]


class _TeamText(_SuggestedText):
    async def suggest(self, source: Suggestions, _scope_id: int, text: str) -> _Choices:
        return [app_commands.Choice(name=team.name, value=team.name) for team in suggest_teams(source.directory, text)]


class _StatKey(app_commands.Transformer):
    """A stat's key, for `stat_for`. There are more stats than Discord allows choices, so they are suggested."""

    _stats = STATS

    async def transform(self, interaction: discord.Interaction, value: str) -> str:
        # Discord sends a suggestion's text if the fan edits the command afterwards.
        named = {_choice_name(stat): key for key, stat in self._stats.items()}
        if value in self._stats or value in named:
            return named.get(value, value)
        typed_key = next((key for key, stat in self._stats.items() if stat.is_club and key == value.lower()), None)
        try:
            return typed_key or parse_stat(value).key
        except Refusal:
            raise app_commands.CheckFailure(
                "I don't project that stat. Pick one from the list, such as `HR`."
            ) from None

    async def autocomplete(self, interaction: discord.Interaction, value: int | float | str) -> _Choices:
        source: Suggestions = interaction.client.get_cog(Suggestions.__name__)  # type: ignore[attr-defined]
        stats, typed = list(self._stats.values()), str(value).strip().casefold()
        subject = str(interaction.namespace.player or "")
        if club_id(subject):
            stats = [stat for stat in stats if stat.is_club] or stats
        elif player := await source.finder.recognized(caller_of(interaction), subject):
            stats = [stat for stat in stats if stat.player_role in player.roles]
        found = [stat for stat in stats if typed in _choice_name(stat).casefold()]
        found.sort(key=lambda stat: not stat.label.casefold().startswith(typed))
        return [app_commands.Choice(name=_choice_name(stat), value=stat.key) for stat in found[:MOST_CHOICES]]


class _AnyStatKey(_StatKey):
    _stats = ALL_STATS


def _choice_name(stat: Stat) -> str:
    name = stat.label if stat.label == stat.noun else f"{stat.label} ({stat.noun})"
    return name if stat.player_role is Role.HITTER else f"{'Club' if stat.is_club else 'Pitching'}: {name}"


PlayerOption = app_commands.Transform[str, _PlayerText]  # For `find_player`.
AnyPlayerOption = app_commands.Transform[str, _AnyPlayerText]  # For `find_at_any_level`.
PlayerOrClubOption = app_commands.Transform[str, _PlayerOrClubText]
TeamOption = app_commands.Transform[str, _TeamText]  # For `find_team`.
StatOption = app_commands.Transform[str, _StatKey]
AnyStatOption = app_commands.Transform[str, _AnyStatKey]  # A player's or a club's.
