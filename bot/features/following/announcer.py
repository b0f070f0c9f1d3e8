"""Turning each change in a game or a roster into posts, which are committed with the change.

They are composed first, because a recap for many servers takes too long to keep every other writer waiting.
"""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from cachetools import LRUCache
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.clock import Clock
from bot.delivery.outbox import Outbox, Post
from bot.features.following.audience import Audience, channels_of
from bot.features.following.game.view import GameViews
from bot.features.following.notices import called_off_posts, is_called_off, suspended_posts
from bot.features.following.plays.posts import PlayPosts
from bot.features.following.recaps.posts import recap_posts
from bot.features.following.recaps.recap import Recapper
from bot.features.following.roster.news import RosterNews
from bot.ingest.watcher import Following, GameChange
from core.people import RosterMove
from storage import follows
from storage.chases import chased_players
from storage.database import Database
from storage.privacy import latest_deletion

_MOST_PREPARED = 30


class _Premises(NamedTuple):
    """What must still hold for prepared posts to be used."""

    change: GameChange
    followers: list[tuple[follows.Follow, int]]
    latest_deletion: float | None  # A fan who has just been forgotten must not be named.


@dataclass
class Announcer:
    """The tracker's watcher."""

    clock: Clock
    db: Database
    outbox: Outbox
    views: GameViews
    plays: PlayPosts
    recapper: Recapper
    roster: RosterNews
    _prepared: LRUCache[int, tuple[_Premises, list[Post]]] = field(default_factory=lambda: LRUCache(_MOST_PREPARED))
    # More would finish no sooner, and would crowd out commands.
    _one_at_a_time: asyncio.Lock = field(default_factory=asyncio.Lock)

    async def following(self, connection: AsyncConnection) -> Following:
        targets = await follows.followed_targets(connection)
        return Following(
            frozenset(id_ for id_, is_team in targets if is_team),
            frozenset(id_ for id_, is_team in targets if not is_team) | await chased_players(connection),
        )

    async def prepare(self, change: GameChange) -> None:
        async with self._one_at_a_time, self.db.read() as connection:
            premises = await self._premises(connection, change)
            self._prepared[change.after.id] = (premises, await self._compose(connection, premises))

    async def game_changed(self, connection: AsyncConnection, change: GameChange) -> None:
        premises = await self._premises(connection, change)
        prepared_for, posts = self._prepared.pop(change.after.id, (None, []))
        if prepared_for != premises:
            posts = await self._compose(connection, premises)
        await self.outbox.enqueue(connection, posts)

    async def prepare_moves(self, moves: Sequence[RosterMove]) -> None:
        async with self._one_at_a_time, self.db.read() as connection:
            await self.roster.compose(connection, moves)  # It keeps each move's projections, which are the slow part.

    async def roster_moved(self, connection: AsyncConnection, moves: Sequence[RosterMove]) -> None:
        await self.outbox.enqueue(connection, await self.roster.compose(connection, moves))

    async def _premises(self, connection: AsyncConnection, change: GameChange) -> _Premises:
        game = change.after
        player_ids = {line.player_id for line in (*change.lines, *change.lines_before)}
        if is_called_off(change):  # That also concerns those who had not yet appeared.
            player_ids |= {each.id for each in self.views.directory.players.values() if each.team_id in game.team_ids}
        followers = await follows.followers(connection, game.team_ids, player_ids)
        return _Premises(change, followers, await latest_deletion(connection))

    async def _compose(self, connection: AsyncConnection, premises: _Premises) -> list[Post]:
        if not premises.followers:
            return []
        change = premises.change
        view = self.views.of(change.after, change.plays, change.lines, change.players)
        audience = Audience(view, channels_of(premises.followers), self.clock.now())
        if is_called_off(change):
            return called_off_posts(change, audience, self.clock.today())
        posts = await self.plays.compose(connection, change, audience) + suspended_posts(change, audience)
        return posts + await recap_posts(self.recapper, connection, change, audience)
