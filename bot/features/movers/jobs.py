"""Posting each week's movers on Monday morning."""

from dataclasses import dataclass
from datetime import timedelta

from bot.clock import Clock, baseball_day
from bot.delivery.outbox import Outbox, Post
from bot.features.chases.chases import teams_with_missing_games
from bot.features.movers.cards import movers_card
from bot.features.movers.movers import Period, Rankings, next_monday
from bot.seasons.directory import Directory
from core.stats import STATS
from storage import movers as stored
from storage.database import Database
from storage.tables.outbox import Kind

_AFTER_THE_DAY_STARTS = timedelta(hours=4)  # 9 a.m. Eastern, by when Sunday's games have been read.


@dataclass
class WeeklyMovers:
    """Posts the lists that are due."""

    clock: Clock
    db: Database
    outbox: Outbox
    directory: Directory
    rankings: Rankings

    async def post_weekly_movers(self) -> None:
        today = baseball_day(self.clock.now() - _AFTER_THE_DAY_STARTS)
        sunday = next_monday(today) - timedelta(days=8)
        async with self.db.read() as connection:
            due = await stored.lists_due(connection, today)
            behind = await teams_with_missing_games(self.clock, connection) if due else set()
        for team_id, stat in due:
            if team_id in behind or (behind and not team_id):
                continue
            team = self.directory.teams.get(team_id)
            movers = await self.rankings.find_movers(team, Period.WEEK, STATS[stat], sunday, spoiler_free=True)
            played = movers.days and sunday - movers.days[1] < timedelta(days=7) and (movers.risers or movers.fallers)
            card, key = movers_card(movers), f"movers:{team_id}:{stat}:{sunday}"
            async with self.db.write() as connection:
                waiting = await stored.take_due(connection, team_id, stat, today, next_monday(today))
                posts = (
                    Post(key, each.channel_id, each.scope_id, card, card.title, key, Kind.NOTICE) for each in waiting
                )
                await self.outbox.enqueue(connection, posts if played else ())
