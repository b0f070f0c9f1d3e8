"""Valuing a prospect, and weighing a trade."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass

from msgspec import structs

from bot.clock import Clock
from bot.features.prospects.money import money_of
from bot.ingest.search import PlayerSearch
from bot.parameters import Parameters
from bot.settings import Settings
from bot.ui.caller import Caller
from core.errors import Refusal
from core.outcomes import Role
from core.people import Player, SeasonLine
from core.prospects import calibrated
from core.prospects.packages import Piece, read_package
from core.prospects.prospect import Opinion, Prospect
from core.prospects.record import age_on, stints_of
from core.prospects.tiers import Odds
from core.prospects.trade import Verdict, weigh
from core.prospects.typed import Request, read_request
from core.prospects.valuation import Method, Valuation, value
from storage.database import Database
from storage.prospects import Saved, odds_of, rankings_of

_ESTABLISHED_PA = 700  # Recent major-league plate appearances, or batters faced.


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


@dataclass(frozen=True)
class Trade:
    give: Sequence[Appraisal]
    get: Sequence[Appraisal]
    verdict: Verdict  # With what you get first.


@dataclass
class Appraiser:
    """Values prospects."""

    settings: Settings
    clock: Clock
    db: Database
    parameters: Parameters
    search: PlayerSearch

    async def appraise(self, caller: Caller, name: str | None, request: Request) -> Appraisal:
        """Value a player, typed numbers, or a player with typed numbers in place of his own."""
        player, ranking, odds = None, None, None
        known = Prospect(request.role or Role.HITTER, Opinion())
        if name is not None:
            player = await self.search.find_at_any_level(caller, name)
            if is_established(player) and not request.line:
                raise Refusal(f"{player.name} is an established major leaguer, not a prospect. Try `/project`.")
            lines = [] if request.line else await self.search.career_lines(player)
            async with self.db.read() as connection:
                ranking = (await rankings_of(caller.scope_id).read(connection, [player.id])).get(player.id)
                odds = (await odds_of(caller.user_id).read(connection, [player.id])).get(player.id)
            known = _prospect(
                self.clock, player, request.role or player.roles[0], lines, ranking.opinion if ranking else Opinion()
            )
        today, parameters, money = self.clock.today(), self.parameters.prospects, money_of(self.settings)
        prospect, extras = read_request(request, known, today, parameters)
        own = None
        if odds:
            own = value(
                structs.replace(prospect, opinion=odds.opinion), today, parameters, money, request.method, extras
            )
            if not (prospect.opinion or (prospect.stints and request.method is Method.DEFAULT)):
                return Appraisal(player, own, own_is_shared=odds.origin == caller.scope_id)
        return Appraisal(
            player,
            value(prospect, today, parameters, money, request.method, extras),
            ranking if prospect.opinion is known.opinion else None,
            own,
            odds is not None and odds.origin == caller.scope_id,
        )

    async def trade(self, caller: Caller, give: str, get: str) -> Trade:
        giving, getting = read_package(give), read_package(get)
        # Every look-up is seen to its end, so that the first mistake as typed is the one reported.
        results = await asyncio.gather(
            *(self._appraise_piece(caller, p) for p in giving + getting), return_exceptions=True
        )
        appraisals: list[Appraisal] = []
        for result in results:
            if isinstance(result, BaseException):
                raise result
            if result.player and any(other.player and other.player.id == result.player.id for other in appraisals):
                raise Refusal(f"{result.player.name} is in this trade twice. Name each prospect once.")
            appraisals.append(result)
        given, gotten = appraisals[: len(giving)], appraisals[len(giving) :]
        return Trade(given, gotten, weigh(*([one.valuation.after for one in side] for side in (gotten, given))))

    async def _appraise_piece(self, caller: Caller, piece: Piece) -> Appraisal:
        return await self.appraise(caller, piece.name or None, Request(piece.opinion, role=piece.role))


def tier_odds(
    clock: Clock, parameters: Parameters, player: Player, role: Role, lines: Sequence[SeasonLine], opinion: Opinion
) -> Odds:
    """Return his odds today by the default method."""
    prospect = _prospect(clock, player, role, lines, opinion)
    return calibrated.outlooks(prospect, clock.today(), parameters.prospects)[1].odds


def is_established(player: Player) -> bool:
    return player.prominence > _ESTABLISHED_PA


def _prospect(clock: Clock, player: Player, role: Role, lines: Sequence[SeasonLine], opinion: Opinion) -> Prospect:
    stints = stints_of([line for line in lines if line.role is role])
    return Prospect(role, opinion, age_on(clock.today(), player.birth_date), stints)
