"""Risers and fallers: how far official results have moved the house's projections."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from enum import StrEnum
from functools import partial
from itertools import islice, product
from typing import NamedTuple

from sqlalchemy.ext.asyncio import AsyncConnection

from bot.clock import Clock
from bot.delivery.outbox import Outbox
from bot.features.following.recaps.past_games import may_know_result
from bot.ingest.history import HistoryFetcher
from bot.seasons.directory import Directory
from bot.seasons.league import Digest, LeagueOutlooks, View, When, stats_of
from bot.seasons.teams import find_team
from bot.ui.caller import Caller, check_may_schedule
from core.errors import Refusal
from core.games import MAX_SPOILER_DELAY
from core.outcomes import Line, Role
from core.people import Level, Player, Season, Team
from core.stats import STATS, Stat
from storage import movers as stored
from storage import team_games
from storage.database import Database
from storage.facts import spoiler_delay
from storage.official import feed_of

SHOWN = 5  # Risers, and as many fallers.
MAX_SUBSCRIPTIONS = 20  # In one server.
_PATIENCE = 15.0  # Seconds.


class Period(StrEnum):
    DAY = "day"
    WEEK = "week"
    SEASON = "season"


class Mover(NamedTuple):
    """A change in true talent or, for a count, in the projected final total."""

    player: Player
    line: Line  # What he did meanwhile.
    before: float
    after: float


@dataclass(frozen=True)
class Movers:
    team: Team | None
    stat: Stat
    span: Period
    days: tuple[date, date] | None = None  # The first and last; None before any game.
    risers: Sequence[Mover] = ()  # Those whose news is best, which in FIP is a fall.
    fallers: Sequence[Mover] = ()
    games_from: date | None = None  # Set when all of the span is known only as totals.
    behind: bool = False  # The season has begun, and none of it has been fetched.


@dataclass
class Rankings:
    """Ranks movers, once for all servers."""

    clock: Clock
    db: Database
    outbox: Outbox
    directory: Directory
    league: LeagueOutlooks
    fetcher: HistoryFetcher

    async def movers(self, caller: Caller, team_text: str | None, span: Period, stat_key: str) -> Movers:
        team = find_team(self.directory, team_text) if team_text else None
        async with self.db.read() as connection:
            delay = await spoiler_delay(connection, caller.channel_ids)
        return await self.find_movers(team, span, STATS[stat_key], self.clock.today(), spoiler_free=bool(delay))

    async def find_movers(
        self, team: Team | None, span: Period, stat: Stat, through: date, *, spoiler_free: bool
    ) -> Movers:
        """Rank a team or the league."""
        season, role = self.directory.season(), stat.role
        roster = (
            [p for p in self.directory.players.values() if p.team_id == team.id and role in p.roles] if team else []
        )
        # A new bot has only totals. A team's game logs are worth fetching; the league's would be hundreds.
        await self.fetcher.ensure_history(*roster, patience=_PATIENCE)
        ids = [player.id for player in roster]
        async with self.db.read() as connection:
            if spoiler_free and through == self.clock.today() and not await self._may_know_of_today(connection, team):
                through -= timedelta(days=1)
            days = await _days(connection, season, team, span, through)
            if days and span is not Period.SEASON:
                covered = await stored.totals_through(connection, season.year, days[0], ids)
                days = (covered + timedelta(days=1), days[1]) if covered else days
            if days is None or days[0] > days[1]:
                begun = through > season.first_day + timedelta(days=1)
                behind = begun and not await stored.latest_game_day(connection, season.year, through, 0)
                return Movers(team, stat, span, games_from=days and days[0], behind=behind)
        everyone = await self.league.digests(
            role, _views(span, days), among=set(ids) if team else None, held_back=spoiler_free
        )
        return Movers(team, stat, span, days, *_extremes(stat, everyone))

    async def work_ahead(self) -> None:
        """Have the league's movers and leaders ready for whoever asks first, reading each season only once."""
        await self.league.check()
        season, today = self.directory.season(), self.clock.today()
        views: list[View] = [When.NOW]
        async with self.db.read() as connection:
            for span in Period:
                if days := await _days(connection, season, None, span, today):
                    views += _views(span, days)
        for role, held_back in product(Role, (False, True)):
            await self.league.digests(role, list(dict.fromkeys(views)), held_back=held_back)

    async def post_weekly(self, caller: Caller, team_text: str | None, stat_key: str) -> tuple[Team | None, Stat, date]:
        """Have the channel sent a week's movers each Monday."""
        check_may_schedule(caller)
        team, due = find_team(self.directory, team_text) if team_text else None, next_monday(self.clock.today())
        new = stored.Subscription(caller.channel_id, team.id if team else 0, stat_key, caller.scope_id, due)
        async with self.db.write() as connection:
            others = [old for old in await stored.subscriptions_of(connection, caller.scope_id) if old[:3] != new[:3]]
            if len(others) >= MAX_SUBSCRIPTIONS:
                raise Refusal(
                    f"A server can have {MAX_SUBSCRIPTIONS} weekly lists. End some with `/movers weekly:False`."
                )
            await stored.subscribe(connection, new)
            await self.outbox.resume(connection, caller.channel_id)
        return team, STATS[stat_key], due

    async def stop_weekly(self, caller: Caller) -> int:
        check_may_schedule(caller)
        async with self.db.write() as connection:
            if stopped := await stored.unsubscribe(connection, caller.channel_id):
                return stopped
        raise Refusal("This channel gets no weekly movers. Start them with `/movers weekly:True`.")

    async def _may_know_of_today(self, connection: AsyncConnection, team: Team | None) -> bool:
        """Say whether a game has ended today, by the longest spoiler delay. A list's dates would give that away."""
        majors = [club.id for club in self.directory.teams.values() if club.level is Level.MAJORS]
        now, today = self.clock.now().timestamp(), self.clock.today()
        for game_id in await team_games.latest(connection, [team.id] if team else majors, (), today.year, today):
            if may_know_result(await feed_of(connection, game_id), now, MAX_SPOILER_DELAY):
                return True
        return False


def next_monday(today: date) -> date:
    return today + timedelta(days=7 - today.weekday())


async def _days(
    connection: AsyncConnection, season: Season, team: Team | None, span: Period, through: date
) -> tuple[date, date] | None:
    """Return the first and last day of the span, or None before any game."""
    latest = partial(stored.latest_game_day, connection, season.year, through, team.id if team else 0)
    # A total is dated the day before it was fetched, which may have been an off day.
    last = await latest(or_total=span is Period.SEASON) or await latest()
    if last is None:
        return None
    first = min(season.first_day, last)
    if span is not Period.SEASON:
        week = min(through, max(last, season.last_day)) - timedelta(days=6)
        first = last if span is Period.DAY else min(max(first, week), last)
    return first, last


def _views(span: Period, days: tuple[date, date]) -> tuple[View, View]:
    return When.OPENING_DAY if span is Period.SEASON else days[0], days[1] + timedelta(days=1)


def _extremes(stat: Stat, everyone: Sequence[tuple[Player, Sequence[Digest]]]) -> tuple[list[Mover], list[Mover]]:
    column = stats_of(stat.role).index(stat)
    moved = (
        Mover(player, new.banked.minus(old.banked), float(old.expected[column]), float(new.expected[column]))
        for player, (old, new) in everyone
        if new.banked.pa > old.banked.pa
    )

    def gain(mover: Mover) -> float:
        return mover.before - mover.after if stat.lower_is_better else mover.after - mover.before

    def earned(mover: Mover) -> bool:
        """The house also learns from how a player is used, but nobody calls a man a riser for being shelled."""
        did = stat.of(mover.line)
        return stat.is_count or (did is not None and (did > mover.before) == (mover.after > mover.before))

    ranked = sorted(moved, key=gain)
    rose, fell = (m for m in reversed(ranked) if gain(m) > 0), (m for m in ranked if gain(m) < 0)
    return list(islice(filter(earned, rose), SHOWN)), list(islice(filter(earned, fell), SHOWN))
