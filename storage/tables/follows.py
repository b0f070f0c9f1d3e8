"""The teams and players that channels follow."""

from sqlalchemy import BigInteger, Boolean, Column, Double, Index, String, Table, false

from storage.tables.base import metadata

# A row is a `storage.follows.Follow`.
follows = Table(
    "follows",
    metadata,
    Column("channel_id", BigInteger, primary_key=True),
    Column("is_team", Boolean, primary_key=True),
    Column("target_id", BigInteger, primary_key=True),
    Column("scope_id", BigInteger, nullable=False, index=True),
    Column("parent_id", BigInteger, nullable=False),
    Column("mode", String, nullable=False),
    Column("stat_key", String),
    Column("threads", Boolean, nullable=False),
    Column("since", Double, nullable=False),
    Column("live_card", Boolean, nullable=False, server_default=false()),
    Column("ping_role", BigInteger),
    Index(None, "target_id", "is_team", "channel_id"),
)
