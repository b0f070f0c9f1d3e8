"""Calls on final totals, fans' names, and who has left a contest.

Saved counts are read afresh by the running bot, which has the house: see `bot.features.priors.rereading`.
"""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    op.add_column("contest_calls", sa.Column("on_total", sa.Boolean(), nullable=False, server_default=sa.false()))
    op.add_column("contest_calls", sa.Column("due_at", sa.Double()))
    op.create_index(op.f("ix_contest_calls_due_at"), "contest_calls", ["due_at"])
    op.create_table(
        "fan_names",
        sa.Column("scope_id", sa.BigInteger(), primary_key=True),
        sa.Column("user_id", sa.BigInteger(), primary_key=True),
        sa.Column("name", sa.String(), nullable=False),
    )
    op.create_index(op.f("ix_fan_names_user_id"), "fan_names", ["user_id"])
    op.create_table(
        "contest_withdrawals",
        sa.Column("season", sa.Integer(), primary_key=True),
        sa.Column("user_hash", sa.String(), primary_key=True),
    )
