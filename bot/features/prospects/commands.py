"""/prospect"""

from dataclasses import dataclass
from typing import Literal

import discord
from discord import app_commands
from discord.app_commands import Choice, Range

from bot.clock import Clock
from bot.features.options import ANY_PLAYER_HINT, AnyPlayerOption, player_choices
from bot.features.prospects import cards, saving
from bot.features.prospects.appraisal import Appraiser
from bot.features.prospects.finding import ProspectFinder
from bot.features.prospects.money import money_of
from bot.features.prospects.trade_card import trade_card
from bot.features.prospects.valuation_card import money_card
from bot.settings import Settings
from bot.ui.caller import Caller
from bot.ui.card import Card
from bot.ui.replies import caller_of
from bot.ui.topic import Topic, button
from core.outcomes import Role
from core.prospects.classic import POSITION_RUNS
from core.prospects.prospect import GRADE_WAR
from core.prospects.record import LADDER
from core.prospects.typed import TypedLine, ValueRequest, dated, read_opinion
from core.prospects.valuation import Method
from storage.database import Database

_Shelf = Literal["server ranking", "my odds"]
_Percent = Range[float, 0, 100]
_RANK = "His place among all prospects, such as 22, or several to average: 31, 14, 22"
_GRADE = "His scouting grade (future value)"
_RANKED = "When he got that rank or grade, such as today or July 15. By default, the last preseason"
_GRADES = [Choice(name=grade, value=grade) for grade in GRADE_WAR]


@dataclass(eq=False)
class ProspectCommands(Topic):
    settings: Settings
    clock: Clock
    db: Database
    finder: ProspectFinder
    appraiser: Appraiser

    prospect = app_commands.Group(name="prospect", description="What a minor leaguer may become, and what he is worth")

    @prospect.command(description="Bust, contributor, everyday or star: a prospect's odds and surplus value")
    @app_commands.describe(
        player=f"{ANY_PLAYER_HINT}; or leave this out and type his numbers",
        rank=_RANK,
        fv=_GRADE,
        ranked=_RANKED,
        age="His age now",
        level="Where he made the line that you type; without it, the wOBA is a major-league equivalent",
        pa="Plate appearances, or batters faced, in that line",
        woba="His wOBA, such as .370; for a pitcher, the wOBA he allowed",
        strikeouts="His strikeout rate, such as 21%",
        walks="His walk rate, such as 10%",
        before_rank="The line that you type came before his rank, so the scouts had seen it. By default it came after",
        role="By default his usual one, or a hitter",
        method="The default is calibrated; classic is Victor Wang's method of 2008",
        fielding_runs="Classic only: runs above an average fielder, over his whole record",
        position="Classic only: credit or charge him for his position",
        level_weights="Classic only: count Triple-A at 0.8, Double-A at 0.7, and lower levels for less",
    )
    @app_commands.choices(
        fv=_GRADES,
        level=[Choice(name=rung.name, value=rung.name) for rung in LADDER.values()],
        position=[Choice(name=position, value=position) for position in POSITION_RUNS],
    )
    async def value(
        self,
        interaction: discord.Interaction,
        player: AnyPlayerOption | None = None,
        rank: str | None = None,
        fv: str | None = None,
        ranked: str | None = None,
        age: float | None = None,
        level: str | None = None,
        pa: int | None = None,
        woba: str | None = None,
        strikeouts: str | None = None,
        walks: str | None = None,
        before_rank: bool = False,
        role: Literal["hitter", "pitcher"] | None = None,
        method: Literal["default", "classic"] = "default",
        fielding_runs: float | None = None,
        position: str | None = None,
        level_weights: bool = False,
    ) -> None:
        async def work(caller: Caller) -> Card:
            line = TypedLine(level, pa, woba, strikeouts=strikeouts, walks=walks)
            opinion, chosen = dated(read_opinion(rank, fv), ranked, self.clock.today()), Role(role) if role else None
            request = ValueRequest(
                opinion, line, chosen, age, Method(method), fielding_runs, position, level_weights, before_rank
            )
            return cards.appraisal_card(await self.appraiser.appraise(caller, player, request))

        await self.reply(interaction, work)

    @prospect.command(description="Weigh a trade of prospects, major leaguers or both")
    @app_commands.describe(
        give="Prospects with any rank or grade, between commas: Kevin McGonigle #2, 50 FV pitcher",
        get="The same, or major leaguers with their control and yearly pay: Tarik Skubal 6 WAR 2 years $20M",
    )
    async def trade(self, interaction: discord.Interaction, give: str, get: str) -> None:
        async def work(caller: Caller) -> Card:
            return trade_card(await self.appraiser.trade(caller, give, get))

        await self.reply(interaction, work)

    @prospect.command(description="Save your own odds on a prospect, as four percentages that add up to 100")
    @app_commands.describe(
        player=ANY_PLAYER_HINT,
        bust="He never arrives, or adds nothing",
        contributor="Under 2 WAR a year",
        everyday="2 to 4 WAR a year",
        star="4 or more WAR a year",
    )
    async def odds(
        self,
        interaction: discord.Interaction,
        player: AnyPlayerOption,
        bust: _Percent,
        contributor: _Percent,
        everyday: _Percent,
        star: _Percent,
    ) -> None:
        async def work(caller: Caller) -> Card:
            percentages = (bust, contributor, everyday, star)
            return cards.saved_card(*await saving.save_odds(self.db, self.finder, caller, player, percentages))

        await self.reply(interaction, work)

    @prospect.command(description="Save a prospect's ranking or grade for this server")
    @app_commands.describe(player=ANY_PLAYER_HINT, rank=_RANK, fv=_GRADE, ranked=_RANKED)
    @app_commands.choices(fv=_GRADES)
    async def rank(
        self,
        interaction: discord.Interaction,
        player: AnyPlayerOption,
        rank: str | None = None,
        fv: str | None = None,
        ranked: str | None = None,
    ) -> None:
        async def work(caller: Caller) -> Card:
            opinion = dated(read_opinion(rank, fv), ranked, self.clock.today())
            return cards.saved_card(*await saving.save_ranking(self.db, self.finder, caller, player, opinion))

        await self.reply(interaction, work)

    @prospect.command(name="list", description="This server's prospect rankings, or your own odds")
    @app_commands.describe(what="By default the server's rankings")
    async def show_saved(self, interaction: discord.Interaction, what: _Shelf = "server ranking") -> None:
        page = self.odds_page if what == "my odds" else self.rankings_page
        await self.reply(interaction, lambda caller: page(caller, "0"), private=what == "my odds")

    @prospect.command(description="Remove this server's ranking of a prospect, or your own odds on him")
    @app_commands.describe(what="Which to remove", player="A saved prospect")
    async def forget(self, interaction: discord.Interaction, what: _Shelf, player: str) -> None:
        async def work(caller: Caller) -> Card:
            return cards.forgotten_card(await saving.forget(self.db, caller, player, ranking=what != "my odds"))

        await self.reply(interaction, work, private=what == "my odds")

    @forget.autocomplete("player")
    async def suggest_saved(self, interaction: discord.Interaction, text: str) -> list[Choice[str]]:
        ranking = interaction.namespace.what != "my odds"
        return player_choices(await saving.suggest_saved(self.db, caller_of(interaction), text, ranking=ranking))

    @button("prospect_money", private=True)
    async def money(self, _caller: Caller) -> Card:
        return money_card(money_of(self.settings))

    @button("prospect_rankings", edit=True)
    async def rankings_page(self, caller: Caller, index: str) -> Card:
        return cards.saved_list_card(await saving.list_saved(self.db, caller, int(index), ranking=True), ranking=True)

    @button("prospect_odds", edit=True)
    async def odds_page(self, caller: Caller, index: str) -> Card:
        page = await saving.list_saved(self.db, caller, int(index), ranking=False)
        return cards.saved_list_card(page, ranking=False)
