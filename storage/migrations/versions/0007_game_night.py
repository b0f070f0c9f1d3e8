"""A follow can have a live card and a role to ping. Clubs' follows get the card, unless they are postgame only."""

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"


def upgrade() -> None:
    op.add_column("follows", sa.Column("live_card", sa.Boolean(), nullable=False, server_default=sa.false()))
    op.add_column("follows", sa.Column("ping_role", sa.BigInteger(), nullable=True))
    op.execute("UPDATE follows SET live_card = is_team AND mode != 'postgame'")
