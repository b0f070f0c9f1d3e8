"""/player"""

from dataclasses import dataclass

import discord
from discord import app_commands

from bot.features.options import PlayerOption
from bot.features.own_players import roster
from bot.features.own_players.cards import added_card, confirm_removal_card, removed_card, renamed_card, season_card
from bot.seasons.players import PlayerFinder, player_key
from bot.ui.caller import Caller
from bot.ui.card import Card
from bot.ui.topic import Topic, button
from core.outcomes import Role
from core.projection import MAX_PA
from storage.database import Database


@dataclass(eq=False)
class OwnPlayerCommands(Topic):
    db: Database
    finder: PlayerFinder

    player = app_commands.Group(name="player", description="This server's own players")

    @player.command(description="Add a player that MLB does not have: your softball shortstop, a KBO favorite")
    @app_commands.describe(
        name="The player's name",
        season_pa="Plate appearances (or batters faced) in a whole season: about 60 in softball, 600 if left out",
        pitcher="Whether this is a pitcher",
    )
    async def add(
        self,
        interaction: discord.Interaction,
        name: str,
        season_pa: app_commands.Range[int, 1, MAX_PA] = 600,
        pitcher: bool = False,
    ) -> None:
        async def work(caller: Caller) -> Card:
            role = Role.PITCHER if pitcher else Role.HITTER
            return added_card(await roster.add_player(self.db, self.finder, caller, name, season_pa, role))

        await self.reply(interaction, work)

    @player.command(description="Rename one of this server's players")
    @app_commands.describe(player="One of this server's players", name="The new name")
    async def rename(self, interaction: discord.Interaction, player: PlayerOption, name: str) -> None:
        async def work(caller: Caller) -> Card:
            return renamed_card(await roster.rename_player(self.db, self.finder, caller, player, name))

        await self.reply(interaction, work)

    @player.command(description="Change how long one of this server's players' seasons is")
    @app_commands.describe(
        player="One of this server's players", season_pa="Plate appearances (or batters faced) in the whole season"
    )
    async def season(
        self, interaction: discord.Interaction, player: PlayerOption, season_pa: app_commands.Range[int, 1, MAX_PA]
    ) -> None:
        async def work(caller: Caller) -> Card:
            return season_card(await roster.change_season(self.db, self.finder, caller, player, season_pa))

        await self.reply(interaction, work)

    @player.command(description="Remove one of this server's players, with their results")
    @app_commands.describe(player="One of this server's players")
    async def remove(self, interaction: discord.Interaction, player: PlayerOption) -> None:
        async def work(caller: Caller) -> Card:
            return confirm_removal_card(await roster.own_player(self.db, self.finder, caller, player))

        await self.reply(interaction, work, private=True)

    @button("remove_player", edit=True)
    async def confirm_removal(self, caller: Caller, player_id: str) -> Card:
        return removed_card(await roster.remove_player(self.db, self.finder, caller, player_key(player_id)))
