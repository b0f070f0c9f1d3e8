"""Closing a season's contests: the standings are kept, and the awards decided."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from datetime import timedelta

from sqlalchemy.ext.asyncio import AsyncConnection

from bot.clock import Clock
from bot.delivery.outbox import Outbox, Post
from bot.features.contest.scores import Scorer, ranked
from bot.ingest.health import TOTALS, read_health
from bot.ingest.history import HistoryFetcher
from bot.mlb.client import MlbClient
from bot.seasons.directory import Directory
from bot.seasons.players import PlayerFinder
from core.contest.scoring import Call, morning_of
from core.errors import Refusal
from core.people import Player
from storage import calls, contests, official
from storage.contests import Contest, Place
from storage.database import Database
from storage.fan_names import names_in

AWARDS_AFTER = timedelta(days=3)  # From the last day: time for a makeup game, and for checking against MLB's totals.
_PATIENCE = 300.0


@dataclass(frozen=True)
class Standout:
    call: Call
    points: float
    player: Player


@dataclass(frozen=True)
class Awards:
    contest: Contest
    places: Sequence[Place]
    best: Standout | None
    worst: Standout | None
    names: Mapping[int, str]


@dataclass
class ContestCloser:
    """Closes contests whose season is over."""

    clock: Clock
    db: Database
    mlb: MlbClient | None
    outbox: Outbox
    directory: Directory
    finder: PlayerFinder
    fetcher: HistoryFetcher
    scorer: Scorer

    async def close_seasons(self, announce: Callable[[Awards, int], Post]) -> None:
        """Close each contest whose season is over and wholly on record. `announce` makes the post for a channel."""
        async with self.db.read() as connection:
            unclosed = await contests.unclosed_contests(connection)
        for season in sorted({contest.season for contest in unclosed}):
            if await self._fetch_game_logs(season) and await self._is_complete(season):
                for contest in unclosed:
                    if contest.season == season:
                        await self._close(contest, announce)

    async def awards_of(self, scope_id: int, season: int) -> Awards:
        """Return a closed contest's awards, for whoever missed the post."""
        async with self.db.read() as connection:
            contest = (await contests.contests_of(connection, scope_id)).get(season)
            if contest is None or not (places := await contests.kept_places(connection, contest)):
                raise Refusal(f"There were no awards here in {season}. See `/leaderboard`.")
            return await self._awards(connection, contest, places)

    async def _awards(self, connection: AsyncConnection, contest: Contest, places: Sequence[Place]) -> Awards:
        found = [await calls.extreme_call(connection, contest.scope_id, contest.season, best=b) for b in (True, False)]
        players = await self.finder.players_named(connection, [pair[0].player_id for pair in found if pair])
        best, worst = (Standout(*pair, players[pair[0].player_id]) if pair else None for pair in found)
        return Awards(contest, places, best, worst, await names_in(connection, contest.scope_id))

    async def _fetch_game_logs(self, season: int) -> bool:
        """After an outage a player's games can be stored as one total, which cannot be scored. Say if MLB answered."""
        async with self.db.read() as connection:
            totals = await official.totals_of(connection, await calls.entered_players(connection, season))
            players = await self.finder.players_named(connection, {total.player_id for total in totals})
        return await self.fetcher.ensure_history(*players.values(), patience=_PATIENCE)

    async def _is_complete(self, season: int) -> bool:
        due = self.directory.season_of(season).last_day + AWARDS_AFTER
        if self.clock.today() < due:
            return False
        async with self.db.read() as connection:
            if await contests.has_games_to_play(connection, season):  # The host's date alone could be wrong.
                return False
        if not self.mlb or self.clock.today().year > season + 1:  # Nothing more will be fetched.
            return True
        async with self.db.read() as connection:
            return (await read_health(connection)).of(f"{TOTALS} {season}").fetched_at >= morning_of(due)

    async def _close(self, contest: Contest, announce: Callable[[Awards, int], Post]) -> None:
        scope_id, season = contest.scope_id, contest.season
        await self.scorer.rescore(scope_id)
        async with self.db.write() as connection:
            # Read again, in case the server was removed, or a fan left, while the points were worked out.
            current = (await contests.contests_of(connection, scope_id)).get(season)
            if current is None or current.closed:
                return
            places = ranked([place for place in await contests.running_totals(connection, current, ()) if place.calls])
            await contests.close_contest(connection, current, places)
            await calls.end_season(connection, scope_id, season, self.clock.now().timestamp())
            if places and current.channel_id:
                awards = await self._awards(connection, current, places)
                await self.outbox.enqueue(connection, [announce(awards, current.channel_id)])
