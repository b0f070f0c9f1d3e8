"""/project"""

import discord
from discord import app_commands

from bot.cards.card import Card
from bot.cards.maths import maths_card
from bot.cards.projections import projection_card
from bot.cards.why import why_card
from bot.commands.base import Topic, button
from bot.commands.options import PLAYER_HINT, PlayerOption, StatOption
from bot.services import projections
from bot.services.caller import Caller
from bot.services.players import player_key


class Projections(Topic):
    @app_commands.command(description="Where a player's season is headed")
    @app_commands.describe(player=PLAYER_HINT, stat="By default home runs, or FIP for a pitcher")
    async def project(
        self, interaction: discord.Interaction, player: PlayerOption, stat: StatOption | None = None
    ) -> None:
        await self.reply(interaction, lambda caller: self._project(caller, player, stat))

    @button("project")
    async def chart(self, caller: Caller, player_id: str, stat: str) -> Card:
        return await self._project(caller, player_key(player_id), stat)

    @button("maths", private=True)
    async def maths(self, caller: Caller, player_id: str, stat: str, owner_id: str) -> Card:
        return maths_card(*await projections.maths(self.app, caller, player_key(player_id), stat, int(owner_id)))

    @button("why", private=True)
    async def why(self, caller: Caller, player_id: str, stat: str) -> Card:
        return why_card(*await projections.why(self.app, caller, player_key(player_id), stat))

    async def _project(self, caller: Caller, player: str, stat: str | None) -> Card:
        return projection_card(await projections.project(self.app, caller, player, stat))
