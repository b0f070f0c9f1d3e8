"""What MLB says about players, teams, the calendar and past seasons."""

from sqlalchemy import JSON, BigInteger, Column, Date, Index, Integer, String, Table

from storage.tables.base import line_columns, metadata

teams = Table(
    "teams",
    metadata,
    Column("id", Integer, primary_key=True, autoincrement=False),
    Column("name", String, nullable=False),
    Column("club", String, nullable=False),
    Column("abbreviation", String, nullable=False),
    Column("level", Integer, nullable=False),
    Column("venue_id", Integer, nullable=False, server_default="0"),
    Column("parent_id", Integer, nullable=False, server_default="0"),
    Column("league", String, nullable=False, server_default=""),
)

players = Table(
    "players",
    metadata,
    Column("id", BigInteger, primary_key=True, autoincrement=False),
    Column("name", String, nullable=False),
    Column("position", String, nullable=False),
    Column("team_id", Integer),
    Column("birth_date", Date),
    Column("level", Integer, nullable=False),
    Column("status", String, nullable=False),
    Column("last_season", Integer, nullable=False),
    Column("prominence", Integer, nullable=False),
    Column("career_day", Date),  # When his lines by season and club were last fetched.
    Column("nickname", String, nullable=False, server_default=""),
    Column("debut", Date),
    Column("bats", String, nullable=False, server_default=""),
    Column("throws", String, nullable=False, server_default=""),
)

seasons = Table(
    "seasons",
    metadata,
    Column("year", Integer, primary_key=True, autoincrement=False),
    Column("first_day", Date, nullable=False),
    Column("last_day", Date, nullable=False),
    Column("games", Integer, nullable=False),
)

season_lines = Table(
    "season_lines",
    metadata,
    Column("player_id", BigInteger, primary_key=True),
    Column("role", String, primary_key=True),
    Column("season", Integer, primary_key=True),
    Column("level", Integer, primary_key=True),
    Column("team_id", Integer, primary_key=True),  # 0 for a total over several clubs.
    *line_columns(),
    Index(None, "season", "level"),
)

statcast_seasons = Table(
    "statcast_seasons",
    metadata,
    Column("player_id", BigInteger, primary_key=True),
    Column("season", Integer, primary_key=True),
    Column("measures", JSON, nullable=False),
    Column("role", String, primary_key=True, server_default="hitter"),
)

published_lines = Table(
    "published_lines",
    metadata,
    Column("player_id", BigInteger, primary_key=True),
    Column("season", Integer, primary_key=True),
    Column("role", String, primary_key=True),
    Column("publisher", String, primary_key=True),
    Column("figures", JSON, nullable=False),  # The whole `PublishedLine`.
)

# A row is a `core.people.RosterMove`.
roster_moves = Table(
    "roster_moves",
    metadata,
    Column("id", BigInteger, primary_key=True),
    Column("player_id", BigInteger, primary_key=True, index=True),
    Column("day", Date, nullable=False, index=True),
    Column("kind", String, nullable=False),
    Column("team_id", Integer, nullable=False),
    Column("from_team_id", Integer, nullable=False),
    Column("list_days", Integer, nullable=False),
    Column("sentence", String, nullable=False),
    Column("status_before", String, nullable=False),
)
