"""Recording a game's feed. The same feeds give the same record, however often and in whatever order they come."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from typing import NamedTuple

from msgspec import structs
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.clock import Clock
from bot.ingest.totals import Reconciler
from bot.ingest.watcher import GameChange, Watcher
from bot.seasons.directory import Directory
from core.games import CALLED_OFF, Game, GameLine, GameState, Snapshot
from core.people import RosterStatus
from storage import official, reference
from storage.database import Database
from storage.official import Reading, StoredGame

AGREEMENT_SECONDS = 600  # How long a final's plays get to agree with its box score.
_AGREEMENT_POLL = 30
_HOUR, _DAY = 3600, 86_400
# A followed game is read again this long after it ended, for scoring changes to its posts.
REREAD_AFTER = (900, 3 * _HOUR, _DAY, 3 * _DAY, 7 * _DAY, 14 * _DAY)


class _Difference(NamedTuple):
    """What a feed has that is not yet stored."""

    game: StoredGame | None
    reading: Reading | None
    change: GameChange | None


@dataclass
class GameRecorder:
    """Stores what is new in a feed."""

    clock: Clock
    db: Database
    directory: Directory
    reconciler: Reconciler

    async def record_snapshot(
        self, snapshot: Snapshot, watcher: Watcher, *, followed: bool = True
    ) -> GameChange | None:
        """Store what is new in a feed, with the watcher's posts about it, and return it; None if nothing is.

        Raises `FeedError` if the game lies within totals that could not be replaced by game logs.
        """
        game, now = snapshot.game, self.clock.now().timestamp()
        if game.day < self.clock.today() and game.counts:  # Totals never reach today.
            async with self.db.read() as connection:
                covered = await _within_totals(connection, game, snapshot.lines)
            await self.reconciler.adopt_game_logs({line.player_id for line in covered}, game.season)
        if followed:
            async with self.db.read() as connection:
                expected = (await _compare(connection, snapshot, now, followed)).change
            if expected:
                await watcher.prepare(expected)
        async with self.db.write() as connection:
            game_row, reading, change = await _compare(connection, snapshot, now, followed)
            if game_row:
                await official.save_games(connection, [game_row])
            if reading:
                await official.save_reading(connection, game.id, reading)
            if change:
                await official.delete_lines(connection, _gone(change))
                await official.save_lines(connection, _changed(change))
                await self._meet_players(connection, snapshot, change.lines_before)
                await watcher.game_changed(connection, change)
            return change

    async def _meet_players(self, connection: AsyncConnection, snapshot: Snapshot, before: Sequence[GameLine]) -> None:
        """Add newcomers. Entering today's game also shows a call-up or a trade before the daily lists do."""
        current = snapshot.game.counts and snapshot.game.day == self.clock.today()
        entered = {line.player_id for line in before}
        news = []
        for player in snapshot.players:
            known = self.directory.players.get(player.id)
            if current and player.id not in entered:
                if not known or (known.team_id, known.status) != (player.team_id, RosterStatus.ACTIVE):
                    name = known.name if known else player.name
                    news.append(structs.replace(player, name=name, status=RosterStatus.ACTIVE))
            elif not current and not known:
                news.append(player)
        if news and await reference.save_players(connection, news, only_new=not current):
            await reference.mark_changed(connection)


async def _compare(connection: AsyncConnection, snapshot: Snapshot, now: float, followed: bool) -> _Difference:
    game = snapshot.game
    stored = (await official.games_by_id(connection, [game.id])).get(game.id)
    old = await official.reading_of(connection, game.id) if stored and stored.is_read else Reading()
    if stored and _is_stale(snapshot, old):
        return _Difference(stored._replace(due_at=_next_reading(old, now, followed)), None, None)
    game = _continued(snapshot, stored.game if stored else None)
    new = _reading(snapshot, game, old, now, followed)
    before = await official.lines_of_game(connection, game.id)
    lines = _as_seen(snapshot.lines, before, now)
    if game.counts and (covered := await _within_totals(connection, game, lines)):
        lines = [line for line in lines if line not in covered]
    after = StoredGame(game, _next_reading(new, now, followed), True)
    change = GameChange(
        *(stored.game if stored else None, game, old.plays, new.plays, tuple(before), tuple(lines)),
        players=snapshot.players,
        was_settled=old.settled,
        settled=new.settled,
    )
    same_game = (game, new.plays, new.settled) == (change.before, old.plays, old.settled)
    return _Difference(
        after if after != stored else None,
        new if new != old or not (stored and stored.is_read) else None,
        change if not same_game or _gone(change) or _changed(change) else None,
    )


def _gone(change: GameChange) -> list[GameLine]:
    kept = {(line.player_id, line.role, line.season) for line in change.lines}
    return [line for line in change.lines_before if (line.player_id, line.role, line.season) not in kept]


def _changed(change: GameChange) -> list[GameLine]:
    return [line for line in change.lines if line not in change.lines_before]


def _is_stale(snapshot: Snapshot, old: Reading) -> bool:
    state = snapshot.game.state
    if snapshot.stamp and snapshot.stamp < old.stamp:
        return True
    if old.plays and not snapshot.plays and state not in CALLED_OFF:
        return True
    # A scoring change keeps its stamp, so an equal one is taken. But it cannot reopen a game.
    reopened = old.final_at is not None and state is not GameState.FINAL
    return reopened and (snapshot.stamp <= old.stamp or state is GameState.UNKNOWN)


def _continued(snapshot: Snapshot, stored: Game | None) -> Game:
    """Return the feed's game, with what only the schedule knows or an unknown status code hides."""
    game = snapshot.game
    if game.state is GameState.UNKNOWN:
        state = GameState.LIVE if snapshot.plays else stored.state if stored else GameState.SCHEDULED
        game = structs.replace(game, state=state)
    if stored and stored.postponed_from:
        game = structs.replace(game, postponed_from=max(stored.postponed_from, game.postponed_from or date.min))
    return game


def _reading(snapshot: Snapshot, game: Game, old: Reading, now: float, followed: bool) -> Reading:
    stamp = snapshot.stamp or old.stamp
    if game.state is not GameState.FINAL:
        return Reading(stamp, plays=snapshot.plays)
    final_at = old.final_at or now
    last_play = snapshot.plays[-1].ended_at if snapshot.plays else None
    long_over = last_play is not None and now - last_play.timestamp() > _HOUR
    waited = long_over or now - final_at >= AGREEMENT_SECONDS or not followed
    return Reading(stamp, final_at, old.settled or waited or (snapshot.agrees and bool(snapshot.lines)), snapshot.plays)


def _next_reading(reading: Reading, now: float, followed: bool) -> float | None:
    if reading.final_at is None or not followed:
        return None
    if not reading.settled:
        return now + _AGREEMENT_POLL
    return next((reading.final_at + age for age in REREAD_AFTER if reading.final_at + age > now), None)


def _as_seen(lines: Sequence[GameLine], before: Sequence[GameLine], now: float) -> list[GameLine]:
    """Mark each line and turn with when the bot first knew it, which a spoiler delay counts from."""
    known = {(line.player_id, line.role): line for line in before}
    marked = []
    for line in lines:
        old = known.get((line.player_id, line.role))
        seen = {turn.index: turn.seen_at for turn in old.turns} if old else {}
        turns = tuple(structs.replace(turn, seen_at=seen.get(turn.index, now)) for turn in line.turns)
        same = old and old.line == line.line and all(turn.index in seen for turn in turns)
        marked.append(structs.replace(line, turns=turns, seen_at=old.seen_at if old and same else now))
    return marked


async def _within_totals(connection: AsyncConnection, game: Game, lines: Sequence[GameLine]) -> list[GameLine]:
    covered = await official.within_totals(connection, game.season, game.day)
    return [line for line in lines if (line.player_id, line.role) in covered]
