"""/leaderboard, /crowd and /me"""

from dataclasses import dataclass

import discord
from discord import app_commands

from bot.features.contest.awards import ContestCloser
from bot.features.contest.awards_card import awards_card
from bot.features.contest.boards import Leaderboards
from bot.features.contest.crowd import Crowds
from bot.features.contest.crowd_card import crowd_card
from bot.features.contest.fan_record_card import fan_record_card, live_calls_card
from bot.features.contest.leaderboard_card import leaderboard_card
from bot.features.options import PLAYER_OR_CLUB_HINT, AnyStatOption, PlayerOrClubOption
from bot.ui.caller import Caller
from bot.ui.card import Card
from bot.ui.topic import Topic, button

_SEASON = "A past season, such as 2025"


@dataclass(eq=False)
class ContestCommands(Topic):
    boards: Leaderboards
    crowds: Crowds
    closer: ContestCloser

    @app_commands.command(description="Whose priors have predicted best, against the house")
    @app_commands.describe(season=_SEASON)
    async def leaderboard(self, interaction: discord.Interaction, season: int | None = None) -> None:
        await self.reply(interaction, lambda caller: self._board(caller, season, 0))

    @app_commands.command(description="Your best and worst calls, and how often your ranges hold")
    @app_commands.describe(season=_SEASON)
    async def me(self, interaction: discord.Interaction, season: int | None = None) -> None:
        await self.reply(interaction, lambda caller: self._record(caller, season), private=True)

    @app_commands.command(description="What this server believes about a player or club, beside the house")
    @app_commands.describe(player=PLAYER_OR_CLUB_HINT, stat="By default the one that most fans here have a prior on")
    async def crowd(
        self, interaction: discord.Interaction, player: PlayerOrClubOption, stat: AnyStatOption | None = None
    ) -> None:
        async def work(caller: Caller) -> Card:
            return crowd_card(await self.crowds.crowd(caller, player, stat))

        await self.reply(interaction, work)

    @button("board", edit=True)
    async def turn_page(self, caller: Caller, season: str, index: str) -> Card:
        return await self._board(caller, int(season), int(index))

    @button("standings", private=True)
    async def standings(self, caller: Caller, season: str) -> Card:
        return await self._board(caller, int(season), 0)

    @button("awards", private=True)
    async def awards(self, caller: Caller, season: str) -> Card:
        return awards_card(await self.closer.awards_of(caller.scope_id, int(season)))

    @button("me", private=True)
    async def my_calls(self, caller: Caller, season: str) -> Card:
        return await self._record(caller, int(season))

    @button("live", edit=True)
    async def live_calls(self, caller: Caller, season: str, index: str) -> Card:
        return live_calls_card(await self.boards.fan_record(caller, int(season)), int(index))

    @button("end", edit=True)
    async def end_call(self, caller: Caller, season: str, call_id: str, index: str) -> Card:
        await self.boards.end_call(caller, int(season), int(call_id))
        return await self.live_calls(caller, season, index)

    async def _board(self, caller: Caller, season: int | None, index: int) -> Card:
        return leaderboard_card(*await self.boards.leaderboard(caller, season, index), caller.user_id)

    async def _record(self, caller: Caller, season: int | None) -> Card:
        return fan_record_card(await self.boards.fan_record(caller, season))
