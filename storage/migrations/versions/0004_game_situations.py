"""Games' situations and people, overturned calls, preseason lines and roster moves."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"

_PEOPLE = ("away_starter", "home_starter", "batter", "pitcher", "winner", "loser", "saver")


def upgrade() -> None:
    added: dict[str, list[sa.Column[Any]]] = {
        "games": [
            sa.Column("resumed_on", sa.Date()),
            _number("innings", 9),
            *(_number(f"{name}_id") for name in _PEOPLE),
            *(sa.Column(name, sa.JSON()) for name in ("away_lineup", "home_lineup", "situation")),
        ],
        "readings": [sa.Column("changed_at", sa.Double()), sa.Column("outdated", sa.JSON())],
        "game_lines": [sa.Column("withdrawn", sa.LargeBinary()), sa.Column("slot", sa.Integer())],
        "teams": [_number("venue_id"), _number("parent_id"), _text("league")],
        "players": [_text("nickname"), sa.Column("debut", sa.Date())],
        "statcast_seasons": [_text("role", "hitter")],
    }
    for table, columns in added.items():
        for column in columns:
            op.add_column(table, column)
    with op.batch_alter_table("statcast_seasons") as statcast:
        statcast.drop_constraint("pk_statcast_seasons", type_="primary")
        statcast.create_primary_key("pk_statcast_seasons", ["player_id", "season", "role"])
    op.create_table(
        "published_lines",
        sa.Column("player_id", sa.BigInteger(), nullable=False),
        sa.Column("season", sa.Integer(), nullable=False),
        sa.Column("role", sa.String(), nullable=False),
        sa.Column("publisher", sa.String(), nullable=False),
        sa.Column("figures", sa.JSON(), nullable=False),
        sa.PrimaryKeyConstraint("player_id", "season", "role", "publisher", name=op.f("pk_published_lines")),
    )
    op.create_table(
        "roster_moves",
        sa.Column("id", sa.BigInteger(), nullable=False),
        sa.Column("player_id", sa.BigInteger(), nullable=False),
        sa.Column("day", sa.Date(), nullable=False),
        sa.Column("kind", sa.String(), nullable=False),
        sa.Column("team_id", sa.Integer(), nullable=False),
        sa.Column("from_team_id", sa.Integer(), nullable=False),
        sa.Column("list_days", sa.Integer(), nullable=False),
        sa.Column("sentence", sa.String(), nullable=False),
        sa.Column("status_before", sa.String(), nullable=False),
        sa.PrimaryKeyConstraint("id", "player_id", name=op.f("pk_roster_moves")),
    )
    for name in ("player_id", "day"):
        op.create_index(op.f(f"ix_roster_moves_{name}"), "roster_moves", [name])


def _number(name: str, default: int = 0) -> sa.Column[int]:
    return sa.Column(name, sa.Integer(), nullable=False, server_default=str(default))


def _text(name: str, default: str = "") -> sa.Column[str]:
    return sa.Column(name, sa.String(), nullable=False, server_default=default)
