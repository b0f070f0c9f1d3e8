"""Official results, shared by all servers."""

from sqlalchemy import JSON, BigInteger, Boolean, Column, Date, Double, Index, Integer, LargeBinary, String, Table

from storage.tables.base import line_columns, metadata

games = Table(
    "games",
    metadata,
    Column("id", BigInteger, primary_key=True, autoincrement=False),
    Column("season", Integer, nullable=False),
    Column("day", Date, nullable=False, index=True),
    Column("number", Integer, nullable=False),
    Column("kind", String, nullable=False),
    Column("state", String, nullable=False),
    Column("starts_at", Double, nullable=False),
    Column("home_id", Integer, nullable=False),
    Column("away_id", Integer, nullable=False),
    Column("home_name", String, nullable=False),
    Column("away_name", String, nullable=False),
    Column("home_score", Integer, nullable=False),
    Column("away_score", Integer, nullable=False),
    Column("level", Integer, nullable=False),
    Column("detail", String, nullable=False),
    Column("postponed_from", Date),
    Column("due_at", Double, index=True),  # When its feed should next be read, live polling aside.
    Column("resumed_on", Date),
    Column("innings", Integer, nullable=False, server_default="9"),
    *(
        Column(f"{name}_id", Integer, nullable=False, server_default="0")
        for name in ("away_starter", "home_starter", "batter", "pitcher", "winner", "loser", "saver")
    ),
    Column("away_lineup", JSON(none_as_null=True)),
    Column("home_lineup", JSON(none_as_null=True)),
    Column("situation", JSON(none_as_null=True)),
    Index(None, "home_id", "day"),
    Index(None, "away_id", "day"),
)

# A row is a `storage.official.StoredFeed`.
feeds = Table(
    "readings",
    metadata,
    Column("game_id", BigInteger, primary_key=True, autoincrement=False),
    Column("stamp", String, nullable=False),
    Column("final_at", Double),  # When the bot first saw it final.
    Column("settled", Boolean, nullable=False),
    Column("plays", LargeBinary, nullable=False),  # Compressed MessagePack of `Play`s.
    Column("changed_at", Double),
    Column("outdated", JSON(none_as_null=True)),
)

# A row is a `core.game_lines.GameLine`.
game_lines = Table(
    "game_lines",
    metadata,
    Column("player_id", BigInteger, primary_key=True),
    Column("season", Integer, primary_key=True),
    Column("role", String, primary_key=True),
    Column("game_id", BigInteger, primary_key=True, index=True),
    Column("day", Date, nullable=False),
    Column("number", Integer, nullable=False),
    Column("final", Boolean, nullable=False),
    Column("kind", String, nullable=False),
    Column("level", Integer, nullable=False),
    Column("team_id", Integer),
    Column("home_id", Integer),
    Column("started_at", Double, nullable=False),
    Column("seen_at", Double, nullable=False),
    Column("turns", LargeBinary, nullable=False),  # MessagePack of `Credit`s.
    *line_columns(),
    Column("withdrawn", LargeBinary),  # Likewise, if there are any.
    Column("slot", Integer),
    Index(None, "season", "day"),
)
