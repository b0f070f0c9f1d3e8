"""The channel that each result was typed in, for spoiler delays, and the runs of those typed without any."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.add_column("entries", sa.Column("channel_id", sa.BigInteger(), nullable=False, server_default="0"))
    op.execute("UPDATE entries SET runs = hr, rbi = hr + sf WHERE role = 'hitter'")
    # Linear weights, in hundredths of a run. With none at all, every typed pitcher would have an ERA of 0.00.
    allowed = '(50 * (single + "double" + triple) + 33 * (bb + hbp) + 140 * hr - 8 * (so + "out") + 50) / 100'
    runs = f"CASE WHEN {allowed} > hr THEN {allowed} ELSE hr END"
    op.execute(f"UPDATE entries SET runs = {runs}, earned_runs = {runs} WHERE role = 'pitcher'")
