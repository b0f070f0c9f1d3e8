"""Fetching everything but the games themselves: all of it at first start, then daily what can have changed."""

import asyncio
import logging
from collections import Counter
from collections.abc import Awaitable, Callable, Collection, Iterator
from dataclasses import dataclass, field
from datetime import UTC, date, datetime, timedelta
from functools import partial

from sqlalchemy.ext.asyncio import AsyncConnection

from bot.clock import Clock, baseball_day
from bot.ingest import sync_lines
from bot.ingest.health import (
    CALENDAR,
    SCORES,
    STATCAST,
    TOTALS,
    FeedHealth,
    Source,
    forget_other_sources,
    mark_all_due,
    read_health,
    record_attempt,
)
from bot.ingest.online import online
from bot.ingest.schedule import record_schedule
from bot.ingest.sync_lines import LineFetcher
from bot.ingest.totals import Reconciler
from bot.ingest.watcher import Unwatched, Watcher
from bot.mlb.client import MlbClient
from bot.mlb.errors import FeedError, NotFound
from bot.mlb.published import PUBLISHER_NAMES
from bot.seasons.directory import Directory
from core.games import GameState
from core.people import Level, Player, RosterStatus
from core.published import Publisher
from storage import facts, reference
from storage.database import Database
from storage.notes import read_note, write_note

log = logging.getLogger(__name__)

Fetch = Callable[[], Awaitable[object]]

SCORING_CHANGES = timedelta(days=14)  # How long after its last day a season can still change.
_FIRST_STATCAST_YEAR = 2015
_STATCAST_SEASONS = 4  # The model's three, and one more while last season is still on show.
_FULL_SEASON = 162  # A tie-breaker is listed as one more.
_PITCHES = f"{STATCAST} pitches"
_FORMAT_NOTE, _FORMAT = "fetched_format", "2"  # Raise it when what was fetched once and for all gains a column.


@dataclass(frozen=True)
class _Step:
    name: str
    work: Fetch
    changes_until: date = date.max  # Once fetched after this day, it is never fetched again.

    def is_due(self, source: Source, today: date) -> bool:
        fetched_on = baseball_day(datetime.fromtimestamp(source.fetched_at, UTC))
        return source.is_due or (fetched_on != today and fetched_on <= self.changes_until)


@dataclass
class DailySync:
    """Fetches whatever is due."""

    clock: Clock
    db: Database
    mlb: MlbClient | None
    directory: Directory
    reconciler: Reconciler
    line_fetcher: LineFetcher
    completed: asyncio.Event = field(default_factory=asyncio.Event)  # Once nothing has been left due.

    async def sync(self, watcher: Watcher | None = None, *, catch_up: Fetch | None = None) -> bool:
        """Fetch whatever is due, and say whether all of it came. A part that fails is recorded, and stops no other.

        `catch_up` reads the games that ended unseen, after the schedule finds them and before the totals check them.
        """
        async with self.db.write() as connection:
            await _fetch_all_again_if_upgraded(connection)
            health = await read_health(connection)
        # What else is due depends on the calendar.
        calendar = _Step(CALENDAR, self._fetch_calendar)
        complete = not calendar.is_due(health.of(CALENDAR), self.clock.today()) or await self._attempt(calendar)
        await self.directory.refresh()
        async with self.db.read() as connection:
            held = await facts.publishers(connection, self.directory.season().year)
        steps = list(self._steps(health, held, watcher or Unwatched(), catch_up))
        due = [step for step in steps if step.is_due(health.of(step.name), self.clock.today())]
        fetched: list[bool] = []
        for step in due:
            log.info("Fetching data, %d of %d: %s.", len(fetched) + 1, len(due), step.name)
            fetched.append(await self._attempt(step))
        async with self.db.write() as connection:
            await forget_other_sources(connection, [CALENDAR, *(step.name for step in steps)])
            if any(fetched):
                await reference.rank_players(connection, self.clock.today().year)
                await reference.mark_changed(connection)
        await self.directory.refresh()
        if complete := complete and all(fetched):
            self.completed.set()
        return complete

    def _steps(
        self, health: FeedHealth, held: Collection[Publisher], watcher: Watcher, catch_up: Fetch | None
    ) -> Iterator[_Step]:
        """Yield the steps, the most needed first."""
        today, past = self.clock.today(), sync_lines.past_years(self.clock, self.directory)
        year, season = today.year, self.directory.season_of(today.year)

        def closes(year: int) -> date:
            return self.directory.season_of(year).last_day + SCORING_CHANGES

        yield _Step("teams", partial(self._fetch_teams, year))
        yield _Step(f"players {year}", partial(self._fetch_players, year))
        yield _Step(f"schedule {year}", partial(self._fetch_schedule, year, watcher))
        if year in past and year + 1 in self.directory.seasons:
            yield _Step(f"schedule {year + 1}", partial(self._fetch_schedule, year + 1, watcher))
        if health.of(f"{TOTALS} {year - 1}").fetched_at:  # A season that the bot left half kept.
            yield _Step(
                f"{TOTALS} {year - 1}",
                partial(self.reconciler.reconcile, self.directory.season_of(year - 1)),
                closes(year - 1),
            )
        if today > season.first_day:
            yield _Step(f"{TOTALS} {year}", partial(self._fetch_totals, year, catch_up), closes(year))
        for earlier in past:
            if earlier != year:
                yield _Step(f"players {earlier}", partial(self._fetch_players, earlier), closes(earlier))
            yield _Step(
                f"past seasons {earlier}", partial(self.line_fetcher.fetch_past_season, earlier), closes(earlier)
            )
        yield _Step("rosters", partial(self._fetch_rosters, year))
        coming = self.directory.season()
        for publisher in Publisher:
            fetch = partial(self.line_fetcher.fetch_published, publisher, coming.year)
            until = coming.first_day if publisher in held else coming.last_day
            yield _Step(f"{PUBLISHER_NAMES[publisher]} projections {coming.year}", fetch, until)
        yield _Step("careers", self.line_fetcher.fetch_recent_careers)
        if today > season.first_day:
            yield _Step(f"minor leagues {year}", partial(self.line_fetcher.fetch_minors, year), season.last_day)
        for earlier in past:
            if earlier >= max(_FIRST_STATCAST_YEAR, past[0] + 1 - _STATCAST_SEASONS):
                for name, board in (
                    (STATCAST, self.line_fetcher.fetch_contact),
                    (_PITCHES, self.line_fetcher.fetch_pitches),
                ):
                    yield _Step(f"{name} {earlier}", partial(board, earlier), closes(earlier))

    async def _attempt(self, step: _Step) -> bool:
        # A step that runs across the change of day must count for the day that it began on.
        began, problem = self.clock.now(), None
        try:
            await step.work()
        except FeedError as error:
            problem = error
        async with self.db.write() as connection:
            await record_attempt(connection, step.name, began, problem)
        return problem is None

    async def _fetch_calendar(self) -> None:
        year = self.clock.today().year
        found = [await online(self.mlb).season(year + offset) for offset in (-1, 0, 1)]
        async with self.db.write() as connection:
            await reference.save_seasons(connection, filter(None, found))
            await reference.mark_changed(connection)

    async def _fetch_teams(self, year: int) -> None:
        if not (teams := await online(self.mlb).teams(year)):
            raise FeedError(f"MLB sent no teams for {year}.")
        async with self.db.write() as connection:
            await reference.save_teams(connection, teams)

    async def _fetch_players(self, year: int) -> None:
        try:
            players = await online(self.mlb).players(year)
        except FeedError:
            # The list can fail before a season starts, when the rosters have the same people.
            if self.clock.today() >= self.directory.season_of(year).first_day:
                raise
            return
        async with self.db.write() as connection:
            await reference.save_players(connection, players)
            await reference.mark_changed(connection)
        if not self.directory.players:
            await self.directory.refresh()  # At first start, commands need not wait for the rest.

    async def _fetch_schedule(self, year: int, watcher: Watcher) -> None:
        games = await online(self.mlb).schedule(date(year, 1, 1), date(year, 12, 31))
        await record_schedule(self.clock, self.db, self.directory, games, watcher)
        counted = (game for game in games if game.counts and game.state is not GameState.CANCELLED)
        lengths = Counter(team_id for game in counted for team_id in game.team_ids)
        async with self.db.write() as connection:
            if lengths:
                await reference.save_season_length(connection, year, min(max(lengths.values()), _FULL_SEASON))
            await record_attempt(connection, SCORES, self.clock.now())

    async def _fetch_totals(self, year: int, catch_up: Fetch | None) -> None:
        if catch_up:
            await catch_up()
        await self.reconciler.reconcile(self.directory.season_of(year), catch_up)

    async def _fetch_rosters(self, year: int) -> None:
        await self.directory.refresh()
        clubs = [team.id for team in self.directory.teams.values() if team.level is Level.MAJORS]
        if not clubs:
            raise FeedError("The teams are not known yet.")
        rosters: list[list[Player]] = []
        for team_id in clubs:
            try:
                rosters.append(await online(self.mlb).roster(team_id, year))
            except NotFound:
                rosters.append([])
        # Whoever is listed twice belongs to the club that has not let him go.
        players = sorted((p for roster in rosters for p in roster), key=lambda p: p.status is not RosterStatus.INACTIVE)
        season = self.directory.season_of(year)
        in_season = season.first_day <= self.clock.today() <= season.last_day
        async with self.db.write() as connection:
            await reference.save_players(connection, players)
            await reference.clear_statuses(connection, [p.id for p in players if p.status is RosterStatus.UNKNOWN])
            if all(rosters):
                # In winter a free agent is on no roster, and will play.
                status = RosterStatus.INACTIVE if in_season else RosterStatus.UNKNOWN
                await reference.mark_unrostered(connection, {player.id for player in players}, status)


async def _fetch_all_again_if_upgraded(connection: AsyncConnection) -> None:
    if await read_note(connection, _FORMAT_NOTE) != _FORMAT:
        await mark_all_due(connection)
        await reference.forget_careers_fetched(connection)
        await write_note(connection, _FORMAT_NOTE, _FORMAT)
