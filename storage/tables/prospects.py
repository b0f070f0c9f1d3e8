"""What fans save about prospects. Each row keeps the player's name, as the directory lacks most minor leaguers."""

from sqlalchemy import BigInteger, Column, Date, String, Table, Text

from storage.tables.base import metadata

prospect_odds = Table(
    "prospect_odds",
    metadata,
    Column("user_id", BigInteger, primary_key=True),
    Column("player_id", BigInteger, primary_key=True),
    Column("name", String, nullable=False),
    Column("opinion", Text, nullable=False),  # JSON of `core.prospects.prospect.Opinion`.
    Column("saved_day", Date, nullable=False),
    Column("saved_in", BigInteger, nullable=False),  # The one server that may see them. They outlast it.
)

prospect_rankings = Table(
    "prospect_rankings",
    metadata,
    Column("scope_id", BigInteger, primary_key=True),
    Column("player_id", BigInteger, primary_key=True, index=True),
    Column("name", String, nullable=False),
    Column("opinion", Text, nullable=False),
    Column("saved_day", Date, nullable=False),
    Column("user_id", BigInteger, index=True),  # Cleared when its author leaves; the ranking is the server's.
)
