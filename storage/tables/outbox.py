"""Posts on their way to Discord, the record of those that arrived, and the channels that take none."""

from enum import StrEnum

from sqlalchemy import BigInteger, Boolean, Column, Float, Index, LargeBinary, String, Table, Text, UniqueConstraint

from storage.tables.base import SerialId, metadata


class Kind(StrEnum):
    PLAY = "play"  # Merged with others when delivery is behind, and superseded by its group's recap.
    RECAP = "recap"
    NOTICE = "notice"  # Always sent, and on its own.
    LIVE = "live"  # Its group's one card that is edited as things go. If still unsent, the recap supersedes it.
    VERSION = "version"  # What a live card is to show once a delay has passed. Never a message of its own.
    OPENER = "opener"  # The message that a group's thread hangs from.


class State(StrEnum):
    WAITING = "waiting"
    SENDING = "sending"  # Discord may have it.
    SENT = "sent"
    MERGED = "merged"
    SUPERSEDED = "superseded"
    DROPPED = "dropped"  # Unfollowed, refused by Discord, or too long in a paused channel.


outbox = Table(
    "outbox",
    metadata,
    Column("id", SerialId, primary_key=True),
    Column("key", String(100), nullable=False),
    Column("channel_id", BigInteger, nullable=False),
    Column("scope_id", BigInteger, nullable=False, index=True),
    Column("group_key", String(100), nullable=False),
    Column("kind", String(10), nullable=False),
    Column("state", String(10), nullable=False),
    Column("card", LargeBinary),  # Kept only until Discord shows it, since it may name fans.
    Column("digest", String(32), nullable=False),
    Column("summary", Text, nullable=False),
    Column("thread_name", String(100)),
    Column("created_at", Float, nullable=False),
    Column("due_at", Float),  # Set exactly while there is something to send, settle or edit.
    Column("changed", Boolean, nullable=False),  # Corrected since it was claimed.
    Column("carrier_id", BigInteger),  # The row whose message shows this one. A carrier names itself.
    Column("tried_at", Float),  # The latest attempt, by Discord's clock.
    Column("sent_to", BigInteger),  # The channel, or the group's thread in it.
    Column("message_id", BigInteger),  # For an opener, also the id of its thread; null if there is no thread.
    UniqueConstraint("key", "channel_id"),
)
Index(None, outbox.c.group_key, outbox.c.kind, outbox.c.channel_id)
Index(
    None,
    outbox.c.channel_id,
    outbox.c.due_at,
    outbox.c.scope_id,
    sqlite_where=outbox.c.due_at.is_not(None),
    postgresql_where=outbox.c.due_at.is_not(None),
)
Index(
    None,
    outbox.c.carrier_id,
    sqlite_where=outbox.c.carrier_id.is_not(None),
    postgresql_where=outbox.c.carrier_id.is_not(None),
)

paused_channels = Table(
    "paused_channels",
    metadata,
    Column("channel_id", BigInteger, primary_key=True, autoincrement=False),
    Column("scope_id", BigInteger, nullable=False, index=True),
    Column("reason", Text, nullable=False),
    Column("since", Float, nullable=False),
    Column("retry_at", Float),  # Null for a channel that is gone for good.
)
