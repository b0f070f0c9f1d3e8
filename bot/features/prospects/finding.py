"""Who is a prospect, and what MLB can tell of him."""

import asyncio
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date

from cachetools import LRUCache
from msgspec.structs import replace

from bot.clock import Clock
from bot.ingest.search import PlayerSearch
from bot.mlb.client import MlbClient
from bot.mlb.errors import FeedError
from core.errors import Refusal
from core.game_lines import GameLine
from core.outcomes import Role
from core.people import Level, Player, SeasonLine
from core.prospects.dates import is_midseason
from core.prospects.default import careers_of
from core.prospects.parameters import ProspectParameters
from core.prospects.prospect import ESTABLISHED_PA, Opinion, Prospect
from core.prospects.record import age_on, stints_of
from core.prospects.tiers import TierOdds
from core.published import Publisher
from storage.database import Database
from storage.facts import preseason_lines

_YEARS_A_ROOKIE = 4  # After his debut, however little he has played.
_LOOKUP_SECONDS = 5.0


@dataclass
class ProspectFinder:
    """Looks up the facts behind a valuation."""

    clock: Clock
    db: Database
    mlb: MlbClient | None
    search: PlayerSearch
    _logs: LRUCache[tuple[int, int, date], list[GameLine]] = field(default_factory=lambda: LRUCache(50))

    async def with_season_seen(self, player: Player, role: Role, opinion: Opinion) -> Opinion:
        """Give a mid-season opinion his games until its day, if MLB answers, so that only later ones update it."""
        day = opinion.day
        if day is None or not is_midseason(day) or not self.mlb or player.is_custom:
            return opinion
        if (key := (player.id, day.year, self.clock.today())) not in self._logs:
            with suppress(FeedError, TimeoutError):
                asked = self.mlb.game_logs([player.id], day.year, minors=True)
                self._logs[key] = await asyncio.wait_for(asked, _LOOKUP_SECONDS)
        if not (games := self._logs.get(key)):
            return opinion
        earlier = (game for game in games if game.role is role and game.day < day)
        lines = [SeasonLine(player.id, role, day.year, game.line, game.level) for game in earlier]
        return replace(opinion, seen=stints_of(lines))

    async def published_war(self, player: Player, season: int) -> tuple[int, dict[Publisher, float]]:
        """Return each publisher's preseason WAR for him, and its season: in winter, that may be the last."""
        found: dict[Publisher, float] = defaultdict(float)
        async with self.db.read() as connection:
            for year in (season, season - 1):
                for line in await preseason_lines(connection, year, [player.id]):
                    if line.war is not None and line.role in player.roles:
                        found[line.publisher] += line.war
                if found:
                    return year, found
        return season, found


def is_established(player: Player, lines: Sequence[SeasonLine], today: date) -> bool:
    """Return whether he is past being a prospect, even while he is back in the minors."""
    career = sum(row.line.pa for row in lines if row.level is Level.MAJORS and row.role in player.roles)
    is_veteran = player.debut is not None and today.year - player.debut.year >= _YEARS_A_ROOKIE
    return is_veteran or max(career, player.prominence) > ESTABLISHED_PA


def check_prospect(player: Player, lines: Sequence[SeasonLine], today: date) -> None:
    if is_established(player, lines, today):
        raise Refusal(
            f"{player.name} is an established major leaguer, not a prospect. Try `/project`, or `/prospect trade` "
            "for what he is worth."
        )


def prospect_of(player: Player, role: Role, lines: Sequence[SeasonLine], opinion: Opinion, today: date) -> Prospect:
    stints = stints_of([line for line in lines if line.role is role])
    return Prospect(role, opinion, age_on(today, player.birth_date), stints, player.debut)


def tier_odds(
    parameters: ProspectParameters,
    today: date,
    player: Player,
    role: Role,
    lines: Sequence[SeasonLine],
    opinion: Opinion,
) -> TierOdds:
    """Return the odds that `/prospect value` would give."""
    return careers_of(prospect_of(player, role, lines, opinion, today), today, parameters).odds
