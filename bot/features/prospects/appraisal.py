"""Valuing a prospect, and weighing a trade."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

from msgspec import structs

from bot.clock import Clock
from bot.features.prospects.finding import ProspectFinder, check_prospect, is_established, prospect_of
from bot.features.prospects.money import money_of
from bot.parameters import Parameters
from bot.settings import Settings
from bot.ui.caller import Caller
from core.errors import Refusal
from core.outcomes import Role
from core.people import Player, SeasonLine
from core.prospects.contracts import Contract, first_season, value_contract
from core.prospects.packages import TradeItem, read_package
from core.prospects.prospect import Opinion, Prospect
from core.prospects.record import age_on
from core.prospects.terms import TERMS_EXAMPLE
from core.prospects.trade import Margin, Worth, weigh
from core.prospects.typed import ValueRequest, read_request
from core.prospects.valuation import Method, Valuation, value
from core.published import Publisher
from storage.database import Database
from storage.prospects import Saved, odds_of, rankings_of


@dataclass(frozen=True)
class Appraisal:
    player: Player | None
    valuation: Valuation
    ranking: Saved | None = None  # The server's, where it was used.
    own: Valuation | None = None  # From the caller's saved odds.
    own_is_shared: bool = False  # Whether this server may see those.

    @property
    def is_private(self) -> bool:
        """Whether the valuation itself rests on odds that this server may not see."""
        return self.valuation.prospect.opinion.odds is not None and not self.own_is_shared

    @property
    def worth(self) -> Worth:
        return self.valuation.worth


@dataclass(frozen=True)
class MajorLeaguer:
    player: Player | None
    age: float | None
    contract: Contract
    publishers: Sequence[Publisher] = ()  # Whose WAR he starts from, if none was typed.

    @property
    def worth(self) -> Worth:
        return self.contract.worth


@dataclass(frozen=True)
class Trade:
    give: Sequence[Appraisal | MajorLeaguer]
    get: Sequence[Appraisal | MajorLeaguer]
    surplus: Margin
    war: Margin


@dataclass
class Appraiser:
    """Values prospects, and the major leaguers whom they are traded for."""

    settings: Settings
    clock: Clock
    db: Database
    parameters: Parameters
    finder: ProspectFinder

    async def appraise(self, caller: Caller, name: str | None, request: ValueRequest) -> Appraisal:
        """Value a player, typed numbers, or a player with typed numbers in place of his own."""
        player = None if name is None else await self.finder.search.find_at_any_level(caller, name)
        return await self._appraise(caller, player, request)

    async def trade(self, caller: Caller, give: str, get: str) -> Trade:
        giving, getting = read_package(give), read_package(get)
        # Every look-up is seen to its end, so that the first mistake as typed is the one reported.
        results = await asyncio.gather(*(self._item(caller, item) for item in giving + getting), return_exceptions=True)
        found: list[Appraisal | MajorLeaguer] = []
        for result in results:
            if isinstance(result, BaseException):
                raise result
            if result.player and any(other.player and other.player.id == result.player.id for other in found):
                raise Refusal(f"{result.player.name} is in this trade twice. Name each player once.")
            found.append(result)
        given, gotten = found[: len(giving)], found[len(giving) :]
        return Trade(given, gotten, *weigh([one.worth for one in gotten], [one.worth for one in given]))

    async def _appraise(self, caller: Caller, player: Player | None, request: ValueRequest) -> Appraisal:
        today, parameters, money = self.clock.today(), self.parameters.prospects, money_of(self.settings)
        ranking, odds, known = None, None, Prospect(request.role or Role.HITTER, Opinion())
        if player:
            role = request.role or player.roles[0]
            lines: Sequence[SeasonLine] = ()
            if not request.line:
                check_prospect(player, lines, today)
                lines = await self.finder.search.career_lines(player)
                check_prospect(player, lines, today)
                opinion = await self.finder.with_season_seen(player, role, request.opinion)
                request = structs.replace(request, opinion=opinion)
            async with self.db.read() as connection:
                ranking = (await rankings_of(caller.scope_id).read(connection, [player.id])).get(player.id)
                odds = (await odds_of(caller.user_id).read(connection, [player.id])).get(player.id)
            known = prospect_of(player, role, lines, ranking.opinion if ranking else Opinion(), today)
        prospect, extras = read_request(request, known, today, parameters)
        own, is_shared = None, odds is not None and odds.origin == caller.scope_id
        if odds:
            his = structs.replace(prospect, opinion=odds.opinion)
            own = value(his, today, parameters, money, request.method, extras)
            if not (prospect.opinion or (prospect.stints and request.method is Method.DEFAULT)):
                return Appraisal(player, own, own_is_shared=is_shared)
        valuation = value(prospect, today, parameters, money, request.method, extras)
        return Appraisal(player, valuation, None if request.opinion else ranking, own, is_shared)

    async def _item(self, caller: Caller, item: TradeItem) -> Appraisal | MajorLeaguer:
        player = await self.finder.search.find_at_any_level(caller, item.name) if item.name else None
        if item.terms:
            return await self._major_leaguer(player, item)
        today = self.clock.today()
        if player and (
            is_established(player, (), today)
            or is_established(player, await self.finder.search.career_lines(player), today)
        ):
            raise Refusal(
                f"{player.name} is a major leaguer, and I don't know contracts. Add his years of control and his "
                f"salary: `{player.name} 2 years $15M`."
            )
        return await self._appraise(caller, player, ValueRequest(item.opinion, role=item.role))

    async def _major_leaguer(self, player: Player | None, item: TradeItem) -> MajorLeaguer:
        today, terms = self.clock.today(), item.terms
        war, season = terms.war, first_season(today)
        published: dict[Publisher, float] = {}
        if war is None and player:
            season, published = await self.finder.published_war(player, season)
            war = fmean(published.values()) if published else None
        if war is None:
            whose = f"I have no published WAR for {player.name}" if player else "A major leaguer needs a name or a WAR"
            raise Refusal(f"{whose}. Give his WAR in a full season, as in {TERMS_EXAMPLE}.")
        age = terms.age or age_on(today, player.birth_date if player else None)
        aging = self.parameters.prospects.roles[item.role or (player.roles[0] if player else Role.HITTER)].aging
        contract = value_contract(terms, war, season, age, today, aging, money_of(self.settings))
        return MajorLeaguer(player, age, contract, tuple(published))
