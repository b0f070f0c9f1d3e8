"""Turning each change in a game into posts, which are committed with the change.

They are composed first, because a recap for many servers takes too long to keep every other writer waiting.
"""

import asyncio
from dataclasses import dataclass, field
from datetime import timedelta
from functools import cache
from typing import NamedTuple

from cachetools import LRUCache
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.clock import Clock
from bot.delivery.outbox import Outbox, Post
from bot.features.following.audience import Audience, audience_of, followers_of
from bot.features.following.game_cards import called_off_card, suspended_card
from bot.features.following.play_posts import STALE_AFTER, play_posts
from bot.features.following.recap_card import for_server, recap_card, recap_title
from bot.features.following.recaps import Recapper, interests_of, rows_for
from bot.ingest.watcher import Following, GameChange
from bot.seasons.directory import Directory
from bot.seasons.records import RecordBook
from core.games import CALLED_OFF, GameLine, GameState
from storage import follows
from storage.chases import chased_players
from storage.database import Database
from storage.privacy import latest_deletion
from storage.tables.outbox import Kind

_MOST_PREPARED = 30


class _Basis(NamedTuple):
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
    directory: Directory
    book: RecordBook
    recapper: Recapper
    stale_after: timedelta = STALE_AFTER
    _prepared: LRUCache[int, tuple[_Basis, list[Post]]] = field(default_factory=lambda: LRUCache(_MOST_PREPARED))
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
            basis = await self._basis(connection, change)
            self._prepared[change.after.id] = (basis, await self._compose(connection, basis))

    async def game_changed(self, connection: AsyncConnection, change: GameChange) -> None:
        basis = await self._basis(connection, change)
        prepared_for, posts = self._prepared.pop(change.after.id, (None, []))
        await self.outbox.enqueue(
            connection, posts if prepared_for == basis else await self._compose(connection, basis)
        )

    async def _basis(self, connection: AsyncConnection, change: GameChange) -> _Basis:
        following = await followers_of(self.directory, connection, change, whole_clubs=_is_called_off(change))
        return _Basis(change, following, await latest_deletion(connection))

    async def _compose(self, connection: AsyncConnection, basis: _Basis) -> list[Post]:
        if not basis.followers:
            return []
        change, audience = basis.change, audience_of(self.clock, self.directory, basis.change, basis.followers)
        if _is_called_off(change):
            return self._called_off(change, audience)
        posts = await play_posts(self.directory, self.book, connection, change, audience, self.stale_after)
        return posts + self._suspended(change, audience) + await self._recaps(connection, change, audience)

    def _called_off(self, change: GameChange, audience: Audience) -> list[Post]:
        game = change.after
        cancelled = game.state is GameState.CANCELLED
        day = game.day if cancelled else game.postponed_from or game.day
        if self.clock.today() - day > timedelta(days=1):
            return []
        card = called_off_card(audience.box, had_begun=bool(change.plays_before))
        key = f"{'cancelled' if cancelled else 'postponed'}:{game.id}:{day}"
        return [audience.post(channel, key, card, card.title, Kind.NOTICE) for channel in audience.channels]

    def _suspended(self, change: GameChange, audience: Audience) -> list[Post]:
        game, box = change.after, audience.box
        if game.state is not GameState.SUSPENDED or (change.before and change.before.state is game.state):
            return []
        card, key = suspended_card(box), f"suspended:{game.id}:{box.day_of(box.time_of())}"
        return [audience.post(channel, key, card, card.title, Kind.NOTICE) for channel in audience.channels]

    async def _recaps(self, connection: AsyncConnection, change: GameChange, audience: Audience) -> list[Post]:
        box, key = audience.box, f"recap:{change.after.id}"
        if not change.settled or (change.was_settled and not _box_score_changed(change)):
            return []
        # A correction only edits. A channel that began to follow after the game gets nothing.
        posted = await follows.already_posted(connection, [key]) if change.was_settled else None
        ended, rows_of = box.time_of().timestamp(), cache(lambda interests: rows_for(box, interests))
        readers = [
            (channel, rows_of(interests_of(wanted)))
            for channel in audience.channels
            if (wanted := [follow for follow in channel.follows if follow.since <= ended])
            and (posted is None or (key, channel.id) in posted)
        ]
        if not readers:
            return []
        layouts = {rows for _, rows in readers}
        every_row, scope_ids = {row for rows in layouts for row in rows}, {channel.scope_id for channel, _ in readers}
        recap = await self.recapper.work_out_recap(connection, box, every_row, scope_ids)

        def compose() -> list[Post]:
            cards = {rows: recap_card(recap, rows, corrected=change.was_settled) for rows in layouts}
            title = recap_title(box)
            return [
                audience.post(channel, key, for_server(cards[rows], recap, rows, channel.scope_id), title, Kind.RECAP)
                for channel, rows in readers
            ]

        return await asyncio.to_thread(compose)


def _is_called_off(change: GameChange) -> bool:
    state = change.after.state
    is_new = change.before is None or change.before.state is not state
    return (change.postponed and not change.plays) or (is_new and state in CALLED_OFF)


def _box_score_changed(change: GameChange) -> bool:
    def counts(lines: tuple[GameLine, ...]) -> set[object]:
        return {(line.player_id, line.role, line.line) for line in lines}

    scores = {(game.away_score, game.home_score) for game in (change.before, change.after) if game}
    return len(scores) > 1 or counts(change.lines) != counts(change.lines_before)
