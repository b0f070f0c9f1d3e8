"""The most that one user can store, over all servers. Each feature's own limits hold only within one."""

from functools import cache

from sqlalchemy import Select, Table, bindparam, delete, func, select
from sqlalchemy.ext.asyncio import AsyncConnection

from core.errors import Refusal
from storage.tables.fans import priors

EARLIER_PRIORS_KEPT = 5_000
QUOTAS = {
    "entries": (20_000, "typed results"),
    "prior_shares": (20_000, "shared priors"),
    "contest_calls": (5_000, "contest entries"),
    "custom_players": (2_000, "players of your own"),
    "prospect_rankings": (5_000, "prospect rankings"),
}


async def check_quota(
    connection: AsyncConnection, table: Table, user_id: int | None, season: int | None = None
) -> None:
    """Call after adding a user's rows, in the same transaction, which a refusal undoes."""
    most, what = QUOTAS[table.name]
    whose = {"user_id": user_id} | ({"season": season} if season else {})
    if user_id and (await connection.scalar(_counting(table, *whose), whose) or 0) > most:
        raise Refusal(f"One person can have {most:,} {what}{' a season' if season else ''}, over all servers.")


@cache  # Every write runs one, and building a statement costs more than running it.
def _counting(table: Table, *columns: str) -> Select[int]:
    return select(func.count()).where(*(table.c[name] == bindparam(name) for name in columns))


async def drop_oldest_versions(connection: AsyncConnection, user_id: int) -> None:
    """Keep only the latest of a user's replaced and deleted priors. They are history: no score rests on them."""
    ended = select(priors.c.id).where(priors.c.user_id == user_id, priors.c.ended_at.is_not(None))
    surplus = ended.order_by(priors.c.ended_at.desc(), priors.c.id.desc()).offset(EARLIER_PRIORS_KEPT)
    await connection.execute(delete(priors).where(priors.c.id.in_(surplus)))
