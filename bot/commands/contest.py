"""/leaderboard, /crowd, /me, and the buttons that save a prior in one tap."""

import discord
from discord import app_commands

from bot.cards.card import Card
from bot.cards.crowd import crowd_card
from bot.cards.entering import in_the_way_card
from bot.cards.fan_record import fan_record_card, live_calls_card
from bot.cards.leaderboard import leaderboard_card
from bot.cards.priors import prior_card, sharing_card
from bot.commands.base import Topic, button
from bot.commands.options import PLAYER_HINT, PlayerOption, StatOption
from bot.services.caller import Caller
from bot.services.contest import boards, taps
from bot.services.contest.crowd import crowd
from bot.services.players import player_key
from bot.services.priors import set_sharing
from core.contest.opinions import Lean
from core.errors import Refusal

_SEASON = "A past season, such as 2025"


class Contest(Topic):
    @app_commands.command(description="Whose priors have predicted best, against the house")
    @app_commands.describe(season=_SEASON)
    async def leaderboard(self, interaction: discord.Interaction, season: int | None = None) -> None:
        await self.reply(interaction, lambda caller: self._board(caller, season, 0))

    @app_commands.command(description="Your best and worst calls, and how often your ranges hold")
    @app_commands.describe(season=_SEASON)
    async def me(self, interaction: discord.Interaction, season: int | None = None) -> None:
        await self.reply(interaction, lambda caller: self._record(caller, season), private=True)

    @app_commands.command(description="What this server believes about a player, beside the house")
    @app_commands.describe(player=PLAYER_HINT, stat="By default the one that most fans here have a prior on")
    async def crowd(
        self, interaction: discord.Interaction, player: PlayerOption, stat: StatOption | None = None
    ) -> None:
        async def work(caller: Caller) -> Card:
            return crowd_card(await crowd(self.app, caller, player, stat))

        await self.reply(interaction, work)

    @button("board", edit=True)
    async def turn_page(self, caller: Caller, season: str, index: str) -> Card:
        return await self._board(caller, int(season), int(index))

    @button("standings", private=True)
    async def standings(self, caller: Caller, season: str) -> Card:
        return await self._board(caller, int(season), 0)

    @button("me", private=True)
    async def my_calls(self, caller: Caller, season: str) -> Card:
        return await self._record(caller, int(season))

    @button("live", edit=True)
    async def live_entries(self, caller: Caller, season: str, index: str) -> Card:
        return live_calls_card(await boards.fan_record(self.app, caller, int(season)), int(index))

    @button("end", edit=True)
    async def end_entry(self, caller: Caller, season: str, call_id: str, index: str) -> Card:
        await boards.end_entry(self.app, caller, int(season), int(call_id))
        return await self.live_entries(caller, season, index)

    @button("enter", private=True)
    async def enter(self, caller: Caller, player_id: str, stat: str, owner_id: str) -> Card:
        if int(owner_id) != caller.user_id:
            raise Refusal("That prior is someone else's. Enter your own with `/prior set`.")
        return sharing_card(await set_sharing(self.app, caller, player_key(player_id), stat, shared=True, switch=True))

    @button("tap", private=True)
    async def tap(self, caller: Caller, player_id: str, stat: str, lean: str, old_id: str = "0") -> Card:
        saved = await taps.tap(self.app, caller, player_key(player_id), stat, Lean(lean), replacing=int(old_id))
        if isinstance(saved, taps.InTheWay):
            return in_the_way_card(saved, Lean(lean))
        return prior_card(saved, just_saved=True)

    @button("retap", edit=True)
    async def replace_with_tap(self, caller: Caller, *arguments: str) -> Card:
        return await self.tap(caller, *arguments)

    async def _board(self, caller: Caller, season: int | None, index: int) -> Card:
        return leaderboard_card(*await boards.leaderboard(self.app, caller, season, index), caller.user_id)

    async def _record(self, caller: Caller, season: int | None) -> Card:
        return fan_record_card(await boards.fan_record(self.app, caller, season))
