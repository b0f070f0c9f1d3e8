"""What it takes to delete data when it is due, and to keep it deleted."""

from sqlalchemy import BigInteger, Column, Double, String, Table

from storage.tables.base import metadata

# The servers that have added the bot. One where only users have installed it is not here, and so is never removed.
servers = Table(
    "servers",
    metadata,
    Column("scope_id", BigInteger, primary_key=True, autoincrement=False),
    Column("removed_at", Double),
)

# Users who deleted their data, so that restoring an earlier backup does not bring it back.
deletions = Table(
    "deletions",
    metadata,
    Column("user_hash", String(64), primary_key=True),
    Column("deleted_at", Double, nullable=False),
)
