"""Noticing whose official lines have changed, without reading them."""

from collections.abc import Collection
from datetime import date
from typing import NamedTuple

from sqlalchemy import func, select
from sqlalchemy.ext.asyncio import AsyncConnection

from storage.tables.official import game_lines


class LineVersion(NamedTuple):
    """Differs whenever one of a player's lines does."""

    lines: int
    checksum: float
    seen_at: float  # Of the latest change.


async def line_versions(
    connection: AsyncConnection, season: int, player_ids: Collection[int] | None = None, before: date | None = None
) -> dict[int, LineVersion]:
    """Return the version of each player who has lines, or of his lines `before` a day, and his totals."""
    lines = game_lines.c
    query = select(lines.player_id, func.count(), func.sum(lines.seen_at), func.max(lines.seen_at))
    if player_ids is not None:
        query = query.where(lines.player_id.in_(player_ids))
    if before:
        query = query.where((lines.day < before) | (lines.game_id == 0))
    rows = await connection.execute(query.where(lines.season == season).group_by(lines.player_id))
    return {player_id: LineVersion(count, round(total, 2), latest) for player_id, count, total, latest in rows}
