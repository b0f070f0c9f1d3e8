"""Reading the feeds of this season's games that ended before the bot kept pitches, batted balls and batting orders."""

import logging
from dataclasses import dataclass

from bot.clock import Clock
from bot.ingest.games import GameRecorder
from bot.ingest.health import TOTALS, read_health
from bot.ingest.online import online
from bot.ingest.watcher import Unwatched
from bot.mlb.client import MlbClient
from bot.mlb.errors import FeedError
from bot.seasons.directory import Directory
from core.games import GameState
from storage import official
from storage.database import Database

log = logging.getLogger(__name__)

SECONDS_A_GAME = 5.0  # Half of a season takes under two hours, at twice the pace of polling one game.
_FAILURES_IN_A_ROW = 5


@dataclass
class Backfill:
    clock: Clock
    db: Database
    mlb: MlbClient | None
    directory: Directory
    recorder: GameRecorder

    async def run(self, pause: float = SECONDS_A_GAME) -> None:
        """Read them all, newest first, and post nothing. One that fails is left for the next run."""
        season = self.directory.season().year
        async with self.db.read() as connection:
            totals = (await read_health(connection)).of(f"{TOTALS} {season}")
            wanted = await official.games_without_detail(connection, season, self.clock.today())
        # Until the totals are in, a few games' lines would pass for players' whole seasons.
        if not (wanted and totals.fetched_at) or totals.is_due:
            return
        failures = 0
        for game_id in wanted:
            await self.clock.sleep(pause)
            try:
                snapshot = await online(self.mlb).game(game_id)
                if snapshot.game.state is GameState.FINAL:
                    await self.recorder.record_snapshot(snapshot, Unwatched(), followed=False)
                failures = 0
            except FeedError as error:
                log.info("Game %d keeps its lines, without its pitches. %s", game_id, error)
                if (failures := failures + 1) == _FAILURES_IN_A_ROW:
                    break
        await self.directory.refresh()
