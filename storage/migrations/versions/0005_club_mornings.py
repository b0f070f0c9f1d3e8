"""Each club's outlook on each morning."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"

_FIGURES = ("expected_wins", "playoffs", "division", "title", "strength", "roster", "doubt")


def upgrade() -> None:
    op.create_table(
        "club_mornings",
        sa.Column("season", sa.Integer(), primary_key=True),
        sa.Column("team_id", sa.Integer(), primary_key=True),
        sa.Column("day", sa.Date(), primary_key=True),
        *(sa.Column(name, sa.Integer(), nullable=False) for name in ("wins", "losses", "games_left")),
        *(sa.Column(name, sa.Double(), nullable=False) for name in _FIGURES),
    )
