"""Whom the help's examples are about."""

from sqlalchemy import select
from sqlalchemy.ext.asyncio import AsyncConnection

from core.outcomes import Role
from core.people import Level, RosterStatus
from storage.tables.reference import players, season_lines


async def leading_slugger(connection: AsyncConnection, season: int) -> str | None:
    """Name the active player who hit the most home runs in a season."""
    lines = season_lines.c
    name: str | None = await connection.scalar(
        select(players.c.name)
        .join(season_lines, lines.player_id == players.c.id)
        .where(lines.season == season, lines.level == Level.MAJORS, lines.role == Role.HITTER)
        .where(players.c.status == RosterStatus.ACTIVE, players.c.last_season >= season)
        .order_by(lines.hr.desc())
        .limit(1)
    )
    return name
