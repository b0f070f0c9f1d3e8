"""Each server's contest: its entries, and the standings of seasons that are over."""

from sqlalchemy import BigInteger, Boolean, Column, Double, Index, Integer, String, Table, Text, false, text

from storage.tables.base import SerialId, metadata

_LIVE = text("ended_at IS NULL")
_UNSCORED = text("scored < changes")

contests = Table(
    "contests",
    metadata,
    Column("scope_id", BigInteger, primary_key=True),
    Column("season", Integer, primary_key=True),
    Column("channel_id", BigInteger),  # Where the awards go. Null where the bot cannot post.
    Column("closed", Boolean, nullable=False),
)

# A row is a `core.contest.scoring.Call`, and what it was last worked out to be worth.
calls = Table(
    "contest_calls",
    metadata,
    Column("id", SerialId, primary_key=True),
    Column("scope_id", BigInteger, nullable=False),
    Column("season", Integer, nullable=False),
    Column("user_id", BigInteger, nullable=False, index=True),
    Column("player_id", BigInteger, nullable=False),
    Column("stat", String, nullable=False),
    Column("started_at", Double, nullable=False),
    Column("ended_at", Double),
    Column("changes", Integer, nullable=False, default=0),
    Column("scored", Integer, nullable=False, default=0),  # The `changes` that `points` and `pa` allow for.
    Column("points", Double, nullable=False, default=0.0),
    Column("pa", Integer, nullable=False, default=0),  # At least 1 once it has been scored on anything.
    Column("seen_at", Double, nullable=False, default=0.0),  # Of its player's latest play, for spoiler delays.
    Column("stakes", Text, nullable=False),  # JSON.
    Column("on_total", Boolean, nullable=False, server_default=false()),
    Column("due_at", Double, index=True),  # When a call on a total must be priced again, even if nobody plays.
    Index(None, "scope_id", "season", "user_id"),
    Index(None, "player_id", "season"),
    Index(
        "ix_contest_calls_live",
        "user_id",
        "season",
        "player_id",
        "scope_id",
        unique=True,
        sqlite_where=_LIVE,
        postgresql_where=_LIVE,
    ),
    Index("ix_contest_calls_unscored", "scope_id", "player_id", sqlite_where=_UNSCORED, postgresql_where=_UNSCORED),
    sqlite_autoincrement=True,
)

# A row is a `storage.contests.Place`.
final_places = Table(
    "contest_places",
    metadata,
    Column("scope_id", BigInteger, primary_key=True),
    Column("season", Integer, primary_key=True),
    Column("user_id", BigInteger, primary_key=True, index=True),
    Column("points", Double, nullable=False),
    Column("calls", Integer, nullable=False),
    Column("since", Double, nullable=False),
    Column("rank", Integer, nullable=False),
)

fan_names = Table(
    "fan_names",
    metadata,
    Column("scope_id", BigInteger, primary_key=True),
    Column("user_id", BigInteger, primary_key=True, index=True),
    Column("name", String, nullable=False),
)

# Who deleted their data with calls in a contest that is still open, and so sits out the rest of it.
withdrawals = Table(
    "contest_withdrawals",
    metadata,
    Column("season", Integer, primary_key=True),
    Column("user_hash", String, primary_key=True),
)
