"""The side that each player bats from, and the hand that he throws with."""

import sqlalchemy as sa
from alembic import op

revision = "0008"
down_revision = "0007"


def upgrade() -> None:
    for name in ("bats", "throws"):
        op.add_column("players", sa.Column(name, sa.String(), nullable=False, server_default=""))
