"""Keeping up with roster moves between the daily lists."""

import logging
from dataclasses import dataclass
from datetime import date, timedelta

from msgspec import structs

from bot.clock import Clock
from bot.ingest.history import HistoryFetcher
from bot.ingest.online import online
from bot.ingest.schedule import CATCH_UP
from bot.ingest.watcher import Watcher
from bot.mlb.client import MlbClient
from bot.mlb.errors import FeedError
from bot.seasons.directory import Directory
from core.people import Level, MoveKind, RosterMove, RosterStatus
from storage import reference
from storage.database import Database
from storage.notes import read_note, write_note

log = logging.getLogger(__name__)

MOVES_EVERY = 900  # Seconds.

_NOTE = "moves_fetched_on"
_LISTED_LATE = timedelta(days=2)
_NEWS_FOR = timedelta(days=1)
# The daily lists, or his entering a game, may have given him his new status before the move is listed.
_USUALLY_BEFORE = {
    MoveKind.CALLED_UP: RosterStatus.MINORS,
    **dict.fromkeys((MoveKind.INJURED, MoveKind.SENT_DOWN, MoveKind.DROPPED), RosterStatus.ACTIVE),
}


@dataclass
class MoveFetcher:
    clock: Clock
    db: Database
    mlb: MlbClient | None
    directory: Directory
    fetcher: HistoryFetcher

    async def fetch(self, watcher: Watcher) -> None:
        """Store new moves, change the players by them, and tell the watcher once. Those found at first are no news."""
        today = self.clock.today()
        if not (clubs := {team.id for team in self.directory.teams.values() if team.level is Level.MAJORS}):
            return
        async with self.db.read() as connection:
            fetched_on = await read_note(connection, _NOTE)
            since = max(min(date.fromisoformat(fetched_on or str(today)), today) - _LISTED_LATE, today - CATCH_UP)
            known = await reference.known_moves(connection, since)
        try:
            listed = await online(self.mlb).moves(since, today, clubs)
            moves = [move for move in listed if move.day >= since and (move.id, move.player_id) not in known]
            called_up = {move.player_id for move in moves if move.kind is MoveKind.CALLED_UP}
            await self.fetcher.look_up_players(called_up - self.directory.players.keys())
        except FeedError as error:
            log.info("No roster moves for now; the daily rosters stand. %s", error)
            return
        if not moves and fetched_on == str(today):
            return
        moves = self._with_statuses(moves)
        if news := [move for move in moves if fetched_on and today - move.day <= _NEWS_FOR]:
            await watcher.prepare_moves(news)
        async with self.db.write() as connection:
            await reference.save_moves(connection, moves)
            await write_note(connection, _NOTE, str(today))
            if news:
                for move in news:
                    await reference.apply_move(connection, move)
                await reference.mark_changed(connection)
                await watcher.roster_moved(connection, news)
        await self.directory.refresh()

    def _with_statuses(self, moves: list[RosterMove]) -> list[RosterMove]:
        statuses: dict[int, RosterStatus] = {}
        told = []
        for move in moves:
            player = self.directory.players.get(move.player_id)
            before = statuses.get(move.player_id, player.status if player else RosterStatus.UNKNOWN)
            if before in (move.status, RosterStatus.UNKNOWN):
                before = (
                    move.injured_status if move.kind is MoveKind.ACTIVATED else _USUALLY_BEFORE.get(move.kind, before)
                )
            told.append(structs.replace(move, status_before=before))
            statuses[move.player_id] = told[-1].status
        return told
