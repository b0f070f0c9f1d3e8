"""Recording a game's feed. The same feeds give the same record, however often and in whatever order they come."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import UTC, date, datetime
from typing import NamedTuple
from weakref import WeakValueDictionary

from msgspec import structs
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.clock import DAY, HOUR, Clock
from bot.ingest.totals import Reconciler, checksum, overruled
from bot.ingest.watcher import GameChange, Watcher
from bot.seasons.directory import Directory
from core.game_lines import GameLine
from core.games import CALLED_OFF, Game, GameState
from core.outcomes import EMPTY
from core.people import RosterStatus
from core.snapshot import Snapshot
from storage import official, reference
from storage.database import Database
from storage.official import StoredFeed, StoredGame

AGREEMENT_SECONDS = 600  # How long a final's plays get to agree with its box score.
_AGREEMENT_POLL = 30
_CLOCKS_DIFFER = 600  # By at most this, the host's and MLB's.
# A followed game is read again this long after it ended, for scoring changes to its posts.
FETCH_AGAIN_AFTER = (900, 3 * HOUR, DAY, 3 * DAY, 7 * DAY, 14 * DAY)


class _Difference(NamedTuple):
    """What a feed has that is not yet stored."""

    game: StoredGame | None
    feed: StoredFeed | None = None
    change: GameChange | None = None
    saved: Sequence[GameLine] = ()
    deleted: Sequence[GameLine] = ()
    is_news: bool = False  # Otherwise it only adds detail to a game that was over.


@dataclass
class GameRecorder:
    """Stores what is new in a feed."""

    clock: Clock
    db: Database
    directory: Directory
    reconciler: Reconciler
    _locks: WeakValueDictionary[int, asyncio.Lock] = field(default_factory=WeakValueDictionary)  # By game.

    async def record_snapshot(
        self, snapshot: Snapshot, watcher: Watcher, *, followed: bool = True
    ) -> GameChange | None:
        """Store what is new in a feed, with the watcher's posts about it, and return it; None if nothing is.

        Raises `FeedError` if the game lies within totals that could not be replaced by game logs.
        """
        # A push and a poll often bring the same play, whose posts would be composed twice.
        async with self._locks.setdefault(snapshot.game.id, asyncio.Lock()):
            return await self._record(snapshot, watcher, followed)

    async def _record(self, snapshot: Snapshot, watcher: Watcher, followed: bool) -> GameChange | None:
        game, now = snapshot.game, self.clock.now().timestamp()
        if game.day < self.clock.today() and game.counts:  # Totals never reach today.
            async with self.db.read() as connection:
                covered = await _within_totals(connection, game, snapshot.lines)
            await self.reconciler.adopt_game_logs({line.player_id for line in covered}, game.season)
        if followed:
            async with self.db.read() as connection:
                expected = await _compare(connection, snapshot, now, followed)
            if expected.change and expected.is_news:
                await watcher.prepare(expected.change)
        async with self.db.write() as connection:
            game_row, feed, change, saved, deleted, is_news = await _compare(connection, snapshot, now, followed)
            if game_row:
                await official.save_games(connection, [game_row])
            if feed:
                await official.save_feed(connection, game.id, feed)
            await official.delete_lines(connection, deleted)
            if saved:
                await official.save_lines(connection, saved)
            if change:
                await self._meet_players(connection, snapshot, change.lines_before)
                if is_news:
                    await watcher.game_changed(connection, change)
            return change

    async def close_without_feed(self, listed: Game, watcher: Watcher, *, followed: bool) -> None:
        """End a game that the schedule calls final and its feed does not, with its lines from the game logs."""
        async with self.db.read() as connection:
            feed = await official.feed_of(connection, listed.id)
            known = {(line.player_id, line.role): line for line in await official.lines_of_game(connection, listed.id)}
        members = (player.id for player in self.directory.players.values() if player.team_id in listed.team_ids)
        lines = {key: structs.replace(line, final=True) for key, line in known.items()}
        for logged in await self.reconciler.logged_lines(listed, {*members, *(player_id for player_id, _ in known)}):
            lines[logged.player_id, logged.role] = overruled(known.get((logged.player_id, logged.role)), logged)
        snapshot = Snapshot(listed, "", 0, feed.plays, tuple(lines.values()), (), agrees=True)
        await self.record_snapshot(snapshot, watcher, followed=followed)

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
    old = await official.feed_of(connection, game.id) if stored and stored.is_read else StoredFeed()
    if stored and _is_stale(snapshot, old):
        due_at = _next_fetch(old, now, followed)
        return _Difference(stored._replace(due_at=due_at) if due_at != stored.due_at else None)
    if snapshot.is_in_doubt(now) and not (old.plays and old.plays[-1].key >= snapshot.plays[-1].key):
        snapshot = snapshot.without_last_play()
    game = _continued(snapshot, stored.game if stored else None)
    before = await official.lines_of_game(connection, game.id, withdrawn=True)
    lines = _marked(snapshot.lines, before, now)
    if game.counts and (covered := await _within_totals(connection, game, lines)):
        lines = [line for line in lines if line not in covered]
    new = _feed(snapshot, game, old, now, followed)
    change = GameChange(
        *(stored.game if stored else None, game, old.plays, new.plays, _standing(before), _standing(lines)),
        players=snapshot.players,
        was_settled=old.settled,
        settled=new.settled,
    )
    saved, kept = [line for line in lines if line not in before], {_key(line) for line in lines}
    deleted = [line for line in before if _key(line) not in kept]
    changed = bool(saved or deleted) or (game, new.plays, new.settled) != (change.before, old.plays, old.settled)
    if new.plays and (changed or old.changed_at is None):
        new = structs.replace(new, changed_at=now)
    if _are_one_version(old, new.stamp, game.state):
        replaced = {checksum(before)} - {checksum(lines)} if old.plays else set()
        new = structs.replace(new, outdated=(*old.outdated, *replaced))
    after = StoredGame(game, _next_fetch(new, now, followed), True)
    is_news = not (stored and stored.lacks_detail and old.settled and old.plays)
    return _Difference(
        after if after != stored else None,
        new if new != old else None,
        change if changed else None,
        saved,
        deleted,
        is_news,
    )


def _key(line: GameLine) -> tuple[object, ...]:
    return (line.player_id, line.role, line.season)


def _standing(lines: Sequence[GameLine]) -> tuple[GameLine, ...]:
    return tuple(line for line in lines if not line.is_withdrawn)


def _is_stale(snapshot: Snapshot, old: StoredFeed) -> bool:
    state = snapshot.game.state
    if len(old.plays) > 1 and not snapshot.plays and state not in CALLED_OFF:
        return True  # A review takes back one play at most.
    if _are_one_version(old, snapshot.stamp, state) and checksum(snapshot.lines) in old.outdated:
        return True
    if (old.final_at is not None) == (state is GameState.FINAL):
        return "" < snapshot.stamp < old.stamp
    if old.final_at is None:
        return False  # A final feed can be stamped earlier than the last live one.
    return state is GameState.UNKNOWN or snapshot.stamp <= max(old.stamp, _stamp_at(old.final_at))


def _are_one_version(old: StoredFeed, stamp: str, state: GameState) -> bool:
    """Say whether stamps cannot order two feeds: a scoring change keeps its stamp, as does a copy from before it."""
    if old.final_at is not None:
        return state is GameState.FINAL
    return state is not GameState.FINAL and "" < stamp == old.stamp


def _stamp_at(moment: float) -> str:
    return f"{datetime.fromtimestamp(moment, UTC):%Y%m%d_%H%M%S}"


def _continued(snapshot: Snapshot, stored: Game | None) -> Game:
    """Return the feed's game, with what only the schedule knows or an unknown status code hides."""
    game = snapshot.game
    if game.state is GameState.UNKNOWN:
        state = GameState.LIVE if snapshot.plays else stored.state if stored else GameState.SCHEDULED
        game = structs.replace(game, state=state)
    if stored and stored.resumed_on:
        game = structs.replace(game, resumed_on=max(stored.resumed_on, game.resumed_on or date.min))
    if stored and stored.postponed_from:
        game = structs.replace(game, postponed_from=max(stored.postponed_from, game.postponed_from or date.min))
    return game


def _feed(snapshot: Snapshot, game: Game, old: StoredFeed, now: float, followed: bool) -> StoredFeed:
    # A stamp from the future would make every later feed look stale.
    latest = _stamp_at(now + _CLOCKS_DIFFER)
    stamp = next((stamp for stamp in (snapshot.stamp, old.stamp) if "" < stamp <= latest), "")
    if game.state is not GameState.FINAL:
        return StoredFeed(stamp, plays=snapshot.plays, changed_at=old.changed_at)
    final_at = old.final_at or now
    last_play = snapshot.plays[-1].ended_at if snapshot.plays else None
    long_over = last_play is not None and now - last_play.timestamp() > HOUR
    waited = long_over or now - final_at >= AGREEMENT_SECONDS or not followed
    settled = old.settled or waited or (snapshot.agrees and bool(snapshot.lines))
    stamp = stamp if snapshot.stamp else ""  # Without a feed, any final one is welcome.
    return StoredFeed(stamp, final_at, settled, snapshot.plays, old.changed_at)


def _next_fetch(feed: StoredFeed, now: float, followed: bool) -> float | None:
    if feed.final_at is None or not followed:
        return None
    if not feed.settled:
        return now + _AGREEMENT_POLL
    return next((feed.final_at + age for age in FETCH_AGAIN_AFTER if feed.final_at + age > now), None)


def _marked(lines: Sequence[GameLine], before: Sequence[GameLine], now: float) -> list[GameLine]:
    """Mark lines with when the bot knew what. One that was overturned whole stays, empty, while a delay may show it."""
    known = {_key(line): line for line in before}
    marked = [line.replacing(known.pop(_key(line), None), now) for line in lines]
    emptied = (structs.replace(old, line=EMPTY, credits=()).replacing(old, now) for old in known.values())
    return marked + [line for line in emptied if line.withdrawn]


async def _within_totals(connection: AsyncConnection, game: Game, lines: Sequence[GameLine]) -> list[GameLine]:
    covered = await official.within_totals(connection, game.season, game.day)
    return [line for line in lines if (line.player_id, line.role) in covered]
