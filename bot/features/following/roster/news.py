"""A day's roster moves, as one post to each channel that follows a club or a player in them."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import date, timedelta
from functools import cache

from cachetools import LRUCache
from msgspec import structs
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.clock import Clock
from bot.delivery.outbox import Post
from bot.features.following.audience import FOLLOW_GROUP, Channel, channels_of
from bot.features.following.game.performances import Performances, SeasonSoFar
from bot.features.following.roster.card import MoveNews, roster_card
from core.outcomes import EMPTY, Role
from core.people import MoveKind, RosterMove, RosterStatus
from core.stats import STATS
from storage import follows
from storage.reference import moves_on
from storage.tables.outbox import Kind

# PA for each of his club's games, when he is on its roster: half a lineup spot, or half a rotation's.
_REGULAR = {Role.HITTER: 2.0, Role.PITCHER: 2.2}
_CLOSER = 0.06  # Saves for each of its games.
_STILL_NEWS = timedelta(days=1)


@dataclass
class RosterNews:
    clock: Clock
    performances: Performances
    # A later move edits the day's post, and must leave the earlier ones' numbers as they were.
    _news: LRUCache[RosterMove, MoveNews] = field(default_factory=lambda: LRUCache(500))

    async def compose(self, connection: AsyncConnection, new: Sequence[RosterMove]) -> list[Post]:
        days = sorted({move.day for move in new if self.clock.today() - move.day <= _STILL_NEWS})
        return [post for day in days for post in await self._posts_of(connection, day, new)]

    async def _posts_of(self, connection: AsyncConnection, day: date, new: Sequence[RosterMove]) -> list[Post]:
        known = {*await moves_on(connection, day), *(move for move in new if move.day == day)}
        moves = sorted(known, key=lambda move: (move.id, move.player_id))
        clubs = {club for move in moves for club in (move.team_id, move.from_team_id)}
        channels = channels_of(await follows.followers(connection, clubs, {move.player_id for move in moves}))
        card_of, posts, key = cache(lambda news: roster_card(news, day)), [], f"roster:{day}"
        for channel in channels:
            if not any(_concerns(channel, move) for move in new if move.day == day):
                continue
            named = {follow.target_id for follow in channel.follows if not follow.is_team}
            theirs = [await self._news_of(connection, move) for move in moves if _concerns(channel, move)]
            if told := tuple(each for each in theirs if each and (each.matters or each.move.player_id in named)):
                card, due = card_of(told), channel.not_before(self.clock.now())
                group = f"{FOLLOW_GROUP}{key}"
                posts.append(Post(key, channel.id, channel.scope_id, card, card.title, group, Kind.NOTICE, due))
        return posts

    async def _news_of(self, connection: AsyncConnection, move: RosterMove) -> MoveNews | None:
        directory = self.performances.directory
        if move not in self._news and (player := directory.players.get(move.player_id)):
            [record] = await self.performances.book.load_records(connection, [(player, player.roles[0])])
            self._news[move] = await asyncio.to_thread(self._weigh, move, self.performances.season_of(record))
        return self._news.get(move)

    def _weigh(self, move: RosterMove, season: SeasonSoFar) -> MoveNews:
        directory, record = self.performances.directory, season.record
        club = move.from_team_id or move.team_id
        was = structs.replace(record.player, status=move.status_before, team_id=club)
        now = structs.replace(record.player, status=move.status, team_id=move.team_id)
        playing = structs.replace(now, status=RosterStatus.ACTIVE)
        games_left = directory.games_left(move.team_id, record.season, move.day)
        records = [replace(record, player=player, team_games_left=games_left) for player in (was, now, playing)]
        *_, active = self.performances.book.outlooks(records)
        games, saves = max(games_left or record.league.season.games, 1), 0.0
        if record.role is Role.PITCHER:
            saves = active.project(STATS["sv"]).expected - record.line.saves
        is_closer = saves / games >= _CLOSER
        is_first_call = move.kind is MoveKind.CALLED_UP and season.career == EMPTY and not record.line.pa
        matters = active.time.mean / games >= _REGULAR[record.role] or is_closer or is_first_call
        stat = STATS["hr" if record.role is Role.HITTER else "sv" if is_closer else "ip"]
        old, new = self.performances.book.shift(stat, *records[:2])
        figures = None if old.is_done and new.is_done else (old.expected, new.expected)
        club_name, old_club = (
            team.club if (team := directory.teams.get(id_)) else "" for id_ in (move.team_id, move.from_team_id)
        )
        return MoveNews(move, record.player.name, club_name, old_club, stat, figures, matters, is_first_call)


def _concerns(channel: Channel, move: RosterMove) -> bool:
    names = ((True, move.team_id), (True, move.from_team_id), (False, move.player_id))
    return any((follow.is_team, follow.target_id) in names for follow in channel.follows)
