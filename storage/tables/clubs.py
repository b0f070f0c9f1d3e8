"""The path of each club's season."""

from sqlalchemy import Column, Date, Double, Integer, Table

from storage.tables.base import metadata

# A row is a `core.clubs.outlook.ClubOutlook`, as it stood that morning. Past rosters are not kept, so it could not be
# worked out again.
club_mornings = Table(
    "club_mornings",
    metadata,
    Column("season", Integer, primary_key=True),
    Column("team_id", Integer, primary_key=True),
    Column("day", Date, primary_key=True),
    *(Column(name, Integer, nullable=False) for name in ("wins", "losses", "games_left")),
    *(
        Column(name, Double, nullable=False)
        for name in ("expected_wins", "playoffs", "division", "title", "strength", "roster", "doubt")
    ),
)
