"""/chase"""

from dataclasses import dataclass

import discord
from discord import app_commands

from bot.features.chases.cards import list_card, started_card, stopped_card
from bot.features.chases.chases import Chases
from bot.features.options import MARK_HINT, PLAYER_OR_CLUB_HINT, PlayerOrClubOption
from bot.seasons.players import player_key
from bot.ui.caller import Caller
from bot.ui.card import Card
from bot.ui.replies import check_can_post
from bot.ui.topic import Topic, button
from core.reading.marks import Mark
from core.stats import ALL_STATS


@dataclass(eq=False)
class ChaseCommands(Topic):
    chases: Chases

    chase = app_commands.Group(
        name="chase",
        description="Follow a player's or a club's odds of reaching a mark",
        allowed_contexts=app_commands.AppCommandContext(guild=True),
        allowed_installs=app_commands.AppInstallationType(guild=True),
    )

    @chase.command(description="Hear in this channel when the odds cross a threshold, or the mark falls")
    @app_commands.describe(player=PLAYER_OR_CLUB_HINT, mark=MARK_HINT)
    async def start(self, interaction: discord.Interaction, player: PlayerOrClubOption, mark: str) -> None:
        async def work(caller: Caller) -> Card:
            check_can_post(interaction)
            return started_card(*await self.chases.start_chase(caller, player, mark))

        await self.reply(interaction, work)

    @chase.command(description="Stop following a chase in this channel")
    @app_commands.describe(player=PLAYER_OR_CLUB_HINT, mark="By default all of them")
    async def stop(self, interaction: discord.Interaction, player: PlayerOrClubOption, mark: str | None = None) -> None:
        async def work(caller: Caller) -> Card:
            return stopped_card(*await self.chases.stop_chases(caller, player, mark))

        await self.reply(interaction, work)

    @chase.command(name="list", description="This channel's chases, with today's odds")
    async def list_chases(self, interaction: discord.Interaction) -> None:
        await self.reply(interaction, lambda caller: self.page(caller, "0"))

    @button("chases", edit=True)
    async def page(self, caller: Caller, index: str) -> Card:
        return list_card(await self.chases.list_chases(caller, int(index)))

    @button("chase")
    async def follow(self, caller: Caller, player_id: str, stat: str, threshold: str, at_least: str) -> Card:
        mark = Mark(ALL_STATS[stat], float(threshold), at_least == "1")
        if mark.stat.is_club:
            return started_card(*await self.chases.start_club_chase(caller, int(player_id), mark))
        return started_card(*await self.chases.start_chase(caller, player_key(player_id), mark))
