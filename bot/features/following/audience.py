"""The channels that follow a game, and how a post is addressed to each."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from functools import cached_property

from sqlalchemy.ext.asyncio import AsyncConnection

from bot.clock import Clock
from bot.delivery.outbox import Post
from bot.features.following.follows import GAME_GROUP
from bot.features.following.game_cards import marked, matchup
from bot.features.following.showings import Box, box_of
from bot.ingest.watcher import GameChange
from bot.seasons.directory import Directory
from bot.ui.card import Card
from storage.follows import Follow, followers
from storage.tables.outbox import Kind

PLAY_KEY = "play:"  # Only these go to a game's thread. Recaps and notices stay where everyone sees them.


@dataclass(frozen=True, eq=False)
class Channel:
    id: int
    scope_id: int
    delay: int
    follows: list[Follow] = field(default_factory=list)  # Those that this game concerns.


@dataclass(frozen=True)
class Audience:
    box: Box
    channels: list[Channel]
    now: datetime

    @cached_property
    def group(self) -> str:
        # A game that was washed out is played again under the same id, and numbers its plays afresh.
        return f"{GAME_GROUP}{self.box.game.id}:{self.box.game.day}"

    @cached_property
    def _thread_name(self) -> str:
        return marked(self.box.game, matchup(self.box))

    def post(self, channel: Channel, key: str, card: Card, summary: str, kind: Kind) -> Post:
        not_before = self.now + timedelta(seconds=channel.delay) if channel.delay else None
        thread = self._thread_name if channel.follows[0].threads and key.startswith(PLAY_KEY) else None
        return Post(key, channel.id, channel.scope_id, card, summary, self.group, kind, not_before, thread)


async def followers_of(
    directory: Directory, connection: AsyncConnection, change: GameChange, *, whole_clubs: bool
) -> list[tuple[Follow, int]]:
    """Find who follows either team, or a player who has appeared. `whole_clubs` adds those who have not."""
    game = change.after
    player_ids = {line.player_id for line in (*change.lines, *change.lines_before)}
    if whole_clubs:
        player_ids |= {player.id for player in directory.players.values() if player.team_id in game.team_ids}
    return await followers(connection, game.team_ids, player_ids)


def audience_of(
    clock: Clock, directory: Directory, change: GameChange, follows_and_delays: Iterable[tuple[Follow, int]]
) -> Audience:
    channels: dict[int, Channel] = {}
    for follow, delay in follows_and_delays:
        if follow.channel_id not in channels:
            channels[follow.channel_id] = Channel(follow.channel_id, follow.scope_id, delay)
        channels[follow.channel_id].follows.append(follow)
    box = box_of(directory, change.after, change.plays, change.lines, change.players)
    return Audience(box, list(channels.values()), clock.now())
