"""The chases that channels follow."""

from collections.abc import Sequence
from datetime import date
from typing import NamedTuple

from sqlalchemy import ColumnElement, delete, select, update
from sqlalchemy.ext.asyncio import AsyncConnection

from core.clubs.formats import CLUBS
from core.reading.marks import Mark
from core.stats import ALL_STATS
from storage.database import upsert
from storage.tables.outbox import paused_channels
from storage.tables.questions import chases

_OPEN = chases.c.settled_on.is_(None)


class Chase(NamedTuple):
    channel_id: int
    season: int
    player_id: int  # Or a club's team id.
    stat: str
    threshold: float
    at_least: bool
    scope_id: int
    parent_id: int  # The channel above a thread, whose spoiler delay also applies.
    opening: float  # The odds when the channel began to follow.
    told: float  # See `core.odds.crossed`.
    judged: str = ""  # Names the facts that it was last judged on.
    settled_on: date | None = None

    @property
    def mark(self) -> Mark:
        return Mark(ALL_STATS[self.stat], self.threshold, self.at_least)


async def save_chases(connection: AsyncConnection, changed: Sequence[Chase]) -> None:
    await upsert(connection, chases, [chase._asdict() for chase in changed])


async def remove_chase(connection: AsyncConnection, chase: Chase) -> None:
    await connection.execute(delete(chases).where(*(key == getattr(chase, key.name) for key in chases.primary_key)))


async def remove_old_chases(connection: AsyncConnection, season: int, settled_before: date) -> None:
    await connection.execute(delete(chases).where((chases.c.season < season) | (chases.c.settled_on < settled_before)))


async def chases_of_server(connection: AsyncConnection, scope_id: int, season: int) -> list[Chase]:
    return await _chases(connection, chases.c.scope_id == scope_id, chases.c.season == season)


async def chases_of_player(connection: AsyncConnection, player_id: int, season: int) -> list[Chase]:
    return await _chases(connection, chases.c.player_id == player_id, chases.c.season == season)


async def chased_players(connection: AsyncConnection) -> set[int]:
    """Return the players whose games should be followed live for the sake of a chase."""
    closed = select(paused_channels.c.channel_id).where(paused_channels.c.retry_at.is_(None))
    query = select(chases.c.player_id).where(_OPEN, chases.c.channel_id.not_in(closed)).distinct()
    return set(await connection.scalars(query)) - set(CLUBS)


async def last_judged(connection: AsyncConnection, season: int) -> list[tuple[int, str]]:
    """Return each chased player, with each name that his chases have for the facts that they were judged on."""
    query = select(chases.c.player_id, chases.c.judged).where(chases.c.season == season).distinct()
    return [(player_id, judged) for player_id, judged in await connection.execute(query)]


async def mark_judged(connection: AsyncConnection, player_id: int, facts: str) -> None:
    await connection.execute(update(chases).where(chases.c.player_id == player_id).values(judged=facts))


async def _chases(connection: AsyncConnection, *conditions: ColumnElement[bool]) -> list[Chase]:
    rows = await connection.execute(select(*chases.c[Chase._fields]).where(*conditions).order_by(*chases.primary_key))
    return [Chase(*row) for row in rows]
