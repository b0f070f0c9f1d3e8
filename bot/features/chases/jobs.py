"""Posting the news of chases. It is worked out from what is stored, so a restart loses and repeats nothing."""

from dataclasses import dataclass
from datetime import timedelta
from functools import cache
from itertools import groupby
from operator import itemgetter

from bot.clock import Clock
from bot.delivery.outbox import Outbox, Post
from bot.features.chases.cards import odds_news_card, outcome_card
from bot.features.chases.chases import News, Twist, is_playing, judge, teams_with_missing_games
from bot.features.projections.stories import SeasonStory, Stories
from bot.features.projections.subjects import Subject
from bot.seasons.directory import Directory
from bot.seasons.players import PlayerFinder
from bot.seasons.record_book import RecordBook
from bot.seasons.records import Record
from bot.ui.card import Card
from core.clubs.formats import ROW
from core.reading.marks import Mark
from core.stats import Stat
from storage import chases as stored
from storage.database import Database
from storage.facts import spoiler_delay
from storage.line_versions import line_versions
from storage.tables.outbox import Kind

CHECK_EVERY = 15  # Seconds.
CORRECTED_FOR = timedelta(days=7)


@dataclass
class ChaseReporter:
    """Posts the news of chases."""

    clock: Clock
    db: Database
    outbox: Outbox
    directory: Directory
    finder: PlayerFinder
    book: RecordBook
    stories: Stories

    async def post_chase_news(self) -> None:
        today, season = self.clock.today(), self.directory.season().year
        async with self.db.read() as connection:
            judged = [pair for pair in await stored.last_judged(connection, season) if pair[0] not in ROW]
            if not judged:
                return
            versions = await line_versions(connection, season, {player_id for player_id, _ in judged})
            behind = await teams_with_missing_games(self.clock, connection)
        for player_id, names in groupby(sorted(judged), key=itemgetter(0)):
            player = self.directory.players.get(player_id)
            current = not player or player.team_id not in behind
            facts = f"{today} {current} {versions.get(player_id)}"
            if any(name != facts for _, name in names):
                await self._judge_player(player_id, facts, current=current)

    async def forget_old_chases(self) -> None:
        async with self.db.write() as connection:
            await stored.remove_old_chases(connection, self.directory.season().year, self.clock.today() - CORRECTED_FOR)

    async def _judge_player(self, player_id: int, facts: str, *, current: bool) -> None:
        season = self.directory.season().year
        async with self.db.read() as connection:
            player = (await self.finder.players_named(connection, [player_id]))[player_id]
            stats = list({chase.mark.stat for chase in await stored.chases_of_player(connection, player_id, season)})
            records = await self.book.load_records(connection, [(player, stat.role) for stat in stats])
        stories = {stat: await self._story(record, stat) for stat, record in zip(stats, records, strict=True)}
        card_for = cache(lambda mark, twist: _card(stories[mark.stat], mark, twist))
        async with self.db.write() as connection:
            chases = await stored.chases_of_player(connection, player_id, season)
            if any(chase.mark.stat not in stories for chase in chases):
                return  # One has just been started. The next round sees it.
            news = [each for chase in chases if (each := _news(chase, stories[chase.mark.stat], current=current))]
            posts = []
            for each in news:
                delay = await spoiler_delay(connection, (each.chase.channel_id, each.chase.parent_id))
                posts.append(post_of(self.clock, each, card_for(each.chase.mark, each.twist), delay))
            await self.outbox.enqueue(connection, posts)
            await stored.save_chases(connection, [each.chase for each in news])
            await stored.mark_judged(connection, player_id, facts)

    async def _story(self, record: Record, stat: Stat) -> SeasonStory:
        return await self.stories.story_of(Subject(record, stat, (), ""))


def _news(chase: stored.Chase, story: SeasonStory, *, current: bool) -> News | None:
    record = story.projections.record
    return judge(chase, record, story.projections.house, steady=current and not is_playing(record))


def _card(story: SeasonStory, mark: Mark, twist: Twist) -> Card:
    return (odds_news_card if twist in (Twist.ROSE, Twist.FELL) else outcome_card)(story, mark, twist)


def post_of(clock: Clock, news: News, card: Card, delay: int) -> Post:
    chase = news.chase
    group = f"chase:{chase.player_id}:{chase.stat}:{'min' if chase.at_least else 'max'}:{chase.threshold:g}"
    # A day has one post about the odds: a second crossing edits it.
    key = f"{group}:{'odds' if news.twist in (Twist.ROSE, Twist.FELL) else 'settled'}:{news.day}"
    not_before = clock.now() + timedelta(seconds=delay) if delay else None
    return Post(key, chase.channel_id, chase.scope_id, card, card.title, group, Kind.NOTICE, not_before)
