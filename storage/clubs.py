"""What the clubs' model reads, and each morning's outlooks."""

from collections.abc import Iterable
from datetime import date

from sqlalchemy import func, select
from sqlalchemy.ext.asyncio import AsyncConnection

from core.clubs.outlook import ClubOutlook
from core.outcomes import Line, Role
from core.people import SeasonLine
from storage.database import upsert
from storage.facts import REGULAR_LINE
from storage.tables.base import line_of
from storage.tables.clubs import club_mornings
from storage.tables.official import game_lines
from storage.tables.reference import players


async def stints_before(connection: AsyncConnection, season: int, day: date) -> list[SeasonLine]:
    """Return each player's line with each club. A total that names no club goes to his present one."""
    lines = game_lines.c
    key = (lines.player_id, lines.role, func.coalesce(lines.team_id, players.c.team_id))
    query = (
        select(*key, *map(func.sum, line_of(game_lines)))
        .join_from(game_lines, players, players.c.id == lines.player_id)
        .where(lines.season == season, lines.day < day, REGULAR_LINE)
        .group_by(*key)
        .order_by(*key)
    )
    return [
        SeasonLine(player_id, Role(role), season, Line(*counts), team_id=team_id)
        for player_id, role, team_id, *counts in await connection.execute(query)
    ]


async def save_mornings(connection: AsyncConnection, season: int, outlooks: Iterable[ClubOutlook]) -> None:
    await upsert(connection, club_mornings, [outlook._asdict() | {"season": season} for outlook in outlooks])


async def mornings_of(connection: AsyncConnection, season: int, team_id: int) -> list[ClubOutlook]:
    """Return a club's outlooks, oldest first."""
    columns = club_mornings.c
    query = select(*(columns[name] for name in ClubOutlook._fields)).order_by(columns.day)
    rows = await connection.execute(query.where(columns.season == season, columns.team_id == team_id))
    return [ClubOutlook(*row) for row in rows]
