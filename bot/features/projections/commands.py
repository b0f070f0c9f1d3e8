"""/project"""

from dataclasses import dataclass

import discord
from discord import app_commands

from bot.features.options import (
    PLAYER_OR_CLUB_HINT,
    AnyStatOption,
    PlayerOrClubOption,
)
from bot.features.own_players.why_card import own_why_card
from bot.features.projections.cards import WHOLE_LINE, projection_card
from bot.features.projections.math_card import math_card
from bot.features.projections.overview_card import overview_card
from bot.features.projections.stories import Stories
from bot.features.projections.why_card import why_card
from bot.features.teams.answers import ClubAnswers, check_club_stat
from bot.seasons.players import player_key
from bot.ui.caller import Caller
from bot.ui.card import Card
from bot.ui.topic import Topic, button
from core.reading.clubs import club_id


@dataclass(eq=False)
class ProjectionCommands(Topic):
    stories: Stories
    clubs: ClubAnswers

    @app_commands.command(description="Where a player's or a club's season is headed")
    @app_commands.describe(player=PLAYER_OR_CLUB_HINT, stat="One stat in detail; leave it out for his whole line")
    async def project(
        self, interaction: discord.Interaction, player: PlayerOrClubOption, stat: AnyStatOption | None = None
    ) -> None:
        await self.reply(interaction, lambda caller: self._project(caller, player, stat))

    @button("project")
    async def chart(self, caller: Caller, player_id: str, stat: str) -> Card:
        return await self._project(caller, player_key(player_id), stat)

    @button("stat", edit=True)
    async def switch_stat(self, caller: Caller, player_id: str, stat: str) -> Card:
        return await self._project(caller, player_key(player_id), None if stat == WHOLE_LINE else stat)

    @button("maths", private=True)
    async def show_math(self, caller: Caller, player_id: str, stat: str, owner_id: str) -> Card:
        return math_card(*await self.stories.math_steps(caller, player_key(player_id), stat, int(owner_id)))

    @button("why", private=True)
    async def why(self, caller: Caller, player_id: str, stat: str) -> Card:
        if int(player_id) < 0:  # A server's own player.
            subject = await self.stories.projector.find_subject(caller, player_key(player_id), stat)
            return own_why_card(subject.record, subject.stat)
        return why_card(*await self.stories.why(caller, player_key(player_id), stat))

    async def _project(self, caller: Caller, player: str, stat: str | None) -> Card:
        if club := club_id(player):
            check_club_stat(stat)
            return await self.clubs.team(caller, club)
        if stat is None:
            return overview_card(await self.stories.overview(caller, player))
        return projection_card(await self.stories.project(caller, player, stat))
