"""Deciding what to ask MLB for, and when.

Followed games are pushed and polled while they last. The schedule says when any other has ended, to be read once.
Everything that must survive a restart is in the database, so starting is the same as catching up.
"""

import asyncio
from collections import defaultdict
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta
from functools import partial
from math import inf

from msgspec import structs

from bot.clock import Clock, baseball_day
from bot.ingest.games import GameRecorder
from bot.ingest.health import GAMES, SCORES, read_health, record_attempt
from bot.ingest.history import HistoryFetcher
from bot.ingest.online import online
from bot.ingest.pushes import Pushes
from bot.ingest.schedule import CATCH_UP, followed_teams, is_followed, record_schedule
from bot.ingest.sync import DailySync
from bot.ingest.watcher import Following, GameChange, Watcher
from bot.mlb.client import MlbClient
from bot.mlb.errors import FeedError
from bot.seasons.directory import Directory
from bot.tasks import Retry, Tasks
from core.games import Game, GameState
from core.people import Level
from core.snapshot import Snapshot
from storage import official
from storage.database import Database

# All in seconds.
LOOK_AROUND = 10.0  # For new follows, and work that has come due.
SCORES_BEFORE_FIRST_PITCH = 30.0
SCORES_DURING_GAMES = 120.0
SCORES_ON_GAME_DAYS = 900.0
SCORES_OTHERWISE = 3600.0
CLUBS_OF_PLAYERS = 3600.0
DELAYED_GAME = 60.0
FEED_OVERRULED_AFTER = 600.0  # From when the schedule calls a game final.
PHASE = 0.125
_QUIET_MEANS_DELAYED = 1200.0
_QUIET_MEANS_ABANDONED = 12 * 3600.0
_HEALTH_WRITES = 240.0

_URGENTLY = Retry(longest=120.0)
_PHASES = 16
_DAY = timedelta(days=1)


@dataclass
class Tracker:
    clock: Clock
    db: Database
    mlb: MlbClient | None
    directory: Directory
    fetcher: HistoryFetcher
    recorder: GameRecorder
    daily_sync: DailySync
    watcher: Watcher

    def __post_init__(self) -> None:
        self._tasks = Tasks(self.clock, unlogged=(FeedError,))
        self._team_ids: frozenset[int] = frozenset()
        self._looked_up: frozenset[int] = frozenset()
        self._synced_on = date.min
        self._latest: dict[int, tuple[Snapshot | None, float]] = {}  # Each live game's last change, and when it came.
        self._failing: dict[int, FeedError] = {}
        self._reported: dict[str, tuple[str, float]] = {}
        self._live: dict[int, Game] = {}
        self._waiting_since: dict[int, float] = {}  # The games that the schedule calls final and their feeds do not.
        self._oldest_live = date.max
        self._one_backlog = asyncio.Lock()

    async def run(self) -> None:
        """Track games until cancelled."""
        url = self.mlb and self.mlb.push_url
        pushes = Pushes(self.clock, self._tasks, url, self._read_pushed) if url else None
        try:
            while True:
                await self._start_due()
                if pushes:
                    await pushes.keep(self._live)
                await self._tasks.wait(LOOK_AROUND)
        finally:
            await self._tasks.cancel()

    async def step(self) -> None:
        """Do all that is due at this moment of the clock, and return."""
        try:
            await self._start_due()
            while self._tasks.busy:
                await self._tasks.wait(LOOK_AROUND)
                await self._start_due()
        finally:
            await self._tasks.cancel()

    async def _start_due(self) -> None:
        tasks, today = self._tasks, self.clock.today()
        following, games, due = await self._look_around()
        self._live = live = {game.id: game for game in games if self._is_live(game)}
        self._latest = {id_: latest for id_, latest in self._latest.items() if id_ in live}
        # An older game that cannot be read has been made good from game logs.
        missed = live.keys() | {game.id for game in due.values() if game.day >= today - _DAY}
        self._failing = {id_: error for id_, error in self._failing.items() if id_ in missed}
        for game in live.values():
            # The end of a game that has gone quiet need not wait for its slow poll.
            poll = partial(self._read_live, game, game.id in due)
            tasks.start(game.id, poll, LOOK_AROUND if game.id in due else inf, retry=_URGENTLY)
        if any(tasks.is_ready(id_) for id_ in due.keys() - live):
            tasks.start("finished games", self._read_backlog)
        tasks.start(SCORES, self._read_scores, self._scores_interval(games, Level.MAJORS), retry=_URGENTLY)
        for level, team_ids in self._followed_minors().items():
            work = partial(self._read_schedule, level, team_ids)
            tasks.start((level.name, *sorted(team_ids)), work, self._scores_interval(games, level))
        if player_ids := frozenset(id_ for id_ in following.player_ids if id_ > 0):
            tasks.start("followed players", partial(self._find_clubs, player_ids))
            if new := player_ids - self._looked_up:
                tasks.start("newly followed players", partial(self._find_clubs, new), 0)
        tasks.start("the daily data", self._sync, 0 if self._synced_on != today else inf)
        tasks.start("the health of games", self._report_games, 0 if self._is_news(GAMES, self._game_error()) else inf)

    async def _look_around(self) -> tuple[Following, list[Game], dict[int, Game]]:
        """Return what is followed, the games that may soon need reading, and those that are due."""
        today, now = self.clock.today(), self._now()
        async with self.db.read() as connection:
            following = await self.watcher.following(connection)
            stored = await official.open_games(connection, today - _DAY, today, now)
        self._team_ids = followed_teams(self.directory, following)
        self._oldest_live = min((game.day for game, *_ in stored if game.state is GameState.LIVE), default=today)
        due = {game.id: game for game, due_at, *_ in stored if due_at is not None and due_at <= now}
        return following, [game for game, *_ in stored], due

    def _is_live(self, game: Game) -> bool:
        return game.state is GameState.LIVE and is_followed(game, self._team_ids)

    def _scores_interval(self, games: Sequence[Game], level: Level) -> float:
        """Return how often the schedule is worth reading, as things stand."""
        interval = SCORES_OTHERWISE
        for game in games:
            if game.level is not level or game.state is GameState.FINAL:
                continue
            followed = is_followed(game, self._team_ids)
            late = self._now() - game.starts_at.timestamp()
            if -SCORES_BEFORE_FIRST_PITCH <= late < _QUIET_MEANS_ABANDONED:
                awaited = followed and game.state is not GameState.LIVE
                interval = min(interval, SCORES_BEFORE_FIRST_PITCH if awaited else SCORES_DURING_GAMES)
            elif followed and game.state is GameState.SCHEDULED:
                # A start time that is still to be decided is a filler, and can be a day off.
                interval = min(interval, SCORES_ON_GAME_DAYS)
        return interval

    def _followed_minors(self) -> dict[Level, set[int]]:
        minors: dict[Level, set[int]] = defaultdict(set)
        for team_id in self._team_ids:
            if (team := self.directory.teams.get(team_id)) and team.level is not Level.MAJORS:
                minors[team.level].add(team_id)
        return minors

    async def _read_live(self, game: Game, is_due: bool) -> float:
        # Games that start together are polled a moment apart, so that a play does not queue behind the other feeds.
        early = 0 if game.id in self._latest else len(self._latest) % _PHASES * PHASE
        snapshot = await self._fetch(game)
        since = await self._record_live(snapshot, is_due)
        if self._now() - since > _QUIET_MEANS_ABANDONED:
            return SCORES_OTHERWISE
        return DELAYED_GAME if self._now() - since > _QUIET_MEANS_DELAYED else snapshot.wait - early

    async def _read_pushed(self, game_id: int, stamp: str) -> None:
        await self._record_live(await online(self.mlb).game(game_id, live=True, at=stamp), is_due=False)

    async def _record_live(self, snapshot: Snapshot, is_due: bool) -> float:
        """Return when the game last changed. Most feeds bring only another pitch, and never reach the database."""
        game, news = snapshot.game, structs.replace(snapshot, stamp="")
        known, since = self._latest.setdefault(game.id, (None, self._now()))
        if is_due or news != known:
            held = snapshot.is_in_doubt(self._now())
            if await self._record(snapshot):
                since = self._now()
                self._latest[game.id] = (news if game.state is GameState.LIVE and not held else None, since)
                await self.directory.refresh()
        return since

    async def _read_backlog(self) -> float:
        """Read the games that are due, one at a time and in order, so that recaps come in order too."""
        async with self._one_backlog:
            _, _, due = await self._look_around()
            for game in due.values():
                if not self._is_live(game):
                    await self._tasks.finish(game.id, partial(self._read, game))
        await self.directory.refresh()
        return 0

    async def _read(self, game: Game) -> float:
        snapshot = await self._fetch(game)
        await self._record(snapshot)
        return snapshot.wait

    async def _fetch(self, game: Game) -> Snapshot:
        followed = is_followed(game, self._team_ids)
        try:
            snapshot = await online(self.mlb).game(game.id, descriptions=followed, live=followed)
        except FeedError as error:
            self._failing[game.id] = error
            raise
        self._failing.pop(game.id, None)
        return snapshot

    async def _record(self, snapshot: Snapshot) -> GameChange | None:
        followed = is_followed(snapshot.game, self._team_ids)
        return await self.recorder.record_snapshot(snapshot, self.watcher, followed=followed)

    async def _read_scores(self) -> float:
        try:
            await self._read_schedule(Level.MAJORS, ())
        except FeedError as error:
            await self._report(SCORES, error)
            raise
        if SCORES in self._reported and self._is_news(SCORES, None):  # An outage has ended.
            self._tasks.retry_now()
        await self._report(SCORES, None)
        return SCORES_OTHERWISE

    async def _read_schedule(self, level: Level, team_ids: Collection[int]) -> float:
        # Yesterday's games can outlast the day, and today's are stored before they start.
        # After an outage the older games must be found with the newest, whose recap would otherwise leave them out.
        today = self.clock.today()
        async with self.db.read() as connection:
            heard_at = (await read_health(connection)).of(SCORES).fetched_at or self._now()
        since = min(max(baseball_day(datetime.fromtimestamp(heard_at, UTC)), today - CATCH_UP), today)
        games = await online(self.mlb).scores(
            min(since - _DAY, max(self._oldest_live, today - CATCH_UP)), today, level, team_ids
        )
        await self._close_overdue(
            games, await record_schedule(self.clock, self.db, self.directory, games, self.watcher)
        )
        return SCORES_OTHERWISE

    async def _close_overdue(self, listed: Sequence[Game], waiting: Sequence[Game]) -> None:
        """End the games whose feeds have failed, or stood still, for long after the schedule called them final."""
        since = {game.id: self._waiting_since.pop(game.id, self._now()) for game in listed}
        self._waiting_since |= {game.id: since[game.id] for game in waiting}
        for game in waiting:
            if self._now() - since[game.id] >= FEED_OVERRULED_AFTER and self._tasks.has_run(game.id, since[game.id]):
                with suppress(FeedError):  # The next scores bring it up again.
                    await self.recorder.close_without_feed(
                        game, self.watcher, followed=is_followed(game, self._team_ids)
                    )

    async def _find_clubs(self, player_ids: frozenset[int]) -> float:
        self._looked_up |= player_ids  # Even on failure: the regular round tries again.
        await self.fetcher.look_up_players(player_ids)
        return CLUBS_OF_PLAYERS

    async def _sync(self) -> float:
        self._synced_on = self.clock.today()
        if not await self.daily_sync.sync(self.watcher, catch_up=self._read_backlog):
            raise FeedError("Some of the daily data did not come.")
        return _DAY.total_seconds()

    def _game_error(self) -> FeedError | None:
        return next(iter(self._failing.values()), None)

    async def _report_games(self) -> float:
        await self._report(GAMES, self._game_error())
        return _DAY.total_seconds()

    def _is_news(self, source: str, error: FeedError | None) -> bool:
        return source not in self._reported or self._reported[source][0] != str(error)

    async def _report(self, source: str, error: FeedError | None) -> None:
        if self._is_news(source, error) or not 0 <= self._now() - self._reported[source][1] < _HEALTH_WRITES:
            async with self.db.write() as connection:
                await record_attempt(connection, source, self.clock.now(), error)
            self._reported[source] = (str(error), self._now())

    def _now(self) -> float:
        return self.clock.now().timestamp()
