"""/pa"""

from dataclasses import dataclass
from datetime import date

import discord
from discord import app_commands

from bot.clock import Clock
from bot.features.options import PLAYER_HINT, PlayerOption, StatOption
from bot.features.results import entries
from bot.features.results.cards import dropped_card, entry_list_card, restricted_card, update_card
from bot.features.results.entries import Scorebook
from bot.features.results.repeats import Tap
from bot.seasons.players import PlayerFinder, player_key
from bot.ui.caller import Caller
from bot.ui.card import Card
from bot.ui.topic import Topic, button
from core.outcomes import Outcome


@dataclass(eq=False)
class ResultCommands(Topic):
    clock: Clock
    finder: PlayerFinder
    scorebook: Scorebook

    pa = app_commands.Group(name="pa", description="Record plate appearances by hand")

    @pa.command(description="Record a plate appearance, a game or season totals, and see the new projection")
    @app_commands.describe(
        player=PLAYER_HINT,
        results="Such as: HR · HR, out, 6-3, walk, K · 3-for-5, 2 HR, 4 RBI, SB · W, 6 IP, 5 H, 2 ER, 8 K",
        date="The day of the game, if not the current or latest one: yesterday, Apr 6",
        game="2 for the second game of a doubleheader",
        stat="The stat to show",
    )
    async def record(
        self,
        interaction: discord.Interaction,
        player: PlayerOption,
        results: str,
        date: str | None = None,
        game: app_commands.Range[int, 1, entries.MAX_GAMES_A_DAY] | None = None,
        stat: StatOption | None = None,
    ) -> None:
        async def work(caller: Caller) -> Card:
            return update_card(
                await self.scorebook.record_results(caller, player, results, stat_key=stat, day_text=date, number=game)
            )

        await self.reply(interaction, work)

    @pa.command(description="Take back your latest entry, or one by its number")
    @app_commands.describe(player="Your latest entry for this player", entry="A number from /pa list")
    async def undo(
        self,
        interaction: discord.Interaction,
        player: PlayerOption | None = None,
        entry: app_commands.Range[int, 1] | None = None,
    ) -> None:
        async def work(caller: Caller) -> Card:
            return update_card(await self.scorebook.undo(caller, player, entry))

        await self.reply(interaction, work)

    @pa.command(name="list", description="List what has been typed here")
    @app_commands.describe(player="Only this player's entries")
    async def list_(self, interaction: discord.Interaction, player: PlayerOption | None = None) -> None:
        async def work(caller: Caller) -> Card:
            return await self.turn_page(
                caller, str((await self.finder.find_player(caller, player)).id) if player else "", "0"
            )

        await self.reply(interaction, work, private=True)

    @pa.command(description="Let only one role record results (needs Manage Server)")
    @app_commands.describe(role="Leave it out to let everyone record")
    async def restrict(self, interaction: discord.Interaction, role: discord.Role | None = None) -> None:
        async def work(caller: Caller) -> Card:
            role_id = role.id if role and not role.is_default() else None
            await self.scorebook.restrict_recording(caller, role_id)
            return restricted_card(role_id)

        await self.reply(interaction, work, private=True)

    @button("pa")
    async def tap(self, caller: Caller, player_id: str, stat: str, outcome: str, *game: str) -> Card:
        made, day, number, game_pa = map(int, game)
        # A tap on yesterday's card means today's game.
        tap = Tap(date.fromordinal(day), number, game_pa) if made == self.clock.today().toordinal() else None
        return update_card(await self.scorebook.record_tap(caller, int(player_id), stat, Outcome(int(outcome)), tap))

    @button("undo")
    async def undo_entry(self, caller: Caller, entry_id: str, stat: str) -> Card:
        return update_card(await self.scorebook.undo(caller, entry_id=int(entry_id), stat_key=stat))

    @button("settle")
    async def settle(self, caller: Caller, entry_id: str, stat: str, answer: str) -> Card:
        update = await self.scorebook.settle(caller, int(entry_id), stat, entries.Answer(answer))
        return update_card(update) if update else dropped_card()

    @button("entries", edit=True)
    async def turn_page(self, caller: Caller, player_id: str, index: str) -> Card:
        page = await self.scorebook.list_entries(caller, player_id and player_key(player_id), int(index))
        return entry_list_card(page, player_id)
