"""The chases that channels follow, and their weekly movers."""

from sqlalchemy import BigInteger, Boolean, Column, Date, Double, Integer, String, Table

from storage.tables.base import metadata

# A row is a `storage.chases.Chase`.
chases = Table(
    "chases",
    metadata,
    Column("channel_id", BigInteger, primary_key=True),
    Column("season", Integer, primary_key=True),
    Column("player_id", BigInteger, primary_key=True, index=True),
    Column("stat", String, primary_key=True),
    Column("threshold", Double, primary_key=True),
    Column("at_least", Boolean, primary_key=True),
    Column("scope_id", BigInteger, nullable=False, index=True),
    Column("parent_id", BigInteger, nullable=False),
    Column("opening", Double, nullable=False),
    Column("told", Double, nullable=False),
    Column("judged", String, nullable=False),
    Column("settled_on", Date),
)

# A row is a `storage.weekly_movers.Subscription`.
weekly_movers = Table(
    "weekly_movers",
    metadata,
    Column("channel_id", BigInteger, primary_key=True),
    Column("team_id", Integer, primary_key=True),
    Column("stat", String, primary_key=True),
    Column("scope_id", BigInteger, nullable=False, index=True),
    Column("due_on", Date, nullable=False, index=True),
)
