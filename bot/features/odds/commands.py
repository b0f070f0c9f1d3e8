"""/odds, /forreal, /whatif and /compare"""

from dataclasses import dataclass

import discord
from discord import app_commands

from bot.features.odds.cards import odds_card, what_if_card
from bot.features.odds.compare_card import compare_card
from bot.features.odds.joint_card import joint_card
from bot.features.odds.questions import JointOdds, MarkOdds, Questions
from bot.features.odds.streak_card import for_real_card
from bot.features.odds.title_card import title_card
from bot.features.options import PLAYER_HINT, PLAYER_OR_CLUB_HINT, PlayerOption, PlayerOrClubOption, StatOption
from bot.features.teams.answers import ClubAnswers, check_club_stat
from bot.ui.caller import Caller
from bot.ui.card import Card
from bot.ui.permissions import missing_permissions
from bot.ui.topic import Topic
from core.reading.clubs import club_id


@dataclass(eq=False)
class QuestionCommands(Topic):
    questions: Questions
    clubs: ClubAnswers

    @app_commands.command(description="The chance that a player or a club reaches a mark this season")
    @app_commands.describe(
        player=PLAYER_OR_CLUB_HINT,
        mark="Such as 40 HR, .300, 40/40, 500 career HR, batting title, 90 wins or make the playoffs",
    )
    async def odds(self, interaction: discord.Interaction, player: PlayerOrClubOption, mark: str) -> None:
        async def work(caller: Caller) -> Card:
            in_thread = isinstance(interaction.channel, discord.Thread)
            can_post = caller.bot_is_member and not missing_permissions(
                interaction.app_permissions, in_thread=in_thread
            )
            if club := club_id(player):
                return await self.clubs.odds(caller, club, mark, can_chase=can_post)
            odds = await self.questions.odds(caller, player, mark)
            if isinstance(odds, MarkOdds):
                return odds_card(odds, can_chase=can_post)
            return joint_card(odds) if isinstance(odds, JointOdds) else title_card(odds)

        await self.reply(interaction, work)

    @app_commands.command(description="Is this streak or slump real, or is it luck?")
    @app_commands.describe(
        player=PLAYER_HINT,
        games="How many of his latest games; by default his most striking run",
        stat="By default wOBA, or FIP for a pitcher",
    )
    async def forreal(
        self,
        interaction: discord.Interaction,
        player: PlayerOption,
        games: app_commands.Range[int, 1, 162] | None = None,
        stat: StatOption | None = None,
    ) -> None:
        async def work(caller: Caller) -> Card:
            return for_real_card(await self.questions.for_real(caller, player, games, stat))

        await self.reply(interaction, work)

    @app_commands.command(description="The projection after an imagined game; nothing is saved")
    @app_commands.describe(
        player=PLAYER_OR_CLUB_HINT,
        results="Such as HR, HR, K, 1B or 3-for-4, 2 HR or 7 IP, 3 H, 12 K; for a club, sweep or go 7-3",
        stat="By default home runs, or FIP for a pitcher",
        mark="A mark whose odds to show, in place of a stat, such as 40 HR",
    )
    async def whatif(
        self,
        interaction: discord.Interaction,
        player: PlayerOrClubOption,
        results: str,
        stat: StatOption | None = None,
        mark: str | None = None,
    ) -> None:
        async def work(caller: Caller) -> Card:
            if club := club_id(player):
                check_club_stat(stat)
                return await self.clubs.what_if(caller, club, results, mark)
            return what_if_card(*await self.questions.what_if(caller, player, results, stat, mark))

        await self.reply(interaction, work)

    @app_commands.command(description="Two players, and the chance that one finishes ahead")
    @app_commands.describe(player=PLAYER_HINT, rival=PLAYER_HINT, stat="By default home runs, or FIP for pitchers")
    async def compare(
        self,
        interaction: discord.Interaction,
        player: PlayerOption,
        rival: PlayerOption,
        stat: StatOption | None = None,
    ) -> None:
        async def work(caller: Caller) -> Card:
            return compare_card(*await self.questions.compare(caller, player, rival, stat))

        await self.reply(interaction, work)
