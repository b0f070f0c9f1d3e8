"""The channels that follow a game, and how a post is addressed to each."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from functools import cached_property

from bot.delivery.outbox import Post
from bot.features.following.game.game_words import marked, matchup
from bot.features.following.game.view import GameView
from bot.ui.card import Card
from storage.follows import Follow
from storage.tables.outbox import Kind

FOLLOW_GROUP = "game:"  # Begins the outbox group of every post that a follow causes.
PLAY_KEY = "play:"  # Only these go to a game's thread. The other posts stay where everyone sees them.


@dataclass(frozen=True, eq=False)
class Channel:
    id: int
    scope_id: int
    delay: int
    follows: list[Follow] = field(default_factory=list)  # Those that the news concerns.

    @property
    def ping_role(self) -> int | None:
        return next((follow.ping_role for follow in self.follows if follow.ping_role), None)

    def not_before(self, now: datetime) -> datetime | None:
        return now + timedelta(seconds=self.delay) if self.delay else None


def channels_of(follows_and_delays: Iterable[tuple[Follow, int]]) -> list[Channel]:
    channels: dict[int, Channel] = {}
    for follow, delay in follows_and_delays:
        if follow.channel_id not in channels:
            channels[follow.channel_id] = Channel(follow.channel_id, follow.scope_id, delay)
        channels[follow.channel_id].follows.append(follow)
    return list(channels.values())


@dataclass(frozen=True)
class Audience:
    view: GameView
    channels: list[Channel]
    now: datetime

    @cached_property
    def group(self) -> str:
        # A game that was washed out is played again under the same id, and numbers its plays afresh.
        return f"{FOLLOW_GROUP}{self.view.game.id}:{self.view.game.day}"

    @cached_property
    def _thread_name(self) -> str:
        return marked(self.view.game, matchup(self.view))

    def post(self, channel: Channel, key: str, card: Card, summary: str, kind: Kind) -> Post:
        thread = self._thread_name if channel.follows[0].threads and key.startswith(PLAY_KEY) else None
        not_before = channel.not_before(self.now)
        return Post(key, channel.id, channel.scope_id, card, summary, self.group, kind, not_before, thread)
