"""Fetching everything but the games themselves: all of it at first start, then daily what can have changed."""

import logging
from collections import Counter
from collections.abc import Awaitable, Callable, Iterator
from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta
from functools import partial

from bot.app import App
from bot.clock import baseball_day
from bot.live.watcher import Unwatched, Watcher
from bot.mlb.errors import FeedError, NotFound
from bot.services.official import sync_lines
from bot.services.official.health import (
    SCORES,
    STATCAST,
    TOTALS,
    FeedHealth,
    Source,
    forget_other_sources,
    read_health,
    record_attempt,
)
from bot.services.official.online import mlb
from bot.services.official.schedule import record_schedule
from bot.services.official.totals import reconcile
from core.games import GameState
from core.people import Level, Player, RosterStatus
from storage import reference

log = logging.getLogger(__name__)

Work = Callable[[], Awaitable[object]]

SCORING_CHANGES = timedelta(days=14)  # How long after its last day a season can still change.
_FIRST_STATCAST_YEAR = 2015
_STATCAST_SEASONS = 4  # The model's three, and one more while last season is still on show.
_FULL_SEASON = 162  # A tie-breaker is listed as one more.
_CALENDAR = "calendar"


@dataclass(frozen=True)
class _Step:
    name: str
    work: Work
    changes_until: date = date.max  # Once fetched after this day, it is never fetched again.

    def is_due(self, source: Source, today: date) -> bool:
        fetched_on = baseball_day(datetime.fromtimestamp(source.fetched_at, UTC))
        return fetched_on != today and fetched_on <= self.changes_until


async def sync(app: App, watcher: Watcher | None = None, *, catch_up: Work | None = None) -> bool:
    """Fetch whatever is due, and say whether all of it came. A part that fails is recorded, and stops no other.

    `catch_up` reads the games that ended unseen, between the schedule that finds them and the totals that check them.
    """
    async with app.db.read() as connection:
        health = await read_health(connection)
    # What else is due depends on the calendar.
    calendar = _Step(_CALENDAR, partial(_fetch_calendar, app))
    complete = not calendar.is_due(health.of(_CALENDAR), app.today()) or await _attempt(app, calendar)
    await app.refresh_directory()
    steps = list(_steps(app, health, watcher or Unwatched(), catch_up))
    due = [step for step in steps if step.is_due(health.of(step.name), app.today())]
    fetched: list[bool] = []
    for step in due:
        log.info("Fetching data, %d of %d: %s.", len(fetched) + 1, len(due), step.name)
        fetched.append(await _attempt(app, step))
    async with app.db.write() as connection:
        await forget_other_sources(connection, [_CALENDAR, *(step.name for step in steps)])
        if any(fetched):
            await reference.rank_players(connection, app.today().year)
            await reference.mark_changed(connection)
    await app.refresh_directory()
    return complete and all(fetched)


def _steps(app: App, health: FeedHealth, watcher: Watcher, catch_up: Work | None) -> Iterator[_Step]:
    """Yield the steps, the most needed first."""
    today, past = app.today(), sync_lines.past_years(app)
    year, season = today.year, app.directory.season_of(today.year)

    def closes(year: int) -> date:
        return app.directory.season_of(year).last_day + SCORING_CHANGES

    yield _Step("teams", partial(_fetch_teams, app, year))
    yield _Step(f"players {year}", partial(_fetch_players, app, year))
    yield _Step(f"schedule {year}", partial(_fetch_schedule, app, year, watcher))
    if year in past and year + 1 in app.directory.seasons:
        yield _Step(f"schedule {year + 1}", partial(_fetch_schedule, app, year + 1, watcher))
    if health.of(f"{TOTALS} {year - 1}").fetched_at:  # A season that the bot left half kept.
        yield _Step(
            f"{TOTALS} {year - 1}", partial(reconcile, app, app.directory.season_of(year - 1)), closes(year - 1)
        )
    if today > season.first_day:
        yield _Step(f"{TOTALS} {year}", partial(_fetch_totals, app, year, catch_up), closes(year))
    for earlier in past:
        if earlier != year:
            yield _Step(f"players {earlier}", partial(_fetch_players, app, earlier), closes(earlier))
        yield _Step(f"past seasons {earlier}", partial(sync_lines.fetch_past_season, app, earlier), closes(earlier))
    yield _Step("rosters", partial(_fetch_rosters, app, year))
    yield _Step("careers", partial(sync_lines.fetch_recent_careers, app))
    if today > season.first_day:
        yield _Step(f"minor leagues {year}", partial(sync_lines.fetch_minors, app, year), season.last_day)
    for earlier in past:
        if earlier >= max(_FIRST_STATCAST_YEAR, past[0] + 1 - _STATCAST_SEASONS):
            yield _Step(f"{STATCAST} {earlier}", partial(sync_lines.fetch_statcast, app, earlier), closes(earlier))


async def _attempt(app: App, step: _Step) -> bool:
    # A step that runs across the change of day must count for the day that it began on.
    began, problem = app.clock.now(), None
    try:
        await step.work()
    except FeedError as error:
        problem = error
    async with app.db.write() as connection:
        await record_attempt(connection, step.name, began, problem)
    return problem is None


async def _fetch_calendar(app: App) -> None:
    year = app.today().year
    found = [await mlb(app).season(year + offset) for offset in (-1, 0, 1)]
    async with app.db.write() as connection:
        await reference.save_seasons(connection, filter(None, found))
        await reference.mark_changed(connection)


async def _fetch_teams(app: App, year: int) -> None:
    if not (teams := await mlb(app).teams(year)):
        raise FeedError(f"MLB sent no teams for {year}.")
    async with app.db.write() as connection:
        await reference.save_teams(connection, teams)


async def _fetch_players(app: App, year: int) -> None:
    try:
        players = await mlb(app).players(year)
    except FeedError:
        # The list can fail before a season starts, when the rosters have the same people.
        if app.today() >= app.directory.season_of(year).first_day:
            raise
        return
    async with app.db.write() as connection:
        await reference.save_players(connection, players)
        await reference.mark_changed(connection)
    if not app.directory.players:
        await app.refresh_directory()  # At first start, commands need not wait for the rest.


async def _fetch_schedule(app: App, year: int, watcher: Watcher) -> None:
    games = await mlb(app).schedule(date(year, 1, 1), date(year, 12, 31))
    await record_schedule(app, games, watcher)
    counted = (game for game in games if game.counts and game.state is not GameState.CANCELLED)
    lengths = Counter(team_id for game in counted for team_id in game.team_ids)
    async with app.db.write() as connection:
        if lengths:
            await reference.save_season_length(connection, year, min(max(lengths.values()), _FULL_SEASON))
        await record_attempt(connection, SCORES, app.clock.now())


async def _fetch_totals(app: App, year: int, catch_up: Work | None) -> None:
    if catch_up:
        await catch_up()
    await reconcile(app, app.directory.season_of(year))


async def _fetch_rosters(app: App, year: int) -> None:
    await app.refresh_directory()
    clubs = [team.id for team in app.directory.teams.values() if team.level is Level.MAJORS]
    if not clubs:
        raise FeedError("The teams are not known yet.")
    rosters: list[list[Player]] = []
    for team_id in clubs:
        try:
            rosters.append(await mlb(app).roster(team_id, year))
        except NotFound:
            rosters.append([])
    # Whoever is listed twice belongs to the club that has not let him go.
    players = sorted((p for roster in rosters for p in roster), key=lambda p: p.status is not RosterStatus.INACTIVE)
    season = app.directory.season_of(year)
    in_season = season.first_day <= app.today() <= season.last_day
    async with app.db.write() as connection:
        await reference.save_players(connection, players)
        if all(rosters):
            # In winter a free agent is on no roster, and will play.
            status = RosterStatus.INACTIVE if in_season else RosterStatus.UNKNOWN
            await reference.mark_unrostered(connection, {player.id for player in players}, status)
