"""Fetching what a command needs of one player, the first time that anyone needs it."""

import asyncio
from collections import defaultdict
from collections.abc import Awaitable, Callable, Collection, Hashable, Sequence
from dataclasses import dataclass
from functools import partial

from msgspec import structs

from bot.clock import Clock
from bot.ingest.online import online
from bot.ingest.sync_lines import LineFetcher
from bot.ingest.totals import Reconciler
from bot.mlb.client import MlbClient
from bot.mlb.errors import FeedError
from bot.seasons.directory import Directory
from bot.tasks import Tasks
from core.errors import Refusal
from core.people import Level, Player
from storage import official, reference
from storage.database import Database

PATIENCE = 2.0  # Seconds. Discord allows three for a first answer.
_FRESH_FOR = 600.0
_SEARCH_PATIENCE = 8.0
_LONGEST_NAME = 100


@dataclass
class HistoryFetcher:
    """Fetches what is missing of a player, when he is first needed."""

    clock: Clock
    db: Database
    mlb: MlbClient | None
    directory: Directory
    reconciler: Reconciler
    line_fetcher: LineFetcher

    def __post_init__(self) -> None:
        self._tasks = Tasks(self.clock, unlogged=(FeedError,))

    async def close(self) -> None:
        await self._tasks.cancel()

    async def ensure_history(self, *players: Player, patience: float = PATIENCE) -> bool:
        """Have the players' seasons game by game, and their careers. Call it outside any transaction.

        False means that MLB did not answer in time. What is stored still adds up, with less detail.
        """
        if not self.mlb or not (wanted := [player for player in players if not player.is_custom]):
            return True
        key = (self.directory.version, self.clock.today(), *sorted(player.id for player in wanted))
        return await self._once(key, partial(self._fetch_history, wanted), patience)

    async def ensure_player(self, player_id: int, patience: float = PATIENCE) -> Player | None:
        """Return anyone whom MLB knows, with his history stored, adding him to the directory if he is new to it."""
        if self.mlb and player_id not in self.directory.players and 0 < player_id < 2**31:
            await self._once((self.clock.today(), player_id), partial(self.look_up_players, [player_id]), patience)
        if player := self.directory.players.get(player_id):
            await self.ensure_history(player, patience=patience)
        return self.directory.players.get(player_id)

    async def search_players(self, name: str) -> list[Player]:
        """Ask MLB for players of that name at any level. Nothing is stored until `ensure_player` is called for one."""
        try:
            async with asyncio.timeout(_SEARCH_PATIENCE):
                found = await online(self.mlb).search(" ".join(name.split())[:_LONGEST_NAME])
        except (FeedError, TimeoutError) as error:
            raise Refusal(
                "MLB is not answering, so the bot cannot look for that player now. Try again later."
            ) from error
        return [self.directory.players.get(player.id) or self._with_club(player) for player in found]

    async def look_up_players(self, player_ids: Collection[int]) -> None:
        """Store who the players are and which clubs they are with today."""
        if found := await online(self.mlb).people(player_ids):
            async with self.db.write() as connection:
                if await reference.save_players(connection, found):
                    await reference.mark_changed(connection)
        await self.directory.refresh()

    async def _once(self, key: Hashable, fetch: Callable[[], Awaitable[None]], patience: float) -> bool:
        async def work() -> float:
            await fetch()
            return _FRESH_FOR

        return await self._tasks.await_done(key, work, patience)

    async def _fetch_history(self, players: Sequence[Player]) -> None:
        ids = {player.id for player in players}
        async with self.db.read() as connection:
            totals, fetched_on = await official.totals_of(connection, ids), await reference.career_days(connection, ids)
        by_season = defaultdict(set)
        for total in totals:
            by_season[total.season].add(total.player_id)
        for season, player_ids in by_season.items():
            await self.reconciler.adopt_game_logs(player_ids, season)
        # A minor leaguer's career holds his current season, which grows daily.
        minors = {player.id for player in players if player.level is not Level.MAJORS}
        if stale := [
            id_ for id_, day in fetched_on.items() if day is None or (id_ in minors and day < self.clock.today())
        ]:
            await self.line_fetcher.fetch_careers(stale)
            await self.look_up_players(minors.intersection(stale))  # He may have moved up.

    def _with_club(self, player: Player) -> Player:
        team = self.directory.teams.get(player.team_id or 0)
        return structs.replace(player, team=team.abbreviation, level=team.level) if team else player
