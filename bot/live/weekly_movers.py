"""Posting each week's movers on Monday morning."""

from datetime import timedelta

from bot.app import App
from bot.cards.movers import movers_card
from bot.clock import baseball_day
from bot.live.jobs import HOUR, Job
from bot.live.outbox import Post
from bot.services.chases import teams_with_missing_games
from bot.services.movers import Span, find_movers, next_monday
from core.stats import STATS
from storage import movers as stored
from storage.tables.outbox import Kind

_AFTER_THE_DAY_STARTS = timedelta(hours=4)  # 9 a.m. Eastern, by when Sunday's games have been read.


async def post_weekly_movers(app: App) -> None:
    today = baseball_day(app.clock.now() - _AFTER_THE_DAY_STARTS)
    sunday = next_monday(today) - timedelta(days=8)
    async with app.db.read() as connection:
        due = await stored.lists_due(connection, today)
        behind = await teams_with_missing_games(app, connection) if due else set()
    for team_id, stat in due:
        if team_id in behind or (behind and not team_id):
            continue
        team = app.directory.teams.get(team_id)
        movers = await find_movers(app, team, Span.WEEK, STATS[stat], sunday, spoiler_free=True)
        played = movers.days and sunday - movers.days[1] < timedelta(days=7) and (movers.risers or movers.fallers)
        card, key = movers_card(movers), f"movers:{team_id}:{stat}:{sunday}"
        async with app.db.write() as connection:
            waiting = await stored.take_due(connection, team_id, stat, today, next_monday(today))
            posts = (Post(key, each.channel_id, each.scope_id, card, card.title, key, Kind.NOTICE) for each in waiting)
            await app.outbox.enqueue(connection, posts if played else ())


JOBS = [Job("weekly movers", post_weekly_movers, every=HOUR / 4)]
