"""Posts, and the way in to the outbox that delivers each exactly once."""

import asyncio
import hashlib
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime

import msgspec
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.clock import DAY, Clock
from bot.ui.card import Card
from bot.ui.words import clip
from storage import outbox, pauses
from storage.database import Database, after_commit
from storage.tables.outbox import Kind

LONGEST_KEY = 90  # With its prefix, a key must fit a component id.
LONGEST_SUMMARY = 300  # So that the most that are ever merged fit one embed.
LONGEST_THREAD_NAME = 100
KEEP_PLAYS_DAYS = 30
KEEP_WHILE_PAUSED_DAYS = 3
_PRUNE_BATCH = 1000


@dataclass(frozen=True, slots=True)
class Post:
    """One message for one channel. `key` names what it is about, such as "play:413661:17", never how it is worded."""

    key: str
    channel_id: int
    scope_id: int
    card: Card
    summary: str  # One line of Markdown that stands for the card in a merged message.
    group: str  # Such as the game. Only plays of one group are merged, and its recap supersedes them.
    kind: Kind = Kind.PLAY
    not_before: datetime | None = None  # At most a day ahead.
    thread: str | None = None  # Post in the group's thread, which is started under this name when first needed.

    def __post_init__(self) -> None:
        if max(len(self.key), len(f"{self.group}:thread")) > LONGEST_KEY:
            raise ValueError(f"The key or group of {self.key!r} is too long for a component id.")


def decode_card(stored: bytes) -> Card:
    return msgspec.msgpack.decode(stored, type=Card)


class Outbox:
    def __init__(self, database: Database, clock: Clock) -> None:
        self.database, self.clock = database, clock
        self.changed = asyncio.Event()

    async def enqueue(self, connection: AsyncConnection, posts: Iterable[Post]) -> None:
        """Add posts in the caller's write transaction, in order.

        A key that the channel already has does nothing, unless the card or summary differs: then the post is edited.
        A live card shows each version from its own `not_before`.
        A new play or live card is ignored once its group has a recap.
        """
        stored = [_stored(post) for post in posts]
        if stored and await outbox.add_posts(connection, stored, self.clock.now().timestamp()):
            after_commit(connection, self.changed.set)

    async def resume(self, connection: AsyncConnection, channel_id: int) -> None:
        """Lift a channel's pause, in the caller's write transaction."""
        await pauses.unpause(connection, channel_id)
        after_commit(connection, self.changed.set)

    async def prune(self) -> None:
        """Delete old plays, a batch at a time so that no command waits long."""
        now = self.clock.now().timestamp()
        async with self.database.write() as connection:
            await outbox.drop_stale_in_paused_channels(connection, now - KEEP_WHILE_PAUSED_DAYS * DAY)
        last_id = 0
        while True:
            async with self.database.read() as connection:
                ids = await outbox.prunable_ids(connection, now - KEEP_PLAYS_DAYS * DAY, last_id, _PRUNE_BATCH)
            if not ids:
                return
            async with self.database.write() as connection:
                await outbox.delete_posts(connection, ids)
            last_id = ids[-1]


def _stored(post: Post) -> outbox.StoredPost:
    card, summary = msgspec.msgpack.encode(post.card), clip(post.summary, LONGEST_SUMMARY)
    return outbox.StoredPost(
        key=post.key,
        channel_id=post.channel_id,
        scope_id=post.scope_id,
        group_key=post.group,
        kind=post.kind,
        card=card,
        digest=hashlib.blake2b(card + summary.encode(), digest_size=16).hexdigest(),
        summary=summary,
        thread_name=post.thread and clip(post.thread, LONGEST_THREAD_NAME),
        due_at=post.not_before.timestamp() if post.not_before else outbox.AT_ONCE,
    )
