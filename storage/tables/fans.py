"""What fans save and type."""

from sqlalchemy import BigInteger, Boolean, Column, Date, Double, Index, Integer, String, Table, Text, text

from storage.tables.base import SerialId, line_columns, metadata

_CURRENT = text("ended_at IS NULL")

# Every version of every prior. Ids are never reused, because buttons carry them.
priors = Table(
    "priors",
    metadata,
    Column("id", SerialId, primary_key=True),
    Column("user_id", BigInteger, nullable=False, index=True),
    Column("player_id", BigInteger, nullable=False, index=True),
    Column("stat", String, nullable=False),
    Column("season", Integer, nullable=False),
    Column("terms", Text, nullable=False),  # JSON of `core.priors.Terms`.
    Column("saved_at", Double, nullable=False),
    Column("saved_day", Date, nullable=False),
    Column("source", String, nullable=False),
    Column("ended_at", Double),
    Index(
        "ix_priors_current",
        "user_id",
        "season",
        "player_id",
        "stat",
        unique=True,
        sqlite_where=_CURRENT,
        postgresql_where=_CURRENT,
    ),
    sqlite_autoincrement=True,
)

# Where a prior may be shown. A share outlasts edits to the prior.
prior_shares = Table(
    "prior_shares",
    metadata,
    Column("scope_id", BigInteger, primary_key=True),
    Column("season", Integer, primary_key=True),
    Column("player_id", BigInteger, primary_key=True),
    Column("stat", String, primary_key=True),
    Column("user_id", BigInteger, primary_key=True),
    Index(None, "user_id", "season", "player_id"),
    Index(None, "player_id", "season"),
)

entries = Table(
    "entries",
    metadata,
    Column("id", SerialId, primary_key=True),
    Column("scope_id", BigInteger, nullable=False),
    Column("user_id", BigInteger, index=True),  # Cleared when its author leaves; the results are the server's.
    Column("player_id", BigInteger, nullable=False),
    Column("role", String, nullable=False),
    Column("season", Integer, nullable=False),
    Column("day", Date, nullable=False),
    Column("number", Integer, nullable=False),
    Column("reach", String, nullable=False),
    Column("outcomes", Text, nullable=False),  # JSON list.
    Column("entered_at", Double, nullable=False),
    Column("follows", Integer, nullable=False),
    Column("counted", Boolean, nullable=False),  # False while a possible duplicate waits for its author's word.
    Column("channel_id", BigInteger, nullable=False, server_default="0"),
    *line_columns(),
    Index(None, "scope_id", "player_id", "season"),
    Index(None, "scope_id", "id"),
    sqlite_autoincrement=True,
)

# A server's own players. The player's id is minus the row's.
custom_players = Table(
    "custom_players",
    metadata,
    Column("id", SerialId, primary_key=True),
    Column("scope_id", BigInteger, nullable=False, index=True),
    Column("user_id", BigInteger),
    Column("name", String, nullable=False),
    Column("position", String, nullable=False),
    Column("season_pa", Integer, nullable=False),
    sqlite_autoincrement=True,
)

recorder_roles = Table(
    "recorder_roles",
    metadata,
    Column("scope_id", BigInteger, primary_key=True, autoincrement=False),
    Column("role_id", BigInteger, nullable=False),
)

# Commands in a channel hide official plays for this long, as its posts do.
spoiler_delays = Table(
    "spoiler_delays",
    metadata,
    Column("channel_id", BigInteger, primary_key=True, autoincrement=False),
    Column("scope_id", BigInteger, nullable=False),
    Column("seconds", Integer, nullable=False),
)
