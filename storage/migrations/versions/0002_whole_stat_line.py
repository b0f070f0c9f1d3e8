"""Runs, steals, decisions and pitch counts in every line."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"

_COLUMNS = (
    *("runs", "rbi", "sb", "cs", "earned_runs", "wins", "losses", "saves", "holds"),
    *("balls", "called_strikes", "whiffs", "foul_tips", "fouls", "in_play"),
)


def upgrade() -> None:
    for table in ("entries", "game_lines", "season_lines"):
        for name in _COLUMNS:
            op.add_column(table, sa.Column(name, sa.Integer(), nullable=False, server_default="0"))
